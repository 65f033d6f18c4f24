"""HTTP requests with bounded retries, whose failures name the address."""

from collections.abc import Callable, Mapping
from typing import IO, NoReturn, TypeVar

import httpx
from tenacity import Retrying, retry_if_exception, stop_after_attempt, wait_exponential
from tqdm import tqdm

from tbbench import __version__
from tbbench.errors import InputError

T = TypeVar("T")

ATTEMPTS = 5
FIRST_WAIT_SECONDS = 0.5


class _WrongSize(httpx.TransportError):
    """A body that ended cleanly, but not at the size that was promised."""


def open_client() -> httpx.Client:
    # Sizes and ranges refer to the stored bytes, so the server must not compress them.
    headers = {"User-Agent": f"tbbench/{__version__}", "Accept-Encoding": "identity"}
    return httpx.Client(headers=headers, timeout=30, follow_redirects=True)


def fetch(
    client: httpx.Client,
    url: str,
    *,
    size: int | None = None,
    headers: Mapping[str, str] | None = None,
) -> bytes:
    """The body at `url`, which must be `size` bytes long where that is known."""

    def read(response: httpx.Response) -> bytes:
        body = response.read()
        if size is not None and len(body) != size:
            raise _WrongSize(f"expected {size:,} bytes and got {len(body):,}")
        return body

    return _request(client, url, headers, read)


def fetch_range(client: httpx.Client, url: str, start: int, end: int) -> bytes:
    return fetch(client, url, size=end - start, headers={"Range": f"bytes={start}-{end - 1}"})


def size_or_body(client: httpx.Client, url: str, spool: IO[bytes]) -> int | None:
    """The size of a file that is served in ranges; or None, with all of it put in `spool`."""

    def read(response: httpx.Response) -> int | None:
        if response.status_code == httpx.codes.PARTIAL_CONTENT:
            size = response.headers.get("Content-Range", "").rpartition("/")[2]
            if not size.isdecimal():
                raise InputError(f"{url}: the server does not say how large the file is")
            return int(size)
        spool.seek(0)
        spool.truncate()
        total = int(response.headers.get("Content-Length", 0))
        with byte_bar(total, url.rpartition("/")[2]) as bar:
            for chunk in response.iter_bytes():
                bar.update(spool.write(chunk))
        return None

    return _request(client, url, {"Range": "bytes=0-0"}, read)


def byte_bar(total: int, title: str) -> "tqdm[NoReturn]":
    return tqdm(total=total, desc=title, unit="B", unit_scale=True, disable=None)


def _request(
    client: httpx.Client,
    url: str,
    headers: Mapping[str, str] | None,
    read: Callable[[httpx.Response], T],
) -> T:
    def attempt() -> T:
        with client.stream("GET", url, headers=headers) as response:
            return read(response.raise_for_status())

    retrying = Retrying(
        retry=retry_if_exception(_may_pass),
        stop=stop_after_attempt(ATTEMPTS),
        wait=wait_exponential(FIRST_WAIT_SECONDS),
        reraise=True,
    )
    try:
        return retrying(attempt)
    except httpx.HTTPStatusError as error:
        status = f"{error.response.status_code} {error.response.reason_phrase}"
        raise InputError(f"{url}: the server answered {status}") from error
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        raise InputError(
            f"{url}: {error}. Run the same command again to continue, or name a --mirror"
        ) from error


def _may_pass(error: BaseException) -> bool:
    if isinstance(error, httpx.HTTPStatusError):
        return error.response.is_server_error or error.response.status_code in (408, 429)
    return isinstance(error, httpx.TransportError)
