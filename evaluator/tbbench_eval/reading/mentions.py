"""What the two finders of stage 3 give: the places where a sentence names a possible answer."""

from enum import IntEnum
from typing import NamedTuple

# Up to five words within one phrase: cues and punctuation are not word characters.
GAP = r"(?:\w\S* ){0,5}?"


class Strength(IntEnum):
    HINTED = 0  # Evidence for an answer, such as "we see its headlights".
    DESCRIBED = 1  # The answer in other words, or a number that may be about something else.
    NAMED = 2


class Labels(NamedTuple):
    """The labels that some words leave open.

    "Ahead" leaves three, and `usual` is the one that it means when nothing is added. `letters`
    count from 0, and become labels only once a row's order is known.
    """

    possible: frozenset[str] = frozenset()
    usual: str | None = None
    letters: tuple[int, ...] = ()


class Term(NamedTuple):
    """`factor * number / divisor`. An int is the place of a number in the text, a float a value."""

    factor: float
    number: int | float
    divisor: int | float = 1.0


class Quantity(NamedTuple):
    """A sum of terms in the unit asked for, up to a second sum for a range."""

    low: tuple[Term, ...]
    high: tuple[Term, ...] = ()
    converted: bool = False
    is_bound: bool = False


class Mention(NamedTuple):
    """`start` is the space before its first word, and `end` the space after its last."""

    start: int
    end: int
    meaning: Labels | Quantity
    strength: Strength
