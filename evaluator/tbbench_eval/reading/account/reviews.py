"""Replies that go through the options line by line, as in "B. left turn: no, the road is straight".

Such a line names its option without choosing it, so it is reduced to the verdict of its remark.
"""

import re

from tbbench.tasks import spoken
from tbbench_eval.reading.cleaning import STRESS, compiled
from tbbench_eval.reading.digits import SLOT
from tbbench_eval.reading.question import Asked
from tbbench_eval.reading.wording import reworded

_LINE = (
    r"(?m)^ *((?:\(?[A-L][.)] |(?:Option )?[A-L]:? )?\(?([A-Za-z][a-z ,]{3,45}?)\)?)"
    r"(?::| - |\?) *(\S[^\n]{0,999})$"
)
_REJECTS = (
    r" (?:;WRONG|;EXCLUDE|;NOT (?:\w+ )?(?:FIT|BEST|SEE [.,])) |^ : ;(?:NOT|CORRECTION) (?:\W|$)"
)
_ENDORSES = r" (?:BEST|FIT(?! \W* *;NOT)|IT BE what|;ANSWER) |^ : TARGET \W* *$"


def with_reviews_settled(text: str, asked: Asked) -> str:
    if not asked.labels or text.count("\n") < 2:
        return text
    names = {spoken(label).lower() for label in asked.labels}
    lines = [line for line in compiled(_LINE).finditer(text) if _heads(line) <= names]
    if len({line[2].lower() for line in lines}) < 2:
        return text
    parts: list[str] = []
    end = 0
    for line in lines:
        numbers = SLOT * line[0].count(SLOT)  # Later numbers are found by counting these.
        parts += text[end : line.start()], f".\n{_verdict(line, asked)}.\n", numbers
        end = line.end()
    return "".join((*parts, text[end:]))


def _heads(line: re.Match[str]) -> set[str]:
    return set(line[2].lower().split(", "))


def _verdict(line: re.Match[str], asked: Asked) -> str:
    remark = reworded(f": {line[3].replace(STRESS, '')}", asked)
    if compiled(_REJECTS).search(remark):
        return f"{line[1]}: wrong"
    return f"{line[1]}: correct" if compiled(_ENDORSES).search(remark) else ""
