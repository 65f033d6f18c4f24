"""Takes the numbers out of a reply, so that replies that differ only in them are read once."""

import math
import re
from collections.abc import Sequence

from tbbench_eval.reading.question import Asked

SLOT = "\x00"

_DIGIT = r"[0-9](?<!\d\d)"
_DIGIT_OR_POINT = r"[0-9.](?<!\d\d)(?:(?<=\d)|(?=\d)(?<![\w.)]\.))"
_REST = (
    # Not the number of an entity or an option,
    r"(?!(?:(?<=#[12]|y[12])|(?<=# [12])|(?<=ntity[ _][12]|NTITY [12]|ption [1-6]))(?!\d))"
    # nor that of an item in a list.
    r"(?![.)] \D(?:(?<=\n....)|(?<=^....)[^\n]{0,400}+\n|(?<=1...)[^\n]{0,400}+\s++2[.)] ))"
    r"\d*+(?:[.,]\d++)*+(?:e[+-]?\d\d?\b)?+"
)
_ANY_NUMBER = re.compile(f"({_DIGIT_OR_POINT}{_REST})")
# Clock positions, angles and low odds bear on labels, so there they stay in the text.
# So may the point of ".5", which saves a test at each full stop.
_IDLE_NUMBER = re.compile(
    rf"({_DIGIT}{_REST})(?! ?o.? ?clock|[ -]?(?:°|deg|%)"
    r"|(?<=: 0)|(?<=: 0\.[0-4])|(?<=: 0\.[0-4]\d))"
)
_THOUSANDS = re.compile(r"[1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?")


def masked(reply: str, asked: Asked) -> tuple[str, list[str]]:
    """The reply with a SLOT for each number, and the numbers."""
    if SLOT in reply:
        reply = reply.replace(SLOT, " ")
    if asked.own_labels:  # They may be numbers themselves.
        return reply, []
    parts = (_ANY_NUMBER if asked.unit else _IDLE_NUMBER).split(reply)
    return (SLOT.join(parts[::2]), parts[1::2]) if len(parts) > 1 else (reply, [])


def unmasked(text: str, numbers: Sequence[str], first: int) -> str:
    """A part of a masked reply with its numbers, of which `numbers[first]` is the first."""
    slots = text.count(SLOT)
    if slots == 1:
        return text.replace(SLOT, numbers[first])
    return text.replace("%", "%%").replace(SLOT, "%s") % tuple(numbers[first : first + slots])


def parsed(digits: str) -> float:
    """The value of "7.5", "7,5" or "1,200"; NaN for the likes of "1.2.3"."""
    if "," in digits:
        digits = digits.replace(",", "" if _THOUSANDS.fullmatch(digits) else ".")
    try:
        return float(digits)
    except ValueError:
        return math.nan
