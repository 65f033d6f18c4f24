"""Which columns of a record hold the id and the prediction."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

_IDS = ("id", "question_id", "questionid", "sample_id", "qid", "uid", "custom_id")
# VLMEvalKit numbers its rows in `index`, and so does pandas, so any other name comes first.
_SECOND_CHOICE_IDS = ("index",)
_PREDICTIONS = (
    "prediction",
    "predictions",
    "pred",
    "response",
    "output",
    "completion",
    "generation",
    "generated_text",
    "predicted_answer",
    "model_answer",
    "model_output",
    "model_response",
)
# LLaVA's answer files.
_SECOND_CHOICE_PREDICTIONS = ("text",)


def plain_name(name: object) -> str:
    """A column's name, whatever its case and spacing."""
    return "_".join(str(name).lower().replace("-", " ").split())


@dataclass(frozen=True)
class Columns:
    """The columns that the user named; the usual names stand in for the others."""

    id: str | None = None
    prediction: str | None = None

    def ids(self, names: Iterable[str]) -> list[str]:
        return _find(list(names), self.id, _IDS, _SECOND_CHOICE_IDS)

    def predictions(self, names: Iterable[str]) -> list[str]:
        names = list(names)
        # Beside any further column, `answer` may be the truth.
        alone = ("answer",) if len(names) == 2 else ()
        return _find(names, self.prediction, _PREDICTIONS, _SECOND_CHOICE_PREDICTIONS + alone)

    def is_header(self, names: Iterable[Any]) -> bool:
        names = [name for name in names if name != ""]
        return len(names) > 1 and bool(self.ids(names) or self.predictions(names))

    def advice(self, names: Iterable[str]) -> str:
        """What to tell a user whose record lacks one of the two."""
        names = list(names)
        lacking = [
            (f"'{named or usual}'", f"--{usual}-column")
            for usual, named, found in (
                ("id", self.id, self.ids(names)),
                ("prediction", self.prediction, self.predictions(names)),
            )
            if not found
        ] or [("'prediction'", "--prediction-column")]
        wanted, flags = zip(*lacking, strict=True)
        options = f"tbbench-eval's {' and '.join(flags)}"
        present = ", ".join(str(name)[:30] for name in names)[:150]
        return f"no column {' or '.join(wanted)} among: {present}; rename one, or see {options}"


def _find(
    names: list[str], named: str | None, usual: tuple[str, ...], second_choice: tuple[str, ...]
) -> list[str]:
    if named in names:
        return [named]
    for wanted in [(plain_name(named),)] if named else [usual, second_choice]:
        if found := [name for name in names if plain_name(name) in wanted]:
            return found
    return []
