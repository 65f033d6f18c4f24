"""What every file format is read into: numbered records."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from itertools import islice
from typing import Any, NamedTuple

from tbbench_eval.predictions.columns import Columns

# An object with more keys than this is no single row.
_MAX_COLUMNS = 200

# A record with its line, its row in a sheet or its place in a list.
Records = Iterator[tuple[int, Any]]


class Broken(NamedTuple):
    """Stands for a record that could not be parsed."""

    reason: str


class Keyed(NamedTuple):
    """An entry of a file that is one object of predictions by id."""

    id: Any
    prediction: Any


def memory_records(data: Any, columns: Columns) -> Records:
    """The records of rows, of one row, of columns by name, or of rows or predictions by id."""
    if not hasattr(data, "items"):
        return enumerate(data, start=1)
    names = list(islice(data, _MAX_COLUMNS + 1))
    if any(_is_column(data[name]) for name in columns.ids(names)):
        return enumerate(_by_column(data), start=1)
    if len(names) <= _MAX_COLUMNS and (columns.is_header(names) or "filtered_resps" in names):
        return iter([(1, data)])
    return enumerate(_by_id(data, columns), start=1)


def _is_column(cells: Any) -> bool:
    return hasattr(cells, "__iter__") and not isinstance(cells, str)


def _by_column(data: Mapping[Any, Any]) -> Iterable[dict[Any, Any]]:
    rows: dict[Any, dict[Any, Any]] = {}
    for name, cells in data.items():
        if _is_column(cells):
            for key, cell in cells.items() if isinstance(cells, dict) else enumerate(cells):
                rows.setdefault(key, {})[name] = cell
    return rows.values()


def _by_id(data: Mapping[Any, Any], columns: Columns) -> Iterator[Any]:
    # A row may hold the truth, so it must not be taken for a model's answer in JSON.
    @cache
    def is_row(*names: str) -> bool:
        return "question" in names or bool(columns.predictions(["id", *names]))

    for key, value in data.items():
        if type(value) is dict and is_row(*value):
            yield value if columns.ids(value) else {columns.id or "id": key, **value}
        else:
            yield Keyed(key, value)


def told_apart(names: Iterable[str]) -> Iterator[str]:
    """Pad repeated names, so that each keeps its value and the repeat can be reported.

    Spaces around column names and ids mean nothing later on.
    """
    seen: Counter[str] = Counter()
    for name in names:
        yield name + " " * min(seen[name], 100)
        seen[name] += 1
