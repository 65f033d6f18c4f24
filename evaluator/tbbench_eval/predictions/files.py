"""From a file of any supported format to numbered records."""

import csv
import gzip
import io
import json
import sys
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any, NamedTuple

import msgspec

from tbbench.errors import InputError
from tbbench_eval.predictions.columns import Columns

_HEADER_SEARCH_ROWS = 30
_MAX_LINE_CHARS = 256 << 20
_WRAPPER_KEYS = ("predictions", "results", "samples", "data")
_PICTURE_COLUMNS = ("image", "images")


class Broken(NamedTuple):
    """Stands for a record that could not be parsed."""

    reason: str


class Keyed(NamedTuple):
    """An entry of a file that is one object of predictions by id."""

    id: Any
    prediction: Any


# A record with its line, sheet row or place in a list.
Records = Iterator[tuple[int, Any]]


def file_records(path: Path | None, columns: Columns, encoding: str, max_bytes: int) -> Records:
    """The records of a file, or of standard input for None. The content tells the format."""
    name = "standard input" if path is None else str(path)
    if path is None and sys.stdin.isatty():
        raise InputError("standard input is a terminal; pipe predictions in, or name a file")
    try:
        with ExitStack() as stack:
            raw: Any = sys.stdin.buffer if path is None else stack.enter_context(path.open("rb"))
            stream = io.BufferedReader(_Limited(raw, name, max_bytes), 1 << 20)
            if stream.peek(2).startswith(b"\x1f\x8b"):
                unpacked: Any = gzip.open(stream)  # noqa: SIM115
                stream = io.BufferedReader(_Limited(unpacked, name, max_bytes), 1 << 20)
                raw = None
            magic = stream.peek(4)[:4]
            if magic == b"PAR1":
                on_disk = raw is not None and path is not None and path.is_file()
                yield from _parquet(path if on_disk else io.BytesIO(stream.read()), name)
            elif magic in (b"PK\x03\x04", b"\xd0\xcf\x11\xe0"):
                yield from _workbook(stream.read(), name, columns, max_bytes)
            else:
                text = io.TextIOWrapper(stream, encoding, newline="")
                yield from _text(_lines(text, name), path.suffixes if path else [], columns)
    except UnicodeError as error:
        raise InputError(
            f"{name} is not {encoding.removesuffix('-sig')} text: save it as UTF-8 (in Excel, "
            '"CSV UTF-8"), or name its encoding, as in --encoding cp1252 or --encoding utf-16'
        ) from error
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise InputError(f"{name} is a damaged gzip file: {error}") from error
    except OSError as error:
        raise InputError(f"cannot read {name}: {error.strerror or error}") from error


class _Limited(io.RawIOBase):
    """A stream that refuses to go past a size, however well it was compressed."""

    def __init__(self, stream: IO[bytes], name: str, limit: int) -> None:
        self._stream, self._name, self._limit, self._count = stream, name, limit, 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._stream.read(len(buffer))
        self._count += len(data)
        if self._count > self._limit:
            raise _too_large(self._name, self._limit)
        buffer[: len(data)] = data
        return len(data)


def _too_large(name: str, limit: int) -> InputError:
    return InputError(f"{name} holds more than the limit of {limit:,} bytes")


def _lines(text: IO[str], name: str) -> Iterator[str]:
    while line := text.readline(_MAX_LINE_CHARS):
        if len(line) == _MAX_LINE_CHARS:
            raise InputError(f"{name} has a line past the limit of {_MAX_LINE_CHARS:,} characters")
        yield line


def _text(lines: Iterator[str], suffixes: Sequence[str], columns: Columns) -> Records:
    head = list(islice(lines, _HEADER_SEARCH_ROWS))
    named = {suffix.lower() for suffix in suffixes}
    filled = [line for line in head if not line.isspace()]
    if not filled:
        filled = head = [*head, *lines]
    opens_json = any(line.lstrip().startswith(("{", "[")) for line in filled[:1])
    if named & {".csv", ".tsv"} or not (opens_json or named & {".json", ".jsonl", ".ndjson"}):
        return _delimited(head, lines, columns)
    if len(filled) > 1 and isinstance(_parse(filled[0]), dict):
        return _json_lines(chain(head, lines))
    return _json_document([*head, *lines], columns)


