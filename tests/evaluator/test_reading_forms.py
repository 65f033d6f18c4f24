"""Each form of reply, with every task and every pair of its answers."""

from itertools import permutations

import pytest

from tbbench.tasks import TASKS, spoken
from tbbench_eval.reading import read_answer

KINDS = [kind for task in TASKS.values() for kind in task.kinds]

ANSWERS = [
    "{this}",
    "<think>Perhaps {other}.</think>{this}",
    "Perhaps {other}.</think>\n\n{this}",
    "I weighed {other}. <answer>{this}</answer>",
    "It is not {other}, so $\\boxed{{\\text{{{this}}}}}$",
    '{{"reasoning": "It might be {other}.", "answer": "{this}"}}',
    '```json\n{{\n  "answer": "{this}",\n  "confidence": 0.8\n}}\n```',
    "{question}\n{this}",
    "USER: {question}\nASSISTANT: {this}",
    "### Answer\n**{this}**",
    "{other}. Wait, no: {this}.",
    "{other}? No. {this}.",
    "I first thought {other}, but it is {this}.",
    "Answer: {other}\nOn second thought, final answer: {this}",
    "~~{other}~~ {this}",
    "Not {other} but {this}.",
    "{this}, not {other}.",
    "{this} rather than {other}.",
    "Some would say {other}, but I say {this}.",
    "You said {other}. I disagree: {this}.",
    "It is hard to be sure, but probably {this}.",
    "I cannot tell for certain. My best guess is {this}.",
    "Answer: {this}\n\nExplanation: the markings on the road and the",
    "Answer: {this}. If the lens were wider, it would be {other}.",
    "The evidence favours {this}.",
    "It looks like **{this}** to me.",
]
NO_ANSWERS = [
    "{this} or {other}",
    "{this}\n{other}",
    "Either {this} or {other}; I can't tell.",
    "It could be {this}. It could also be {other}.",
    "Is it {this}?  I don't know.",
    "I cannot tell whether it is {this}.",
    "I can't confirm {this} from these frames.",
    "You said {this}, but I cannot verify that.",
    "<think>It is {this}, because",
    "To decide between {this} and {other}, I first need to",
    'Example of the expected format: "{this}". Please send the picture.',
    'A sign by the road says "{this}".',
    "The old handbook has a chapter on {this}.",
    "{this}. Scratch that, I have no idea.",
    "{this}\nFinal answer: unknown",
]


def answers_to(kind):
    if kind.unit:
        return [(f"{value} {kind.unit}", value) for value in (12.5, 40)]
    return [(spoken(label), label) for label in kind.labels]


def misreadings(form, kind, *, is_an_answer):
    question = kind.templates[0].format(
        target="Entity #1", reference="Entity #2", viewpoint="Entity #2"
    )
    found = []
    for (this, value), (other, _) in permutations(answers_to(kind), 2):
        response = form.format(this=this, other=other, question=question)
        reading = read_answer(response, kind.task, question, kind.labels)
        if reading.value != (value if is_an_answer else None):
            found.append((response, reading.value))
    return found


@pytest.mark.parametrize("form", ANSWERS)
def test_a_form_that_answers_is_read_in_every_task(form):
    assert [each for kind in KINDS for each in misreadings(form, kind, is_an_answer=True)] == []


@pytest.mark.parametrize("form", NO_ANSWERS)
def test_a_form_that_does_not_answer_is_unread_in_every_task(form):
    assert [each for kind in KINDS for each in misreadings(form, kind, is_an_answer=False)] == []
