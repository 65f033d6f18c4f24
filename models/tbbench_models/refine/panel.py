"""Putting questions to several models: alone, or in the debate of the paper's Algorithm 1."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from statistics import fmean
from typing import NamedTuple, Never

from tqdm import tqdm

from tbbench_models.backends import Backend, Request
from tbbench_models.refine import prompts
from tbbench_models.refine.prompts import Question
from tbbench_models.refine.replies import own_answer, read_score

NEUTRAL = 0.5
# A local model that completes "Output:" gives its score at once.
_SCORE_TOKENS = 8


class Verdict(NamedTuple):
    # The mean of the models' own answers.
    opening: float
    # The judge's answer; without a debate, the same.
    final: float


@dataclass
class Panel:
    """Without a `judge` there is no debate."""

    debaters: Sequence[Backend]
    judge: Backend | None = None
    max_tokens: int | None = None
    questions: int = field(default=0, init=False)
    # Opening answers and verdicts that were read for a score, and those that held none.
    replies: int = field(default=0, init=False)
    unreadable: int = field(default=0, init=False)
    failures: list[str] = field(default_factory=list, init=False)

    def decide(self, topic: str, questions: Iterable[Question]) -> dict[Question, Verdict]:
        """Each turn is taken for all questions at once, so that back ends can batch."""
        asked = list(dict.fromkeys(questions))
        if not asked:
            return {}
        self.questions += len(asked)
        turns = len(self.debaters) ** 2 + 1 if self.judge else len(self.debaters)
        with tqdm(desc=topic, total=turns * len(asked), unit="reply", disable=None) as progress:
            return dict(zip(asked, self._deliberate(asked, progress), strict=True))

    def _deliberate(self, questions: list[Question], progress: "tqdm[Never]") -> list[Verdict]:
        histories: list[list[str]] = [[] for _ in questions]

        def turn(
            backend: Backend, speaker: str, texts: Iterable[str], completion: bool = False
        ) -> list[str | None]:
            answers: list[str | None] = [None] * len(questions)
            limit = self.max_tokens or (backend.local_limit(_SCORE_TOKENS) if completion else None)
            requests = (Request(text, max_tokens=limit, completion=completion) for text in texts)
            for at, reply in backend.stream(requests):
                progress.update()
                if reply.error:
                    self.failures.append(reply.error)
                else:
                    # A completion runs on into inputs of its own.
                    answers[at] = own_answer(questions[at], reply.text)
                    histories[at].append(f"{speaker}: {answers[at]}")
            return answers

        openings = []
        for opener, backend in enumerate(self.debaters, start=1):
            texts = (question.text for question in questions)
            answers = turn(backend, f"Debater {opener}", texts, completion=True)
            openings.append(list(map(self._score, questions, answers)))
            for other, rival in enumerate(self.debaters, start=1):
                if self.judge and other != opener:
                    turn(rival, f"Debater {other}", map(prompts.debater, questions, histories))
        means = [fmean(scores) for scores in zip(*openings, strict=True)]
        if self.judge is None:
            return list(map(Verdict, means, means))
        summings_up = (
            prompts.judge(question, history, len(self.debaters))
            for question, history in zip(questions, histories, strict=True)
        )
        finals = map(self._score, questions, turn(self.judge, "Judge", summings_up))
        return list(map(Verdict, means, finals))

    def _score(self, question: Question, answer: str | None) -> float:
        if answer is None:
            return NEUTRAL
        score = read_score(question, answer)
        self.replies += 1
        self.unreadable += score is None
        return NEUTRAL if score is None else score
