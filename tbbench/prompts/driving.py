"""The zero-shot prompt of the driving tasks (TB-Bench paper, section 12.3)."""

import re
from collections.abc import Sequence
from functools import lru_cache
from string import ascii_uppercase

from tbbench.tasks import CLIP_SECONDS, ENTITY_COLORS, kind_of, spoken

# The lane template lists its options itself, in an order that the lettered list would contradict.
_INLINE_OPTIONS = re.compile(r" Options: .*", re.DOTALL)


def option_template(task: str, question: str, choices: Sequence[str] | None) -> str:
    """The lettered options in the row's own order, or the format of a numeric answer."""
    kind = kind_of(task, question, choices)
    if kind.unit:
        return f"Answer in xx.x {kind.unit} format."
    options = zip(ascii_uppercase, choices or kind.labels, strict=False)
    return "Options:\n" + ",\n".join(f"{letter}. {spoken(label)}" for letter, label in options)


@lru_cache(maxsize=1 << 12)
def picture_legend(question: str, frames: int) -> str:
    """What the pictures are, and which colour marks which entity."""
    sentences = []
    if frames > 1:
        sentences.append(
            f"The {frames} frames come from our car's front camera, in order, "
            f"and span {CLIP_SECONDS} seconds."
        )
    elif frames == 1:
        sentences.append("The image comes from the ego-vehicle's front camera.")
    for number, (color, _) in enumerate(ENTITY_COLORS, start=1):
        if re.search(rf"Entity ?#{number}", question):
            sentences.append(f"Entity #{number} is marked with a {color} 3D box.")
    return " ".join(sentences)


def driving_prompt(
    task: str, question: str, choices: Sequence[str] | None, *, frames: int, options: bool = True
) -> str:
    """The text shown with `frames` pictures. Fine-tuned models take it without `options`."""
    legend = picture_legend(question, frames)
    if options:
        parts = [
            legend,
            _INLINE_OPTIONS.sub("", question),
            option_template(task, question, choices),
        ]
    else:
        parts = [legend, question]
    return "\n".join(part for part in parts if part)
