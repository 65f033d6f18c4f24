"""From the text of one step to a class of the closed vocabulary."""

import re
from collections.abc import Iterable

from tbbench.activity.vpa import END, Steps
from tbbench_eval.benchmarks.steps.embedding import SentenceEmbedder
from tbbench_eval.benchmarks.steps.words import MAX_STEP_CHARACTERS, words_of
from tbbench_eval.benchmarks.vpa.keywords import KeywordStepMapper

_DIGIT = re.compile(r"\d")
_FINISHED = re.compile(
    r"(?:(?:the|this|that|your|it|all|is|are|has|been|now|task|goal|recipe|job|everything) )*"
    r"(?:end(?:s|ed)?|done|finish(?:ed)?|completed?|achieved|reached|stop|eos|nothing|"
    r"no (?:more|further|other|additional|remaining) (?:steps?|actions?)|no steps?)"
    r"(?: (?:of|the|task|video|plan|steps|here|now|more|else|left|to|do|is|are|needed|required|"
    r"necessary|remain|remaining|marker))*"
)


class StepMapper:
    """A class's own text and the end of the task are read alike under every `mapper`."""

    def __init__(self, steps: Steps, mapper: str) -> None:
        self._classes = steps.classes
        self._by_text = {step.casefold(): step for step in self._classes}
        self._by_words = {_plain(step): step for step in self._classes if not _DIGIT.search(step)}
        self._openings = {"<end", "done", *(step.partition(" ")[0] for step in self._by_text)}
        self._keywords = KeywordStepMapper(steps.goals)
        self._embedder = SentenceEmbedder() if mapper == "sbert" else None

    def is_verb(self, word: str) -> bool:
        return word in self._openings or self._keywords.is_verb(word)

    def map(self, texts: Iterable[tuple[str, str]]) -> dict[tuple[str, str], str | None]:
        """The class of each distinct (goal, text), or None."""
        classes = {(goal, text): self._literal(text) for goal, text in dict.fromkeys(texts)}
        rest = [key for key, found in classes.items() if found is None and key[1].strip()]
        if self._embedder:
            sentences = [text[:MAX_STEP_CHARACTERS] for _, text in rest]
            nearest = self._embedder.nearest(sentences, self._classes)
            classes.update(zip(rest, (self._classes[at] for at, _ in nearest), strict=True))
        else:
            classes.update(zip(rest, self._keywords.map(rest), strict=True))
        return classes

    def _literal(self, text: str) -> str | None:
        if exact := self._by_text.get(text.strip(" .").casefold()):
            return exact
        if text.lstrip().lower().startswith(END):
            return END
        plain = _plain(text)
        opening = _plain(re.split(r"[,;:(–—]| - ", text.lstrip("( "), maxsplit=1)[0])
        return self._by_words.get(plain) or (END if _FINISHED.fullmatch(opening) else None)


def _plain(text: str) -> str:
    return " ".join(filter(str.isalpha, words_of(text)))
