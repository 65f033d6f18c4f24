"""Replies that go through the options line by line, as in "B. left turn: no, the road is straight".

Such a line names its option without choosing it, so it is reduced to a tick, a cross or nothing.
"""

import re
from functools import lru_cache

from tbbench.tasks import spoken
from tbbench_eval.reading.cleaning import STRESS, compiled
from tbbench_eval.reading.digits import SLOT
from tbbench_eval.reading.question import Asked
from tbbench_eval.reading.wording import reworded

_LINE = (
    r" *((?:\(?[A-L][.)] |(?:Option )?[A-L]:? )?\(?([A-Za-z][a-z ,]{3,45}?)\)?)"
    r"(?::| - |\?) *(\S.{0,999})"
)
_REJECTS = (
    r" (?:;WRONG|;EXCLUDE|;NOT (?:\w+ )?(?:FIT|BEST|SEE [.,])) |^ : ;(?:NOT|CORRECTION) (?:\W|$)"
)
_ENDORSES = r" (?:BEST|FIT(?! \W* *;NOT)|IT BE what|;ANSWER) |^ : TARGET \W* *$"


def with_reviews_settled(text: str, asked: Asked) -> str:
    if not asked.labels or "\n" not in text:
        return text
    lines = text.split("\n")
    reviews = {
        place: found
        for place, found in enumerate(map(compiled(_LINE).fullmatch, lines))
        if found and set(found[2].lower().split(", ")) <= _names(asked.labels)
    }
    if len({found[2].lower() for found in reviews.values()}) < 2:
        return text
    for place, found in reviews.items():
        numbers = SLOT * found[0].count(SLOT)  # Later numbers are found by counting these.
        lines[place] = f".\n{_verdict(found, asked)}.\n{numbers}"
    return "\n".join(lines)


@lru_cache(maxsize=256)
def _names(labels: tuple[str, ...]) -> frozenset[str]:
    return frozenset(spoken(label).lower() for label in labels)


def _verdict(line: re.Match[str], asked: Asked) -> str:
    remark = reworded(f": {line[3].replace(STRESS, '')}", asked)
    if compiled(_REJECTS).search(remark):
        return f"{line[1]}: ✗"
    return f"{line[1]}: ✓" if compiled(_ENDORSES).search(remark) else ""
