"""The Chat Completions format, for servers and for Batch files."""

import json
from base64 import b64encode
from typing import Any
from urllib.parse import urlsplit

import msgspec

from tbbench.errors import InputError
from tbbench_models.backends.interface import Reply, Request

CHAT_PATH = "/chat/completions"
# Finish reasons that mean that the server broke off, whatever text there is.
_BROKEN_OFF = ("error", "abort")


def check_address(url: str) -> None:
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


def data_url(jpeg: bytes) -> str:
    return f"data:image/jpeg;base64,{b64encode(jpeg).decode()}"


def chat_body(model: str, request: Request, limit_name: str = "max_tokens") -> dict[str, Any]:
    """The request's JSON. It names no parameter that it does not need, since servers differ."""
    pictures = [
        {"type": "image_url", "image_url": {"url": data_url(image)}} for image in request.images
    ]
    content = [*pictures, {"type": "text", "text": request.text}] if pictures else request.text
    system = [{"role": "system", "content": request.system}] if request.system else []
    body: dict[str, Any] = {
        "model": model,
        "messages": [*system, {"role": "user", "content": content}],
        "temperature": request.temperature,
    }
    if request.max_tokens is not None:
        body[limit_name] = request.max_tokens
    if request.temperature:
        body["seed"] = request.seed
    if request.samples > 1:
        body["n"] = request.samples
    return body


class _Part(msgspec.Struct):
    text: str = ""


class _Message(msgspec.Struct):
    content: str | list[_Part] | None = None
    refusal: str | None = None

    @property
    def text(self) -> str | None:
        if isinstance(self.content, list):
            return "".join(part.text for part in self.content)
        return self.refusal or self.content


class _Choice(msgspec.Struct):
    message: _Message
    finish_reason: str | None = None


class _Completion(msgspec.Struct):
    choices: list[_Choice]


def read_completion(response: str) -> Reply:
    """A refusal or a finished empty text is the model's answer; no text at all is a failure."""
    try:
        # Unlike msgspec, `json` takes the NaN and the halved emoji that servers do send.
        choices = msgspec.convert(json.loads(response), _Completion).choices
    except (ValueError, RecursionError):
        choices = []
    if not choices:
        return Reply(error=f"the reply is no chat completion: {response}")
    texts = []
    for choice in choices:
        text, reason = choice.message.text, choice.finish_reason
        blank = not text or text.isspace()
        if blank and reason == "length":
            return Reply(error="the model reached the token limit before it gave an answer")
        if text is None or reason in _BROKEN_OFF or (blank and reason == "content_filter"):
            return Reply(error=f"the server gave no answer (finish reason: {reason})")
        texts.append(text.encode(errors="replace").decode())
    return Reply(tuple(texts), truncated=any(c.finish_reason == "length" for c in choices))
