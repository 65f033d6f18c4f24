"""Whether the clause around a mention is understood well enough to rest an answer on it.

The measure is its unknown words: those that the vocabulary lacks and that are not mere grammar.
"""

import re
from enum import IntEnum
from typing import NamedTuple

from tbbench.tasks import TASKS
from tbbench_eval.reading.mentions.meanings import Labels, Mention, Strength
from tbbench_eval.reading.question import Asked
from tbbench_eval.reading.wording.vocabulary.grammar import NEUTRAL_WORDS


class Footing(IntEnum):
    """The count of doubts about a mention."""

    FIRM = 0
    LOOSE = 1  # It counts only where nothing firmer is said, and not beside a refusal.
    NONE = 2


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
    doubts = is_of_a_thing + _is_governed(clause) + _is_tied_to_a_thing(clause)
    is_anchored = any(map(_ANCHORS.intersection, clause))
    if is_label and _describes_a_noun(clause):
        is_a_trait = clause.lead[-2:] == ["SOMEONE", "AS"]  # "A van with a straight roofline".
        doubts += 1 if is_anchored and not is_a_trait else 2
    if is_anchored:
        return Footing(min(doubts, Footing.NONE))

    # No party to the question is in the clause: "the tunnel has a clearance of 4 m".
    topic = clause.lead or (clause.tail[1:] if doubts else [])
    is_equation = clause.lead[-1:] == ["BE"] and mention.strength == Strength.NAMED
    if _GRAMMAR.search(" ".join(topic)) and not is_equation:
        doubts += sum(map(_is_unknown, topic))
    if is_label:
        doubts += subject == "ROAD" and _PARTIES.isdisjoint(text.split())
    elif doubts and (subject == "ROAD" or mention.strength == Strength.HINTED):
        doubts += 1
    if subject != "ROAD" and _is_reported(clause, mention):
        return Footing(min(doubts, Footing.LOOSE))
    return Footing(min(doubts, Footing.NONE))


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


def _is_reported(clause: _Clause, mention: Mention) -> bool:
    """As in "the evidence favours front left" and "the trip totals 9 m": a verb, then an answer."""
    is_in_full = mention.strength == Strength.NAMED or not isinstance(mention.meaning, Labels)
    is_in_full |= clause.mention in (["FRONT"], ["BACK"])
    follows_a_verb = bool(clause.lead) and _is_unknown(clause.lead[-1])
    return is_in_full and follows_a_verb and not any(map(_is_unknown, clause.tail))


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
    if len(mention) > 1:  # A verb may follow: "a left turn unfolds".
        return not tail[0].endswith(("ing", "ed", "s"))
    return not lead or not tail[0].endswith(("ing", "ed"))
