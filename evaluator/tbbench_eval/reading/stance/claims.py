"""What a sentence is found to say."""

from enum import Enum, IntEnum, auto
from typing import NamedTuple

from tbbench_eval.reading.mentions.meanings import Labels, Quantity


class Rank(IntEnum):
    WEAK = 0  # Hedged, conceded or only hinted at.
    PLAIN = 1
    ALONE = 2  # Stands by itself, as in "B." or "12 meters".
    ANSWER = 3
    FINAL = 4


class Claim(NamedTuple):
    """The fields after `denied` settle conflicts between claims.

    A claim `overrides` earlier ones after "so" or "but", is `named` when it is in the question's
    own terms, and has a `party` when its sentence says whom it is about. It `opens_prose` when
    "Answer:" leads to a whole sentence, which may be only the first of an explanation. It
    `is_a_rule` when it hangs on an "if", and is `loose` when its clause is only partly understood.
    """

    meaning: Labels | Quantity
    rank: Rank
    denied: bool
    overrides: bool
    named: bool
    party: str
    opens_prose: bool
    is_a_rule: bool
    loose: bool = False


class Turn(Enum):
    """A remark that bears on what was said before it."""

    CORRECTION = auto()  # "Actually": what follows replaces it.
    RETRACTION = auto()  # "Scratch that": it is gone, whatever follows.
    CAVEAT = auto()  # "I cannot be exact".
    DOUBT = auto()  # "I cannot tell".
    REFUSAL = auto()  # "Answer: unknown".


class Sentence(NamedTuple):
    """`subject` is whom "it" would mean in the next sentence."""

    events: tuple[Claim | Turn, ...]
    subject: str
    tells_a_sequence: bool
