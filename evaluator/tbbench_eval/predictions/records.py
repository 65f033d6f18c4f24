"""What every file format is read into: numbered records."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

# A record with its line, its row in a sheet or its place in a list.
Records = Iterator[tuple[int, Any]]


class Broken(NamedTuple):
    """Stands for a record that could not be parsed."""

    reason: str


class Keyed(NamedTuple):
    """An entry of a file that is one object of predictions by id."""

    id: Any
    prediction: Any


def memory_records(rows: Any) -> Records:
    """The records of rows, or of predictions by id."""
    return enumerate(map(Keyed._make, rows.items()) if hasattr(rows, "items") else rows, start=1)


def told_apart(names: Iterable[str]) -> Iterator[str]:
    """Pad repeated names, so that each keeps its value and the repeat can be reported.

    Spaces around column names and ids mean nothing later on.
    """
    seen: Counter[str] = Counter()
    for name in names:
        yield name + " " * min(seen[name], 100)
        seen[name] += 1
