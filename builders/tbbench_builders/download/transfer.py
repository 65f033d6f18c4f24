"""Running transfers in parallel. A file appears only when it is whole, so a rerun resumes."""

import shutil
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass
from pathlib import Path

import httpx
from tqdm import tqdm

from tbbench.command import notice
from tbbench.errors import InputError
from tbbench.files import write_file
from tbbench_builders.download.web import byte_bar, fetch

CONNECTIONS = 8


@dataclass(frozen=True)
class Transfer:
    """One request, which yields one or more files."""

    files: int
    size: int
    fetch: Callable[[], Iterable[tuple[Path, bytes]]]


def is_present(path: Path, size: int) -> bool:
    return path.is_file() and path.stat().st_size == size


def single_file(client: httpx.Client, url: str, path: Path, size: int) -> Transfer:
    return Transfer(1, size, lambda: [(path, fetch(client, url, size=size))])


def run_transfers(transfers: Sequence[Transfer], folder: Path) -> None:
    """Carry out `transfers`, whose files all lie in `folder`; stop at the first failure."""
    if not transfers:
        notice("Every file is here already.")
        return
    size = sum(transfer.size for transfer in transfers)
    free = shutil.disk_usage(folder).free
    if size > free:
        raise InputError(f"this needs {_bytes(size)}, and {folder} has {_bytes(free)} free")
    notice(f"Fetching {sum(transfer.files for transfer in transfers):,} files, {_bytes(size)}.")
    pool = ThreadPoolExecutor(CONNECTIONS)
    try:
        with byte_bar(size, "Downloading") as bar:
            for done in as_completed([pool.submit(_carry_out, each) for each in transfers]):
                bar.update(done.result())
    finally:
        pool.shutdown(cancel_futures=True)


def _carry_out(transfer: Transfer) -> int:
    for path, content in transfer.fetch():
        # A copy that was cut short loses nothing by being completed; anything else is the user's.
        if path.exists() and not content.startswith(path.read_bytes()):
            raise InputError(f"{path} differs from the source's file; move it away, and run again")
        write_file(path, content)
    return transfer.size


def _bytes(size: int) -> str:
    return tqdm.format_sizeof(size, "B")
