"""What a mention can mean."""

from enum import IntEnum
from typing import NamedTuple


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

    @property
    def is_exact(self) -> bool:
        return len(self.possible) <= 1


class Term(NamedTuple):
    """`factor * number / divisor`. An int is the place of a number in the text, a float a value."""

    factor: float
    number: int | float
    divisor: int | float = 1.0


class Quantity(NamedTuple):
    """A sum of terms in the unit asked for, up to a second sum for a range or an "or"."""

    low: tuple[Term, ...]
    high: tuple[Term, ...] = ()
    converted: bool = False
    is_bound: bool = False
    is_either: bool = False

    @property
    def is_exact(self) -> bool:
        return not self.is_bound


class Mention(NamedTuple):
    """`start` is the space before its first word, and `end` the space after its last."""

    start: int
    end: int
    meaning: Labels | Quantity
    strength: Strength

    @property
    def is_letter(self) -> bool:
        return isinstance(self.meaning, Labels) and bool(self.meaning.letters)
