"""Taking chosen members out of a zip file on a server, without fetching the rest of it."""

import io
import re
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from threading import Lock
from zipfile import BadZipFile, ZipFile, ZipInfo

import httpx

from tbbench.errors import InputError
from tbbench_builders.download.transfer import Transfer, is_present
from tbbench_builders.download.web import fetch_range, size_or_body

# Neighbouring members share a request of up to about this size.
SPAN_BYTES = 8 << 20
# No file of these sources is above a few megabytes.
MAX_MEMBER_BYTES = 256 << 20


class _RemoteFile(io.RawIOBase):
    """A file on a server. Reads inside `window`, (offset, bytes), cost no request."""

    def __init__(self, client: httpx.Client, url: str, size: int) -> None:
        self.fetch = partial(fetch_range, client, url)
        self.window = (0, b"")
        self._size = size
        self._position = 0

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self._position = max(0, offset + (0, self._position, self._size)[whence])
        return self._position

    def read(self, size: int = -1) -> bytes:
        start = min(self._position, self._size)
        self._position = end = self._size if size < 0 else min(start + size, self._size)
        offset, held = self.window
        if start == end or (offset <= start and end <= offset + len(held)):
            return held[start - offset : end - offset]
        return self.fetch(start, end)


@contextmanager
def archive_transfers(
    client: httpx.Client, url: str, wanted: str, folder: Path
) -> Iterator[list[Transfer]]:
    """Transfers, valid inside the block, of the members that `folder` lacks.

    A member is wanted if its name ends in the pattern `wanted`, and only the matched part becomes
    its path. So with patterns that admit no `..`, an archive cannot write outside `folder`.
    """
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryFile(dir=folder) as spool:
        size = size_or_body(client, url, spool)
        remote = None if size is None else _RemoteFile(client, url, size)
        with _zip_errors(url):
            archive = ZipFile(remote or spool)
        paths = _destinations(archive, wanted, folder, url)
        missing = {
            info: path for info, path in paths.items() if not is_present(path, info.file_size)
        }
        lock = Lock()

        def extract(members: list[ZipInfo], end: int) -> Iterator[tuple[Path, bytes]]:
            start = members[0].header_offset
            span = remote.fetch(start, end) if remote else b""
            for member in members:
                with lock, _zip_errors(url):
                    if remote:
                        remote.window = (start, span)
                    with archive.open(member) as stream:
                        content = stream.read(member.file_size + 1)  # checks the CRC
                yield missing[member], content

        yield [
            Transfer(
                len(members),
                sum(member.file_size for member in members),
                partial(extract, members, end),
            )
            for members, end in _spans(archive, missing)
        ]


def _destinations(archive: ZipFile, wanted: str, folder: Path, url: str) -> dict[ZipInfo, Path]:
    pattern = re.compile(rf"(?:^|/)({wanted})\Z", re.ASCII)
    paths = {}
    for member in archive.infolist():
        if match := pattern.search(member.filename):
            if member.file_size > MAX_MEMBER_BYTES:
                raise InputError(f"{url}: {match[1]} is implausibly large")
            paths[member] = folder / match[1]
    if not paths:
        raise InputError(f"{url} is not the expected archive: it holds no {wanted}")
    return paths


def _spans(archive: ZipFile, missing: dict[ZipInfo, Path]) -> Iterator[tuple[list[ZipInfo], int]]:
    """Runs of missing members that lie side by side, each with the offset of its end."""
    run: list[ZipInfo] = []
    for member in sorted(archive.infolist(), key=lambda member: member.header_offset):
        start = member.header_offset
        if run and (member not in missing or start - run[0].header_offset >= SPAN_BYTES):
            yield run, start
            run = []
        if member in missing:
            run.append(member)
    if run:
        yield run, archive.start_dir


@contextmanager
def _zip_errors(url: str) -> Iterator[None]:
    try:
        yield
    except (BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise InputError(f"{url} is not a sound zip file: {error}") from error
