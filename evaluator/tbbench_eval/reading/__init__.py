"""Reads what a model answered, by rules and without sight of the truth.

A reply passes through `cleaning`, `wording`, `label_mentions` or `number_mentions`, `parties`
and `stance`, `account` and `decision`.
"""

from collections.abc import Sequence

from tbbench.errors import InputError
from tbbench.tasks import ORIENTATION, ORIENTATION_ANGLE
from tbbench_eval.reading.account import account_of, remembered_account_of
from tbbench_eval.reading.cleaning import SLOT, number_pattern, reply_of
from tbbench_eval.reading.decision import decide_label, decide_number
from tbbench_eval.reading.question import Asked, asked_by
from tbbench_eval.reading.result import REASONS, Reading

__all__ = [
    "MAX_ANSWER_CHARS",
    "READER_VERSION",
    "REASONS",
    "Reading",
    "read_answer",
    "read_answers",
]

# Part of every score's signature. Raise it when a change can alter a reading.
READER_VERSION = 1
MAX_ANSWER_CHARS = 1_000_000

_LONGEST_REMEMBERED = 2000
_NUMBERS = number_pattern(keep="(?!)")
# Clock positions and angles can name a label, so there they stay in the text.
_NUMBERS_BESIDE_LABELS = number_pattern(keep=r" ?o.? ?clock|[ -]?(?:°|deg|%)|(?<=: 0)|(?<=: 0\.[0-4])|(?<=: 0\.[0-4]\d)")


def read_answer(
    response: str, task: str, question: str = "", choices: Sequence[str] | None = None
) -> Reading:
    """What `response` says: a label, a number in metres or degrees, or None, with the reason.

    `choices` are the labels in the order in which they were shown as A, B, C.
    """
    if len(response) > MAX_ANSWER_CHARS:
        raise InputError(
            f"an answer has {len(response):,} characters; the limit is {MAX_ANSWER_CHARS:,}"
        )
    asked, order = asked_by(task, question, () if choices is None else tuple(choices))
    reply, was_reasoning = reply_of(response)
    if not reply or reply.isspace():
        return Reading(None, "cut_off" if was_reasoning else "empty", "")
    if not question and not order and task == ORIENTATION.task:
        # Nothing tells which of the two kinds was asked, so the answer does.
        angle = read_answer(response, task, ORIENTATION_ANGLE.templates[0])
        if angle.value is not None and any(map(str.isdigit, angle.evidence)):
            return angle
    return _read(reply, asked, order)


def read_answers(
    responses: Sequence[str],
    tasks: Sequence[str],
    questions: Sequence[str],
    choices: Sequence[Sequence[str] | None],
) -> list[Reading]:
    """`read_answer` for each place of four sequences of one length."""
    return [read_answer(*row) for row in zip(responses, tasks, questions, choices, strict=True)]


def _read(reply: str, asked: Asked, order: tuple[str, ...]) -> Reading:
    reply, numbers = reply.replace(SLOT, " "), []
    if not asked.own_labels:
        parts = (_NUMBERS if asked.unit else _NUMBERS_BESIDE_LABELS).split(reply)
        reply, numbers = SLOT.join(parts[::2]), parts[1::2]
    read = remembered_account_of if len(reply) <= _LONGEST_REMEMBERED else account_of
    account = read(reply, asked)
    if asked.unit:
        return decide_number(account, asked, numbers)
    return decide_label(account, asked, order, numbers)
