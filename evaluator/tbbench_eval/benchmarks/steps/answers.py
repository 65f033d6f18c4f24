"""Finding the answer in a model's text: after its reasoning, and as JSON where it wrote JSON."""

import re
from typing import Any

import msgspec

# Far more than any plan; what runs on beyond it is never among the scored steps.
_MAX_CHARACTERS = 20_000
_OPENING = re.compile(r"""\{\s*["']|\[\s*(?:["'{]|\[\s*["'\d\[{])""")
_QUOTED = re.compile(r"""(["'])((?:(?!\1)[^\\\n]|\\.)*)\1\s*[,\]]""")


def final_answer(text: str) -> str:
    """`text` without a reasoning block. One that never closes holds no answer."""
    return text.rpartition("</think>")[2].partition("<think>")[0]


def embedded_json(text: str) -> Any:
    """The JSON (or Python) list or object in `text`, or None. A cut-off list keeps its strings."""
    if not (opening := _OPENING.search(text)):
        return None
    start = opening.start()
    body = text[start : text.rfind("}" if text[start] == "{" else "]") + 1]
    for attempt in (body, body.replace("'", '"')):
        try:
            return msgspec.json.decode(attempt)
        except (ValueError, RecursionError):
            continue
    return [found[2] for found in _QUOTED.finditer(clipped(text[start:]))] or None


def clipped(text: str) -> str:
    return text[:_MAX_CHARACTERS]
