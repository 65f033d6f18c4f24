"""Whether the clause around a mention is understood well enough to rest an answer on it.

The measure is its unknown words: those that the vocabulary lacks and that are not mere grammar.
"""

import re
from enum import Enum, auto
from typing import NamedTuple

from tbbench.tasks import TASKS
from tbbench_eval.reading.mentions.meanings import Labels, Mention, Strength
from tbbench_eval.reading.question import Asked
from tbbench_eval.reading.wording.vocabulary.grammar import NEUTRAL_WORDS


class Footing(Enum):
    FIRM = auto()
    LOOSE = auto()  # It counts only where nothing firmer is said, and not beside a refusal.
    NONE = auto()


class _Clause(NamedTuple):
    lead: list[str]
    mention: list[str]
    tail: list[str]


_BREAK = r" (?:[,.:;(-]|;(?!NOT|OR|AND|MAYBE|WOULD|EQUALS|WITHOUT)\w+)(?= )"
_LAST_BREAK = re.compile(f".*{_BREAK}")
_NEXT_BREAK = re.compile(_BREAK)
_PARTIES = frozenset(("TARGET", "REFERENCE", "SOMEONE", "IT", "ITS", "EACHOTHER"))
_ANCHORS = _PARTIES | {"i", "my", "you", "them", "DISTANCE", "ANGLE", "DIFFERENCE", "VALUE", "SEE"}
# Without one of these, words are a fragment or in another language, and bring no other topic.
_GRAMMAR = re.compile(r"\b(?:BE|DO|CAN|GO|MOVE|TURN|TO|IN|OF|FOR|THING|ROAD|[a-z]{3,}(?:s|ed))\b")
_ABSTRACT = ("tion", "sion", "ity", "ment", "ance", "ence", "ness")
_SECTORS = (["FRONT"], ["BACK"])
_VERBS = frozenset(("TURN", "CHANGE", "MOVE", "GO", "MAKE", "KEEP", "CROSS"))
# The word by which each is tied to a thing: "similar to a taxi", "no change in the weather".
_TIES = {"SIMILAR": "TO", "CHANGE": "IN"} | dict.fromkeys(("AHEAD", "METER", "DEGREE"), "OF")


def footing_of(mention: Mention, subject: str, text: str, asked: Asked) -> Footing:
    is_of_a_thing = subject in ("THING", "ROAD")
    # The vocabulary has no words for a user's own task.
    if (text.isupper() and not is_of_a_thing) or mention.is_letter or asked.task not in TASKS:
        return Footing.FIRM
    clause = _clause_around(mention, text)
    is_label = isinstance(mention.meaning, Labels)
    is_a_modifier = is_label and _describes_a_noun(clause)
    doubts = is_of_a_thing + _is_governed(clause) + _is_tied_to_a_thing(clause) + is_a_modifier
    if any(map(_ANCHORS.intersection, clause)):
        if is_a_modifier and clause.lead[-2:] == ["SOMEONE", "AS"]:  # "A van with a straight roof".
            return Footing.NONE
        return Footing.LOOSE if doubts else Footing.FIRM

    # No party to the question is in the clause.
    if is_label and subject == "ROAD" and _PARTIES.isdisjoint(text.split()):
        return Footing.NONE  # "The road curves to the right".
    if is_a_modifier and (clause.lead or _GRAMMAR.search(" ".join(clause.tail[1:]))):
        return Footing.NONE  # "Perpendicular parking is common".
    if clause.lead[:2] == ["THING", "DO"] and (not is_label or any(map(_is_unknown, clause.lead))):
        return Footing.NONE  # "The tunnel has a clearance of 4 m".
    is_equation = clause.lead[-1:] == ["BE"] and mention.strength == Strength.NAMED
    if not is_equation and _GRAMMAR.search(" ".join(clause.lead)):
        doubts += sum(map(_is_unknown, clause.lead))
    doubts += subject == "ROAD"
    if not doubts:
        return Footing.FIRM
    return Footing.LOOSE if doubts <= _doubts_borne(mention, clause) else Footing.NONE


def _doubts_borne(mention: Mention, clause: _Clause) -> int:
    """An answer in the question's own terms is less likely to be there by chance."""
    if not isinstance(mention.meaning, Labels):
        return 0 if mention.strength == Strength.HINTED else 2
    return 2 if mention.strength == Strength.NAMED or clause.mention in _SECTORS else 1


def _clause_around(mention: Mention, text: str) -> _Clause:
    opening = _LAST_BREAK.match(text, 0, mention.start + 1)
    closing = _NEXT_BREAK.search(text, mention.end)
    return _Clause(
        text[opening.end() if opening else 0 : mention.start].split(),
        text[mention.start : mention.end].split(),
        text[mention.end : closing.start() if closing else None].split(),
    )


def _is_unknown(word: str) -> bool:
    return len(word) > 2 and word.islower() and word not in NEUTRAL_WORDS and word[-2:] != "ly"


def _is_governed(clause: _Clause) -> bool:
    """As in "it hopes to turn left" and "the entrance for a right turn"."""
    lead, mention, _ = clause
    if lead and lead[-1] in _VERBS:
        lead, mention = lead[:-1], [lead[-1], *mention]
    if len(lead) < 2 or not _is_unknown(lead[-2]):
        return False
    return mention[0] in _VERBS if lead[-1] == "TO" else lead[-1] == "FOR" and mention[-1] in _VERBS


def _is_tied_to_a_thing(clause: _Clause) -> bool:
    _, mention, tail = clause
    return len(tail) > 1 and tail[0] == _TIES.get(mention[-1]) and _is_unknown(tail[1])


def _describes_a_noun(clause: _Clause) -> bool:
    """As in "a straight roofline" and "the left-turn queue"."""
    lead, mention, tail = clause
    if lead[-2:] == ["REFERENCE", "POSS"]:  # Whatever is on its left, that is a direction.
        return False
    if not tail or mention[-1] in ("LANE", "HEADING") or not _is_unknown(tail[0]):
        return False
    if tail[0].endswith(_ABSTRACT):  # "No turning activity" is about the turning.
        return False
    if len(mention) > 1:  # A verb may follow: "a left turn unfolds".
        return not tail[0].endswith(("ing", "ed", "s"))
    return not lead or not tail[0].endswith(("ing", "ed"))
