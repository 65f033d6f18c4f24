"""Every stored format has a version, and one that is newer than this code is refused."""

from typing import TypeVar

import msgspec

from tbbench.errors import InputError

T = TypeVar("T")


class Versioned(msgspec.Struct):
    format: int = 1


def require_known(version: int, newest: int, name: object) -> None:
    if version > newest:
        raise InputError(f"{name} was written by a newer tbbench; upgrade to read it")


def decode_versioned(text: str | bytes, shape: type[T], newest: int, name: object) -> T:
    """JSON as `shape`. The version comes first, since a newer file may not fit the shape."""
    require_known(msgspec.json.decode(text, type=Versioned).format, newest, name)
    return msgspec.json.decode(text, type=shape)
