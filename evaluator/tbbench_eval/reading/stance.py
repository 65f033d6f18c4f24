"""Stage 4b: what a sentence does with each mention: assert it, deny it, weigh it or conclude it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from tbbench_eval.reading.label_mentions import label_mentions
from tbbench_eval.reading.label_rules import UNEVENTFUL
from tbbench_eval.reading.mentions import Labels, Mention, Quantity, Strength
from tbbench_eval.reading.number_mentions import number_mentions
from tbbench_eval.reading.parties import PARTIES, about_the_target, is_subject, sees_from_elsewhere
from tbbench_eval.reading.question import Asked
from tbbench_eval.reading.wording import reworded


class Rank(IntEnum):
    WEAK = 0  # Hedged, conceded or only hinted at.
    PLAIN = 1
    ALONE = 2  # Stands by itself, as in "B." or "12 meters".
    ANSWER = 3
    FINAL = 4


class Claim(NamedTuple):
    """`overrides`: it follows "so" or "but", and wins over what came before at its rank."""

    meaning: Labels | Quantity
    rank: Rank
    named: bool = True
    denied: bool = False
    overrides: bool = False
    party: str = ""


class Sentence(NamedTuple):
    """`events` are claims and, in their places among them, the cues that bear on other sentences."""

    events: tuple[Claim | str, ...]
    subject: str
    tells_a_sequence: bool


CORRECTION, RETRACTION, REFUSAL, NO_ANSWER = ";CORRECTION", ";RETRACTION", ";REFUSAL", ";NO_ANSWER"

_CUE = re.compile(rf" (;\w*|[,.:()-]|IT|ITS|DISTANCE|{'|'.join(sorted(PARTIES))})(?= )")
_OPENS_A_CLAUSE = frozenset(
    ", . ; : ( ) - ;BUT ;SO ;BECAUSE ;WHILE ;ALTHOUGH ;THEN ;WHICH ;CORRECTION ;RETRACTION".split()
)
_SEQUENCE = re.compile(r" (?:;THEN|START|FINISH|MOMENT|PAST ROAD) ")
_ON_SCREEN = re.compile(r" (?:IMAGE|(?:EGO|REFERENCE) (?:POSS )?VIEW|(?:EGO|REFERENCE) POSS (?:LEFT|RIGHT)|VIEW OF (?:EGO|REFERENCE)|SEE FROM (?:EGO|REFERENCE))(?= )")
_CONTRAST = re.compile(r" ;(?:BUT|SO|BECAUSE|WHICH) | [.;] ")
_LIST_JOINT = re.compile(r"(?: [,.)(/]| ;AND| OPTION)*|(?: [,)])* ;OR(?: (?:\w+|;MAYBE|;SO|[,(])){0,5}")
_PAIR_JOINT = re.compile(r"(?: [,.:()=-]| OPTION| ;WHICH BE)*")
_ENDS_A_PHRASE = re.compile(r" (?:$|[^\w;]|; |;BECAUSE|;OR OPTION|OPTION|BE (?:;NOT|;WRONG|BEST))")
_DENIED_AFTER = re.compile(
    r"(?: \)| OPTION| [a-z]+| LANE)?(?: (?:BE|DO|CAN|TARGET BOTH|;SO))+ (?:;NOT(?! SIGNAL)|;WRONG|;EXCLUDE|out )"
    r"|(?: \))? [:?(-](?: IT BE)? (?:;WRONG|;EXCLUDE|;CORRECTION [,.]|(?:DO |BE )?;NOT (?:$|[^\w]|FIT|BEST|SEE|;MAYBE|this|IT))"
    r"|(?: \))? ;WRONG| (?:, )?;(?:AND|BUT) (?:i )?(?:BE|SEE|saw) ;NOT (?:$|\.)| , ;WHICH (?:IT )?(?:BE|DO) (?:;NOT (?:$|[^\w]|FIT|BEST|SEE)|;WRONG)"
)
_SUPPOSED_AFTER = re.compile(
    r"(?: \)| OPTION| [a-z]+| :| -| this| IT| that){0,3} (?:;WOULD|means|implies|involves|refers|needs|;IF|BE ;WHILE(?! TARGET| IT| i )|occurs ;WHILE|happens ;WHILE)|(?: \))? \?(?! BEST)"
)
_CHOSEN_AFTER = re.compile(
    r"(?: [):?(-]| BE| IT| this| my| OPTION| ;SO)* (?:BEST|FIT|;ANSWER(?! :)|;FINAL(?! :))(?= )(?! (?:\w+ )?;(?:NOT|IF))"
)
_ALONE_BEFORE = re.compile(r"(?: (?:[(.:-]|OPTION|IT BE|BEST ,|IN|TO|GO|MAKE|SLIGHT|NEARLY|BOUND))*")
_KEY_BEFORE = re.compile(r"(?: (?:OPTION|VALUE|DISTANCE|ANGLE|DIFFERENCE|HEADING|TURN|LANE|CHANGE|GO|METER|DEGREE|IN|spatial))* :")
_ALONE_AFTER = re.compile(r"(?: [).!,]| SIDE| LANE| AWAY| DISTANCE| OPTION)* $")
_ENDORSED = re.compile(r"(?<!;NOT)(?<!;NOT BE) (?:FIT|BEST|;SO SEE|what (?:happens|i SEE)) ")
_HEADS_THE_SENTENCE = re.compile(r" (?:[,.:;()-]|;BECAUSE|AS) ")


@dataclass(slots=True)
class _Scope:
    """What the cues so far say about the next mention."""

    subject: str
    earlier_subject: str
    rank: Rank = Rank.PLAIN
    denial: str = ""
    denial_end: int = 0
    supposed: bool = False
    hedged: bool = False
    overrides: bool = False
    concluded: bool = False
    is_first: bool = True

    def take(self, cue: str, text: str, start: int, end: int) -> None:
        if cue in PARTIES:
            if is_subject(text, start, end):
                self.subject = cue
                if cue == "TARGET" or " TARGET " not in text[:start]:
                    self.earlier_subject = cue
        elif cue in ("IT", "ITS"):
            if start == 0 or text.endswith((";THEN", ","), 0, start):
                self.subject = self.earlier_subject
        elif cue == "DISTANCE":
            if self.subject in ("SCENERY", "ROAD", "VIEW", "SOMEONE") or text.endswith((",", ";AND"), 0, start):
                self.subject = "TARGET"
        elif cue == ";EQUALS":
            self.overrides = True
        elif cue in _OPENS_A_CLAUSE:
            self._open_clause(cue)
        elif cue in (";ANSWER", ";FINAL"):
            self._open_clause(".")
            self.rank, self.is_first = Rank.FINAL if cue == ";FINAL" else Rank.ANSWER, True
        elif cue in (";NOT", ";WITHOUT", ";EXCLUDE", ";WRONG"):
            self.denial, self.denial_end = cue, end
        elif cue == ";AND" and self.denial != ";EXCLUDE":
            self.denial = ""
        elif cue in (";IF", ";INTEND", REFUSAL):
            self.supposed = True
        elif cue == ";MAYBE" or (cue == ";WOULD" and " ;IF " in text):
            self.hedged = True

    def _open_clause(self, cue: str) -> None:
        if cue not in ",:()-":
            self.concluded = False
        if cue in (".", ";", ";BECAUSE", ";WHILE", ";ALTHOUGH"):
            self.rank = Rank.PLAIN
        if cue in (";SO", ".", ";") or self.subject in ("SCENERY", "ROAD", "VIEW"):
            self.subject = "TARGET"
        self.hedged = cue == ";ALTHOUGH"
        self.denial, self.supposed = "", False
        if cue in (";SO", ";BUT"):
            self.overrides, self.concluded, self.is_first = True, cue == ";SO", cue == ";SO"

    def denies(self, text: str, start: int) -> bool:
        if self.denial == ";WITHOUT":
            return text.count(" ", self.denial_end, start) <= 3 and not re.search(r"ing\b|SIGNAL", text[self.denial_end : start])
        return bool(self.denial)


@lru_cache(maxsize=1 << 15)
def read_sentence(sentence: str, asked: Asked, subject: str) -> Sentence:
    """`subject` is that of the sentence before, for which "it" may stand."""
    text = reworded(sentence, asked)
    mentions = list((number_mentions if asked.unit else label_mentions)(text, asked))
    scope = _Scope("TARGET", subject)
    events: list[Claim | str] = []
    cues = list(_CUE.finditer(text))[::-1]
    groups = list(_groups(mentions, text))
    for group in [*groups, None]:
        while cues and (group is None or cues[-1].start() < group[0].start):
            cue = cues.pop()
            if cue[1] == REFUSAL and scope.rank >= Rank.ANSWER and not mentions:
                events.append(NO_ANSWER)
            elif cue[1] in (CORRECTION, RETRACTION, REFUSAL):
                events.append(cue[1])
            scope.take(cue[1], text, *cue.span())
        if group:
            events += _claims(group, scope, text, asked, is_last=group is groups[-1])
            # Cues inside a mention are part of it: the "no" of "no change".
            while cues and cues[-1].start() < group[-1].end:
                cues.pop()
    carried = "" if text.endswith("? ") else scope.earlier_subject
    return Sentence(tuple(events), carried if carried in ("REFERENCE", "EGO", "OTHER") else "TARGET", bool(_SEQUENCE.search(text)) or (len(groups) > 1 and " ;AND " in text))


def _groups(mentions: list[Mention], text: str) -> Iterator[list[Mention]]:
    """Mentions that share one stance: a list, alternatives, or a letter with its text."""
    group: list[Mention] = []
    for number, mention in enumerate(mentions):
        if group and not _continues(group, mention, mentions[number + 1 : number + 2], text):
            yield group
            group = []
        group.append(mention)
    if group:
        yield group


def _continues(group: list[Mention], mention: Mention, rest: list[Mention], text: str) -> bool:
    last = group[-1]
    joint = text[last.end : mention.start]
    if _is_letter(last) != _is_letter(mention) and _PAIR_JOINT.fullmatch(joint):
        return "." not in joint or bool(_ENDS_A_PHRASE.match(text, mention.end))
    if not _LIST_JOINT.fullmatch(joint) or ("." in joint and not (_is_letter(mention) and text.startswith(" . ", mention.end) and group[0].start == 0)):
        return False
    if joint == " ," and len(group) > 1 and text.endswith((";AND", ";OR"), 0, last.start):
        return False
    if joint in (" ,", " ;AND", " , ;AND") and len(group) == 1 and not _is_letter(last):
        # "Not behind, in front" is no list, and nor is "turns left and goes straight".
        goes_on = any(_LIST_JOINT.fullmatch(text, mention.end, after.start) for after in rest)
        return goes_on or last.start == 0 or bool(_DENIED_AFTER.match(text, mention.end))
    return True


def _is_letter(mention: Mention) -> bool:
    return isinstance(mention.meaning, Labels) and bool(mention.meaning.letters)


def _claims(group: list[Mention], scope: _Scope, text: str, asked: Asked, *, is_last: bool) -> list[Claim]:
    start, end = group[0].start, group[-1].end
    is_alone = start == 0 or (group[0].strength == Strength.NAMED or bool(asked.unit)) and bool(_ALONE_BEFORE.fullmatch(text, 0, start))
    is_question = text.endswith("? ") and not (is_alone and text[end:] == " ? ")
    denied = scope.denies(text, start) or bool(_DENIED_AFTER.match(text, end))
    if scope.supposed or (is_question and " . " not in text[end:]) or (not denied and _SUPPOSED_AFTER.match(text, end) and text[end:] != " ? "):
        # What follows "a left turn would" is supposed too.
        scope.supposed = True
        return []
    if denied and asked.unit:
        return []
    kept = [bearing for mention in group if (bearing := about_the_target(mention, scope.subject, text, asked))]
    if not kept:
        return []
    rank, stands_out = scope.rank, True
    if denied:
        rank = Rank.PLAIN
    elif _CHOSEN_AFTER.match(text, end):
        rank = max(rank, Rank.ANSWER)
    elif (is_alone or _KEY_BEFORE.fullmatch(text, 0, start)) and _ALONE_AFTER.match(text, end):
        rank = max(rank, Rank.ALONE)
    elif is_alone and _HEADS_THE_SENTENCE.match(text, end) and (is_last or (_is_exact(kept[0]) and not re.search(" ;(?:SO|BUT) ", text[end:].partition(" . ")[0]))):
        rank, stands_out = max(rank, Rank.ALONE), bool(_ENDORSED.search(text, end))
    if scope.hedged or text[end:] == " ? ":
        rank = Rank.WEAK

    meanings = [mention.meaning for mention in kept]
    has_letter = any(map(_is_letter, kept))
    is_list = " ;OR " in text[start:end] or " / " in text[start:end] or (sum(mention.strength > Strength.HINTED for mention in kept) > 2 and not has_letter)
    is_named_option = rank >= Rank.ALONE or (scope.concluded and text[start:end] in (" FRONT", " BACK"))
    if denied or has_letter or is_list or (is_named_option and scope.is_first and is_last and len(kept) == 1):
        meanings = [_by_itself(meaning) for meaning in meanings]
    overrides, scope.overrides, scope.is_first = scope.overrides, False, False
    is_explicit = f" {scope.subject} " in text[:start + 1] or " IT " in text[:start + 1]
    party = "TARGET" if has_letter else scope.subject if is_explicit else ""
    if is_list and not asked.unit:
        labels = [meaning for meaning in meanings if isinstance(meaning, Labels)]
        either = Labels(frozenset().union(*(each.possible for each in labels)), None, sum((each.letters for each in labels), ()))
        is_weak = not denied and all(mention.strength == Strength.HINTED for mention in kept)
        return [Claim(either, Rank.WEAK if is_weak else rank, True, denied, overrides, party)]
    claims = []
    for mention, meaning in zip(kept, meanings, strict=True):
        is_weak = not has_letter and _is_weak(mention, denied, rank, text, asked)
        named = stands_out and (mention.strength == Strength.NAMED or (asked.unit is not None and scope.concluded and overrides))
        claims.append(Claim(meaning, Rank.WEAK if is_weak else rank, named, denied, overrides and not claims, party))
    return claims


def _is_exact(mention: Mention) -> bool:
    return not isinstance(mention.meaning, Labels) or len(mention.meaning.possible) <= 1


def _by_itself(meaning: Labels | Quantity) -> Labels | Quantity:
    """ "Front" as the name of an option, to which no side will be added."""
    if isinstance(meaning, Labels) and meaning.usual:
        return meaning._replace(possible=frozenset((meaning.usual,)))
    return meaning


def _is_weak(mention: Mention, denied: bool, rank: Rank, text: str, asked: Asked) -> bool:
    meaning = mention.meaning
    if not isinstance(meaning, Labels):
        return mention.strength == Strength.HINTED and rank < Rank.ANSWER
    is_uneventful = (denied and len(meaning.possible) > 1) or (not denied and meaning.usual in UNEVENTFUL)
    if mention.strength == Strength.HINTED and not denied:
        return True
    before = _CONTRAST.split(text[: mention.start + 1])
    phrase = before[-1] + text[mention.start : mention.end] + _CONTRAST.split(text[mention.end :], maxsplit=1)[0] + " "
    if is_uneventful and UNEVENTFUL.intersection(asked.labels):
        return bool(_SEQUENCE.search(phrase if len(before) > 1 else text)) and not text.startswith((" RETURN", " MOVE BACK"), mention.start)
    if " START " in before[-1][-16:] and meaning.usual and not UNEVENTFUL.intersection(asked.labels):
        return True
    if sees_from_elsewhere(asked):
        on_screen = _ON_SCREEN.search(phrase)
        if on_screen and not ("REFERENCE" in on_screen[0] and asked.reference != "EGO") and (mention.strength < Strength.NAMED or "VIEW" in on_screen[0]):
            return True
    return " SLIGHT " in text[max(mention.start - 7, 0) : mention.end + 8] and bool(UNEVENTFUL.intersection(asked.labels))
