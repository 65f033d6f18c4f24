"""Reading a user's text file."""

from collections.abc import Iterator
from pathlib import Path

from tbbench.errors import InputError


def read_lines(path: Path) -> Iterator[str]:
    try:
        with path.open(encoding="utf-8-sig") as lines:
            yield from lines
    except UnicodeError as error:
        raise InputError(f"{path} is not UTF-8 text; save it as UTF-8 ({error})") from error
