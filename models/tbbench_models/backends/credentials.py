"""Which key goes to which host."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from urllib.parse import urlsplit

import openai

from tbbench.errors import InputError

_VARIABLE_NAME = re.compile(r"[A-Za-z_]\w*")


def open_client(
    base_url: str | None, api_key_env: str | None, *, retries: int, timeout: float
) -> tuple[openai.OpenAI, str | None]:
    """A client and its key. A named server gets nothing from the OPENAI_* variables."""
    limits = openai.Timeout(timeout, connect=min(timeout, 10.0))
    if base_url is None:
        key = _read_key(api_key_env or "OPENAI_API_KEY")
        client = openai.OpenAI(api_key=key, max_retries=retries, timeout=limits)
        _check_address(str(client.base_url))
        return client, key
    _check_address(base_url)
    server_key = _read_key(api_key_env) if api_key_env else None
    with _openai_variables_hidden():
        # The client insists on a key; requests leave the placeholder out.
        client = openai.OpenAI(
            api_key=server_key or "none", base_url=base_url, max_retries=retries, timeout=limits
        )
    return client, server_key


def _read_key(variable: str) -> str:
    key = os.environ.get(variable, "").strip()
    if not key:
        # Anything but a plain name in capitals may be a key, given by mistake.
        plain = _VARIABLE_NAME.fullmatch(variable) and variable.isupper()
        named = f"the variable {variable}" if plain else "the variable that --api-key-env names"
        raise InputError(f"{named} is not set; it must hold the API key")
    if not (key.isascii() and key.isprintable()):
        raise InputError(f"the key in {variable} holds a line break or a non-ASCII character")
    return key


def _check_address(url: str) -> None:
    try:
        parts = urlsplit(url)
        valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        valid = False
    if not valid or not url.isprintable():
        raise InputError("the server's address must look like http://localhost:8000/v1")
    if "@" in parts.netloc or parts.query:
        raise InputError(
            "the server's address is stored with the results, so it may hold no password or "
            "query; give the key with --api-key-env"
        )


@contextmanager
def _openai_variables_hidden() -> Iterator[None]:
    """The client reads keys, account ids and headers from these, and has no switch against it."""
    hidden = {name: os.environ.pop(name) for name in list(os.environ) if name.startswith("OPENAI_")}
    try:
        yield
    finally:
        os.environ.update(hidden)
