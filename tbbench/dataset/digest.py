"""The digest that names a benchmark: its questions, answers and render settings."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence

import msgspec
import pyarrow as pa


class Digest:
    """Fed with rows in any order and any batching, it gives the same name."""

    def __init__(self, columns: Iterable[str], settings: Mapping[str, object]) -> None:
        self._columns = tuple(columns)
        self._settings = msgspec.json.encode(settings, order="sorted")
        self._row_hashes: list[bytes] = []

    def update(self, rows: pa.Table | pa.RecordBatch) -> None:
        columns = [rows[name].to_pylist() for name in self._columns]
        self.update_rows(zip(*columns, strict=True))

    def update_rows(self, rows: Iterable[Sequence[object]]) -> None:
        """Rows as their values in the digest's columns."""
        self._row_hashes += [hashlib.sha256(msgspec.json.encode(row)).digest() for row in rows]

    def hexdigest(self) -> str:
        return hashlib.sha256(self._settings + b"".join(sorted(self._row_hashes))).hexdigest()[:16]
