"""Predictions under a header row: CSV, TSV, workbooks and Parquet."""

import csv
import io
import zipfile
from collections.abc import Iterable, Iterator
from itertools import chain, islice, repeat
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq
from python_calamine import CalamineError, CalamineWorkbook

from tbbench.command import notice
from tbbench.errors import InputError
from tbbench_eval.predictions.columns import Columns
from tbbench_eval.predictions.records import Broken, Records, told_apart

_HEADER_SEARCH_ROWS = 30
_CELL_CHARS = 32_767
_PICTURE_COLUMNS = ("image", "images")


def delimited_records(lines: Iterator[str], columns: Columns) -> Records:
    csv.field_size_limit(2**31 - 1)
    head = list(islice(lines, _HEADER_SEARCH_ROWS))
    for line in head:
        for delimiter in ",\t;|":
            cells = next(csv.reader([line], delimiter=delimiter), [])
            if len(cells) > 1 and columns.is_header(cells):
                return _table(_csv_rows(chain(head, lines), delimiter), columns)
    return _table(_csv_rows(chain(head, lines), ","), columns)


def _csv_rows(lines: Iterable[str], delimiter: str) -> Records:
    reader = csv.reader(lines, delimiter=delimiter, strict=True)
    while True:
        number = reader.line_num + 1
        try:
            yield number, next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            yield number, Broken(f"a quoted cell is not closed properly ({error})")


def _table(rows: Records, columns: Columns) -> Records:
    """Rows under their header, which may stand below a title."""
    rows = (row for row in rows if _has_text(row[1]))
    top = list(islice(rows, _HEADER_SEARCH_ROWS))
    start = next((at for at, (_, cells) in enumerate(top) if columns.is_header(cells)), None)
    if start is None:
        for number, cells in top[:1]:
            yield number, Broken(columns.advice(cells))
        return
    header = [str(cell) for cell in top[start][1]]
    while not header[-1].strip():
        header.pop()
    header = list(told_apart(header))
    for number, cells in chain(top[start + 1 :], rows):
        if isinstance(cells, Broken):
            yield number, cells
        elif len(cells) > len(header) and _has_text(cells[len(header) :]):
            yield number, Broken(f"{len(cells)} cells under {len(header)} column names")
        elif cells != top[start][1]:
            yield number, dict(zip(header, chain(cells, repeat("")), strict=False))


def _has_text(cells: Iterable[Any]) -> bool:
    return any(map(str.strip, map(str, cells)))


def workbook_records(content: bytes, name: str, columns: Columns, max_bytes: int) -> Records:
    try:
        if content.startswith(b"PK"):
            with zipfile.ZipFile(io.BytesIO(content)) as archive:
                if any(member.endswith("header.json") for member in archive.namelist()):
                    raise InputError(
                        f"{name} is an Inspect log; make JSON of it with `inspect log convert "
                        "--to json`"
                    )
                if sum(member.file_size for member in archive.infolist()) > max_bytes:
                    raise _too_large(name, max_bytes)
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        sheets = {
            title: book.get_sheet_by_name(title, load_merged_cells=False)
            for title in book.sheet_names
        }
    except (CalamineError, zipfile.BadZipFile) as error:
        raise InputError(f"{name} is not a readable workbook: {error}") from error
    titles = [
        title
        for title, sheet in sheets.items()
        if any(map(columns.is_header, sheet.to_python(nrows=_HEADER_SEARCH_ROWS)))
    ]
    if len(titles) > 1:
        raise InputError(f"{name} has predictions on several sheets ({titles}); keep one to a file")
    sheet = sheets[titles[0] if titles else book.sheet_names[0]]
    first_row = sheet.start[0] + 1 if sheet.start else 1
    rows = list(enumerate(sheet.to_python(), start=first_row))
    if full := [number for number, cells in rows if any(map(_is_full, cells))]:
        notice(
            f"{name}: {len(full):,} rows, first row {full[0]}, have a cell at Excel's limit of "
            f"{_CELL_CHARS:,} characters. Such answers have probably lost their end; use JSONL."
        )
    return _table(iter(rows), columns)


def _is_full(cell: Any) -> bool:
    return isinstance(cell, str) and len(cell) == _CELL_CHARS


def parquet_records(source: Any, name: str, max_bytes: int) -> Records:
    try:
        with pq.ParquetFile(source) as file:
            wanted = [name for name in file.schema_arrow.names if name not in _PICTURE_COLUMNS]
            size = count = 0
            for batch in file.iter_batches(256, columns=wanted, use_threads=False):
                if (size := size + batch.nbytes) > max_bytes:
                    raise _too_large(name, max_bytes)
                yield from enumerate(batch.to_pylist(), start=count + 1)
                count += len(batch)
    except pa.ArrowException as error:
        raise InputError(f"{name} is a damaged Parquet file: {error}") from error


def _too_large(name: str, limit: int) -> InputError:
    return InputError(f"{name} unpacks to more than the limit of {limit:,} bytes")