def _parse(text: str, decode: Callable[[str], Any] = msgspec.json.decode) -> Any:
    try:
        return decode(text)
    except (msgspec.DecodeError, RecursionError):
        pass
    # Python's own writer emits NaN, and half of a surrogate pair where a reply was cut off.
    try:
        lenient = json.loads(text, parse_constant=lambda _: None)
        return decode(json.dumps(lenient, ensure_ascii=False).encode(errors="replace").decode())
    except json.JSONDecodeError as error:
        line = f"line {error.lineno}, " if "\n" in text.rstrip() else ""
        return Broken(f"not JSON ({error.msg.removesuffix(' at')} at {line}column {error.colno})")
    except (ValueError, RecursionError):
        return Broken("JSON that is nested too deeply or holds too large a number")


def _json_lines(lines: Iterable[str]) -> Records:
    for number, line in enumerate(lines, start=1):
        if not line.isspace():
            # Files joined with `cat` keep each one's byte order mark.
            yield number, _parse(line.removeprefix("\ufeff"))


class _Key:
    """A key that equals no other, so that a repeated id is kept and can be reported."""

    def __init__(self, _type: type, text: str) -> None:
        self.text = text


def _json_document(lines: list[str], columns: Columns) -> Records:
    text = "".join(lines)
    is_object = text.lstrip().startswith("{")
    document = _parse(
        text, msgspec.json.Decoder(dict[_Key, Any] if is_object else Any, dec_hook=_Key).decode
    )
    if isinstance(document, Broken):
        # JSON Lines whose first line is the broken one, or a document with one fault.
        records = sum(line.startswith("{") and line.rstrip().endswith("}") for line in lines)
        return _json_lines(lines) if records or len(lines) == 1 else iter([(0, document)])
    if not is_object:
        return enumerate(document if isinstance(document, list) else [document], start=1)
    plain = {key.text: value for key, value in document.items()}
    for key in _WRAPPER_KEYS:
        if isinstance(plain.get(key), list | dict):
            return memory_records(plain[key])
    if columns.is_header(plain):
        return iter([(1, plain)])
    return enumerate((Keyed(key.text, value) for key, value in document.items()), start=1)


def memory_records(rows: Any) -> Records:
    """The records of rows, or of predictions by id."""
    return enumerate(map(Keyed._make, rows.items()) if hasattr(rows, "items") else rows, start=1)


def _delimited(head: list[str], rest: Iterator[str], columns: Columns) -> Records:
    csv.field_size_limit(_MAX_LINE_CHARS)
    for line in head:
        for delimiter in ",\t;|":
            cells = next(csv.reader([line], delimiter=delimiter), [])
            if len(cells) > 1 and columns.is_header(cells):
                return _table(_csv_rows(chain(head, rest), delimiter), columns)
    return _table(_csv_rows(chain(head, rest), ","), columns)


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
    rows = (row for row in rows if any(str(cell).strip() for cell in row[1]))
    top = list(islice(rows, _HEADER_SEARCH_ROWS))
    start = next((at for at, (_, cells) in enumerate(top) if columns.is_header(cells)), None)
    if start is None:
        for number, cells in top[:1]:
            yield number, Broken(columns.advice(cells))
        return
    header = [str(cell) for cell in top[start][1]]
    while not header[-1].strip():
        header.pop()
    # A repeated name is told apart by a space, which column names may have around them.
    header = [name + " " * header[:at].count(name) for at, name in enumerate(header)]
    for number, cells in chain(top[start + 1 :], rows):
        if isinstance(cells, Broken):
            yield number, cells
        elif any(str(cell).strip() for cell in cells[len(header) :]):
            yield number, Broken(f"{len(cells)} cells under {len(header)} column names")
        elif cells != top[start][1]:
            yield number, dict(zip(header, chain(cells, [""] * len(header)), strict=False))


def _workbook(content: bytes, name: str, columns: Columns, max_bytes: int) -> Records:
    import zipfile

    from python_calamine import CalamineError, CalamineWorkbook

    try:
        if content.startswith(b"PK"):
            with zipfile.ZipFile(io.BytesIO(content)) as archive:
                if sum(member.file_size for member in archive.infolist()) > max_bytes:
                    raise _too_large(name, max_bytes)
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        sheets = {title: book.get_sheet_by_name(title) for title in book.sheet_names}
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
    return _table(enumerate(sheet.to_python(), start=first_row), columns)


def _parquet(source: Any, name: str) -> Records:
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        with pq.ParquetFile(source) as file:
            wanted = [name for name in file.schema_arrow.names if name not in _PICTURE_COLUMNS]
            batches = file.iter_batches(8192, columns=wanted, use_threads=False)
            yield from enumerate((row for batch in batches for row in batch.to_pylist()), start=1)
    except pa.ArrowException as error:
        raise InputError(f"{name} is a damaged Parquet file: {error}") from error
