"""Driving truth that no tbbench builder wrote, put into our spelling."""

import re
from typing import Any, NamedTuple

from tbbench.errors import InputError
from tbbench.tasks import ORIENTATION, TASKS, kind_of
from tbbench_eval.faults import Fault
from tbbench_eval.predictions import TRUTH_COLUMNS, Predictions
from tbbench_eval.rows import MemoryRows

_NUMBER = re.compile(r"(-?\d{1,9}(?:\.\d+)?)\s*(?:(m|meters?|metres?)|(°|deg|degrees?))?\.?")
# The items of a list in one cell, as Python, JSON, NumPy or a person writes it.
_ITEM = re.compile(r"""[^\s,;|'"\[\]][^\n,;|'"\[\]]*""")
_LETTER = re.compile(r"^\(?[A-Z][.)]\s+")


class Truth(NamedTuple):
    task: str
    question: str
    choices: list[str]
    answer: str


def clean_truth(task: Any, question: Any, choices: Any, answer: Any) -> Truth:
    """A row as a dataset would hold it; an answer that does not fit its task is an error."""
    task, question, answer = str(task).strip(), str(question or ""), str(answer).strip()
    labels = clean_choices(choices)
    number = _NUMBER.fullmatch(answer.lower())
    if number and task in TASKS:
        labels = []
        if task == ORIENTATION.task and not kind_of(task, question).unit:
            question = f"{question} Answer in degrees.".lstrip()
    kind = kind_of(task, question, labels)
    if kind.unit:
        if not number or number[3 if kind.unit == "meters" else 2]:
            raise InputError(f"the answer {answer[:60]!r} is not a number in {kind.unit}")
        return Truth(task, question, [], f"{number[1]} {kind.unit}")
    for label in (_label(answer), *labels):
        if label not in kind.labels:
            raise InputError(f"{label[:60]!r} is not one of {', '.join(kind.labels)}")
    return Truth(task, question, labels, _label(answer))


def clean_choices(choices: Any) -> list[str]:
    items = _ITEM.findall(choices) if isinstance(choices, str) else choices
    if not isinstance(items, list | tuple):
        return []
    return [label for item in items if (label := _label(_LETTER.sub("", str(item))))]


def _label(text: str) -> str:
    return "_".join(text.lower().replace("-", " ").strip(" .").split())


def self_contained_rows(predictions: Predictions) -> MemoryRows:
    """The rows that predictions carry; those that will not do are added to their faults."""
    rows: dict[str, dict[str, Any]] = {}
    for at, (row_id, line) in enumerate(zip(predictions.ids, predictions.lines, strict=True)):
        try:
            if (own := predictions.own_rows.get(at)) is None:
                raise InputError(f"other rows carry {', '.join(TRUTH_COLUMNS)}; this one does not")
            truth = clean_truth(own["task"], own["question"], own.get("choices"), own["answer"])
        except InputError as error:
            predictions.faults.append(Fault("bad truth for", str(error), line, row_id))
        else:
            rows[row_id] = {**own, **truth._asdict(), "id": row_id}
    names = dict.fromkeys(["id", *Truth._fields, *(name for row in rows.values() for name in row)])
    columns = {name: [row.get(name) for row in rows.values()] for name in names}
    if "group" in columns:
        columns["group"] = [None if group is None else str(group) for group in columns["group"]]
    return MemoryRows(columns)
