"""The notation of the rules. At each place in a sentence, the first rule that fits is taken."""

from typing import NamedTuple

from tbbench_eval.reading.mentions.meanings import Strength

# Up to five words within one phrase: cues and punctuation are not word characters.
GAP = r"(?:\w\S* ){0,5}?"
SIDE = "(?:LEFT|RIGHT)"
PARTY = "(?:TARGET|REFERENCE|EGO|OTHER|SOMEONE)"
WHOSE = r"(?:ITS |\w+ POSS )?"
HEADS = "(?:FACE|GO|HEADING|MOVE)"
EITHER_SIDE = rf"(?:TO )?{SIDE} (?:;OR|/) (?:TO )?{SIDE}"
# Words that are all there is to the answer: "Left.", "Direction: right", "None".
LONE_SIDE = (
    r"(?:(?<=^ )|(?<=[:=.,)-] )|(?<=BE |SO )|(?<=;BUT )|(?<=;CORRECTION ))"
    rf"(?:TO )?{SIDE}(?: one)?(?= [.,!(;-] | ;BECAUSE| $)"
)
LONE_NO = r";NOT(?<=^ ;NOT)(?= \.? ?$)"


class Rule(NamedTuple):
    """`labels` are those that the words leave open; a `*` marks what they mean by themselves.

    In them, `{side}` is the last side that the words name, and `{other}` its opposite.
    """

    pattern: str
    labels: str
    strength: Strength


def named(labels: str, *patterns: str) -> Rule:
    return Rule("|".join(patterns), labels, Strength.NAMED)


def described(labels: str, *patterns: str) -> Rule:
    return Rule("|".join(patterns), labels, Strength.DESCRIBED)


def hinted(labels: str, *patterns: str) -> Rule:
    return Rule("|".join(patterns), labels, Strength.HINTED)


def ignored(*patterns: str) -> Rule:
    """Words that only look like an answer."""
    return hinted("", *patterns)
