"""What the readers of annotation files share."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

import msgspec

from tbbench.errors import InputError

SYNTHETIC_MARKER = "SYNTHETIC"

T = TypeVar("T")


def source_name(root: Path, name: str) -> str:
    """`name`, or `synthetic` for generated annotations."""
    generated = any((folder / SYNTHETIC_MARKER).is_file() for folder in (root, root.parent))
    return "synthetic" if generated else name


def read_text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except (OSError, UnicodeDecodeError) as error:
        raise InputError(f"{path} cannot be read: {error}") from error


def read_json(path: Path, kind: type[T]) -> T:
    text = read_text(path)
    try:
        return msgspec.json.decode(text, type=kind, strict=False)
    except msgspec.DecodeError as error:
        try:
            json.loads(text)  # unlike msgspec, it knows the line of a syntax error
        except json.JSONDecodeError as syntax:
            raise InputError(f"{path}, line {syntax.lineno}: {syntax.msg}") from error
        raise InputError(f"{path}: {error}") from error


@contextmanager
def noting_loss(losses: list[str]) -> Iterator[None]:
    """Skip the rest of the block when a file is corrupt, and record why."""
    try:
        yield
    except InputError as error:
        losses.append(str(error))
