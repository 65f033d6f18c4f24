"""Stable hashes. Ids, option orders and the train/test split rest on them: they must not change."""

import hashlib
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

Hashes = NDArray[np.uint64]

TEST_SHARE = 0.25


def hash_text(text: str) -> int:
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=8).digest())


def hash_texts(texts: Iterable[str]) -> Hashes:
    return np.fromiter(map(hash_text, texts), np.uint64)


def mix(hashes: Hashes, other: Hashes | str) -> Hashes:
    """Hashes of both, through SplitMix64's finaliser; a text gives an independent draw."""
    mixed: Hashes = hashes ^ (np.uint64(hash_text(other)) if isinstance(other, str) else other)
    mixed ^= mixed >> np.uint64(30)
    mixed *= np.uint64(0xBF58476D1CE4E5B9)
    mixed ^= mixed >> np.uint64(27)
    mixed *= np.uint64(0x94D049BB133111EB)
    mixed ^= mixed >> np.uint64(31)
    return mixed


def side_of(drive: str) -> str:
    """`test` or `train`, from the drive's name alone, so that more data never moves a drive."""
    return "test" if hash_text(f"drive/{drive}") < TEST_SHARE * 2**64 else "train"
