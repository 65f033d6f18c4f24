"""Reads what a model answered, by rules and without sight of the truth."""

import re
from collections.abc import Sequence

from tbbench.errors import InputError
from tbbench.tasks import kind_of, spoken
from tbbench_eval.reading.result import REASONS, Reading

__all__ = [
    "MAX_ANSWER_CHARS",
    "READER_VERSION",
    "REASONS",
    "Reading",
    "read_answer",
    "read_answers",
]

READER_VERSION = 1
MAX_ANSWER_CHARS = 1_000_000


def read_answer(
    response: str, task: str, question: str = "", choices: Sequence[str] | None = None
) -> Reading:
    if len(response) > MAX_ANSWER_CHARS:
        raise InputError(f"an answer is longer than {MAX_ANSWER_CHARS:,} characters")
    kind = kind_of(task, question, choices)
    text = spoken(response.lower()).strip(" .()*\n")
    if not text:
        return Reading(None, "empty", "")
    if kind.unit:
        found = re.findall(r"(?<![#\d.])\d{1,9}(?:\.\d+)?", text)
        return (
            Reading(float(found[-1]), "stated", found[-1])
            if found
            else Reading(None, "no_answer", "")
        )
    if choices and len(text) == 1 and 0 <= ord(text) - 97 < len(choices):
        return Reading(choices[ord(text) - 97], "option_letter", text)
    for label in sorted(kind.labels, key=len, reverse=True):
        if spoken(label) in text:
            return Reading(label, "stated", spoken(label))
    return Reading(None, "no_answer", "")


def read_answers(
    responses: Sequence[str],
    tasks: Sequence[str],
    questions: Sequence[str],
    choices: Sequence[Sequence[str] | None],
) -> list[Reading]:
    return list(map(read_answer, responses, tasks, questions, choices))
