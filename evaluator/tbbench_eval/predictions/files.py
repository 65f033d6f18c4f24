"""Opening a predictions file, and telling its format from its content."""

import gzip
import io
import sys
import zlib
from collections.abc import Iterator
from contextlib import ExitStack
from itertools import chain
from pathlib import Path
from typing import IO, Any

from tbbench.errors import InputError
from tbbench_eval.predictions.columns import Columns
from tbbench_eval.predictions.json_text import json_records
from tbbench_eval.predictions.records import Records

_BLOCK = 1 << 18
_GZIP = b"\x1f\x8b"
_PARQUET = b"PAR1"
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def file_records(path: Path | None, columns: Columns, encoding: str, max_bytes: int) -> Records:
    """The records of a file, or of standard input for None."""
    name = "standard input" if path is None else str(path)
    if path is None and sys.stdin.isatty():
        raise InputError("standard input is a terminal; pipe predictions in, or name a file")
    try:
        with ExitStack() as stack:
            raw = sys.stdin.buffer if path is None else stack.enter_context(path.open("rb"))
            stream = _limited(raw, name, max_bytes)
            if packed := stream.peek().startswith(_GZIP):
                stream = _limited(stack.enter_context(gzip.open(stream)), name, max_bytes)
            magic = stream.peek()[:4]
            if magic == _PARQUET:
                from tbbench_eval.predictions.tabular import parquet_records

                seekable = not packed and path is not None and path.is_file()
                source = path if seekable else io.BytesIO(stream.read())
                yield from parquet_records(source, name, max_bytes)
            elif magic in _WORKBOOKS:
                from tbbench_eval.predictions.tabular import workbook_records

                yield from workbook_records(stream.read(), name, columns, max_bytes)
            else:
                text = io.TextIOWrapper(stream, encoding, newline="")
                yield from _text_records(text, {*Path(name.lower()).suffixes}, columns)
    except UnicodeError as error:
        raise InputError(
            f"{name} is not {encoding.removesuffix('-sig')} text: save it as UTF-8 (in Excel, "
            '"CSV UTF-8"), or give tbbench-eval --encoding cp1252 or --encoding utf-16'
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
            raise InputError(f"{self._name} holds more than the limit of {self._limit:,} bytes")
        buffer[: len(data)] = data
        return len(data)


def _limited(stream: Any, name: str, limit: int) -> io.BufferedReader:
    return io.BufferedReader(_Limited(stream, name, limit), _BLOCK)


def _text_records(text: IO[str], suffixes: set[str], columns: Columns) -> Records:
    blocks: Iterator[list[str]] = iter(lambda: text.readlines(_BLOCK), [])
    # Two blocks hold two lines, however long the first is.
    first = [*next(blocks, []), *next(blocks, [])]
    opening = next(filter(None, map(str.lstrip, first)), "")[:1]
    is_json = opening in ("{", "[") or (opening and suffixes & {".json", ".jsonl", ".ndjson"})
    if is_json and not suffixes & {".csv", ".tsv"}:
        return json_records(first, blocks, columns)

    from tbbench_eval.predictions.tabular import delimited_records

    return delimited_records(chain(first, chain.from_iterable(blocks)), columns)
