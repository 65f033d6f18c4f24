"""Users' files that hold one item on each line."""

from collections.abc import Iterator
from pathlib import Path

from tbbench.errors import InputError


def read_lines(path: Path) -> Iterator[str]:
    try:
        with path.open(encoding="utf-8-sig") as lines:
            yield from lines
    except UnicodeError as error:
        raise InputError(f"{path} is not UTF-8 text; save it as UTF-8 ({error})") from error


def require_json_lines_name(out: Path) -> None:
    """The evaluator picks its reader by the suffix."""
    if out.suffix.lower() not in (".jsonl", ".json"):
        raise InputError(f"predictions are JSON lines, so --out must end in .jsonl, unlike {out}")
