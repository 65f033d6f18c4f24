"""LTA prompts: Figure 5 of the activity-assistance paper, and a zero-shot option template."""

from collections.abc import Iterable, Sequence

from tbbench.activity.lta import HORIZON, Taxonomy, short_names
from tbbench.prompts.continuation import continuation_prompt, numbered

_DESCRIPTION = f"Predict the next {HORIZON} actions of the person who wears the camera."


def few_shot_prompt(
    history: Sequence[str], examples: Iterable[Sequence[str]] = (), position: int | None = None
) -> str:
    """Figure 5. Each example is all narrations of a training clip.

    `position` is the row's column of that name: the number of actions before the first target.
    """
    first = 1 + max(0, (position or 0) - len(history))
    return continuation_prompt(_DESCRIPTION, map(numbered, examples), [], history, first)


def option_prompt(history: Sequence[str] | None, taxonomy: Taxonomy) -> str:
    """Zero-shot, with the allowed words. Without a `history` the actions so far are left out."""
    return "\n".join(
        [
            _DESCRIPTION,
            f"Allowed verbs: {'; '.join(short_names(taxonomy.verbs))}",
            f"Allowed nouns: {'; '.join(short_names(taxonomy.nouns))}",
            *(["Actions so far:", *numbered(history)] if history else []),
            f"Answer with the next {HORIZON} actions as a numbered list, each one allowed verb "
            "and one allowed noun. An action may repeat.",
        ]
    )
