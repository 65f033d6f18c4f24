"""The rows that a person has screened out; every later build leaves them out."""

from collections.abc import Iterable
from pathlib import Path

import msgspec

from tbbench.files import write_file
from tbbench_builders.parsing import read_versioned
from tbbench_builders.pipeline.manifest import RowId

REJECTIONS_NAME = "rejected.json"
FORMAT_VERSION = 1


class _Rejections(msgspec.Struct):
    format: int
    ids: list[RowId]


def read_rejections(path: Path) -> set[str]:
    return set(read_versioned(path, _Rejections, FORMAT_VERSION).ids) if path.exists() else set()


def write_rejections(path: Path, ids: Iterable[str]) -> None:
    content = msgspec.json.encode(_Rejections(FORMAT_VERSION, sorted(ids)))
    write_file(path, msgspec.json.format(content, indent=1) + b"\n")
