"""Which key goes to which host."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

import openai

from tbbench.errors import InputError
from tbbench_models.backends.chat import check_address

_VARIABLE_NAME = re.compile(r"[A-Za-z_]\w*")


def open_client(
    base_url: str | None, api_key_env: str | None, **settings: Any
) -> tuple[openai.OpenAI, str | None]:
    """A client and its key. A named server gets nothing from the OPENAI_* variables."""
    if base_url is None:
        key = _read_key(api_key_env or "OPENAI_API_KEY")
        client = openai.OpenAI(api_key=key, **settings)
        check_address(str(client.base_url))
        return client, key
    check_address(base_url)
    server_key = _read_key(api_key_env) if api_key_env else None
    with _openai_variables_hidden():
        # The client insists on a key; requests leave the placeholder out.
        client = openai.OpenAI(api_key=server_key or "none", base_url=base_url, **settings)
    return client, server_key


def without_key(text: str, key: str | None) -> str:
    """`text` with the key blanked, also where JSON or a URL has escaped its punctuation."""
    return _spellings(key).sub("[key]", text) if key else text


@cache
def _spellings(key: str) -> re.Pattern[str]:
    signs = (
        sign if sign.isalnum() else rf"(?i:\\?{re.escape(sign)}|(?:%|\\u00){ord(sign):x})"
        for sign in key
    )
    return re.compile("".join(signs))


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


@contextmanager
def _openai_variables_hidden() -> Iterator[None]:
    """The client reads keys, account ids and headers from these, and has no switch against it."""
    hidden = {name: os.environ.pop(name) for name in list(os.environ) if name.startswith("OPENAI_")}
    try:
        yield
    finally:
        os.environ.update(hidden)
