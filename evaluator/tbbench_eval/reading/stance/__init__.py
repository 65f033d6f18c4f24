"""Stage 4: what a sentence does with each mention: asserts, denies, supposes or concludes it."""

import re
from functools import lru_cache

from tbbench_eval.reading.mentions import mentions_in
from tbbench_eval.reading.mentions.meanings import Labels, Mention, Quantity, Strength
from tbbench_eval.reading.question import Asked
from tbbench_eval.reading.stance.claims import Claim, Rank, Sentence, Turn
from tbbench_eval.reading.stance.footing import Footing, footing_of
from tbbench_eval.reading.stance.groups import DENIED_AFTER, groups_of
from tbbench_eval.reading.stance.parties import about_the_target, antecedent_in
from tbbench_eval.reading.stance.scope import Scope
from tbbench_eval.reading.stance.weight import SEQUENCE, is_weak, rank_by_place
from tbbench_eval.reading.wording import reworded

_TURNS = {
    ";CORRECTION": Turn.CORRECTION,
    ";RETRACTION": Turn.RETRACTION,
    ";CAVEAT": Turn.CAVEAT,
    ";REFUSAL": Turn.DOUBT,
}
_TURN = re.compile("|".join(_TURNS))
_TO_THE_POINT = re.compile(r"(?: (?:[:,(=-]|BE|OPTION|;SO|;ANSWER|;FINAL|GO|MAKE|IN|TO))*")
_NO_ANSWER = re.compile(r" ;(?:ANSWER|FINAL) : (?:i )?;REFUSAL ")
_HEDGED_AFTER = re.compile(r" (?:;IF|, ;MAYBE \.|;MAYBE ;BECAUSE|: (?:\w+ ){1,4};WOULD) ")
# "If I see it right", "if the frames are in order, our car turns".
_MEANT_FOR_REAL = re.compile(
    r" ;IF (?:\w+ ){0,2}(?:i|my|you) | ;SO i |(?:, TARGET| ;IF (?:REFERENCE|EGO|one)) (?!.*;WOULD)"
)
_IN_ANY_MANOEUVRE = re.compile(r" IN \w+ (?:TURN|LANE CHANGE) , (?:SCENERY|THING|SOMEONE|OTHER) ")
_OPTION_NAMES = (" FRONT", " BACK")
_SUPPOSED_AFTER = re.compile(
    r"(?: [):-]| OPTION| IT| [a-z]+){0,3} (?:;WOULD|means|implies|involves|refers|needs"
    r"|(?:BE|occurs|happens) ;WHILE(?! TARGET| IT| i ))|(?: \))? \?(?! BEST)"
    # "The left lane is closed", "a left turn is allowed", "the lane change is the taxi's".
    r"| UNUSED|(?: IN)? BE (?:TARGET BOTH )?(?:(?:LANE )?UNUSED|;INTEND|(?:SOMEONE|OTHER) POSS)"
    # "The left turn never comes", "it turned left before the clip".
    r"| ;NOT (?:[a-z]+|GO) [,.]"
    r"|(?: \w+)? ;THEN (?:clip|video|footage|sequence) (?!FINISH)"
)


@lru_cache(maxsize=1 << 14)
def read_sentence(sentence: str, asked: Asked, antecedent: str) -> Sentence:
    """`antecedent` is the subject of the sentence before, for which "it" may stand."""
    text = reworded(sentence, asked)
    mentions = mentions_in(text, asked)
    if not mentions:
        turns = _turns(text, 0, len(text)) + [Turn.REFUSAL] * bool(_NO_ANSWER.search(text))
        return Sentence(tuple(turns), antecedent_in(text, antecedent), False)
    groups = groups_of(mentions, text)
    scope = Scope(text, antecedent)
    events: list[Claim | Turn] = []
    for group in groups:
        events += _turns(text, scope.position, group[0].start)
        scope.advance(group[0].start)
        events += _claims(group, scope, asked, is_last=group is groups[-1])
        # Cues inside a mention are part of it: the "no" of "no change".
        scope.position = group[-1].end
    events += _turns(text, scope.position, len(text))
    is_sequence = bool(events and SEQUENCE.search(text)) or (len(events) > 1 and " ;AND " in text)
    return Sentence(tuple(events), antecedent_in(text, antecedent), is_sequence)


def _turns(text: str, start: int, end: int) -> list[Turn]:
    return [_TURNS[cue] for cue in _TURN.findall(text, start, end)]


def _claims(group: list[Mention], scope: Scope, asked: Asked, *, is_last: bool) -> list[Claim]:
    text, start, end = scope.text, group[0].start, group[-1].end
    denied = scope.denies() or bool(DENIED_AFTER.match(text, end))
    # What follows is supposed too: "a left turn would move it to the left".
    scope.supposed |= _is_supposed(text, start, end, denied)
    if scope.supposed or (denied if asked.unit else scope.planning):
        return []
    bearing = (about_the_target(mention, scope.subject, text, asked) for mention in group)
    footings = {each: footing_of(each, scope.subject, text, asked) for each in bearing if each}
    mentions = [mention for mention, footing in footings.items() if footing != Footing.NONE]
    if not mentions:
        return []
    shared = _shared_claim(group, scope, denied=denied, is_last=is_last)
    is_only = scope.is_first and is_last and len(mentions) == 1
    # "So its turn is none": a hint at the topic does not use up the "so".
    if any(each.strength > Strength.HINTED or each.meaning.is_exact for each in mentions):
        scope.overrides = False
    scope.is_first = False

    if not asked.unit and _is_list(mentions, text[start : end + 3]):
        is_hint = not denied and all(each.strength == Strength.HINTED for each in mentions)
        rank = Rank.WEAK if is_hint else shared.rank
        return [shared._replace(meaning=_any_of(mentions), rank=rank, named=True)]

    has_letter = any(mention.is_letter for mention in mentions)
    stands_out = shared.rank >= Rank.ALONE and not shared.opens_prose
    is_bare = text[start:end] in _OPTION_NAMES
    is_offered = scope.concluded or (scope.hedged and text[end:] in (" ", " . "))
    is_option = stands_out or (is_bare and is_offered)
    is_whole = denied or has_letter or (is_option and is_only)
    is_vouched_for = has_letter or (asked.unit and stands_out and shared.rank >= Rank.ANSWER)
    claims: list[Claim] = []
    for mention in mentions:
        overrides = shared.overrides and not claims
        is_result = bool(asked.unit) and overrides and scope.concluded
        is_named = mention.strength == Strength.NAMED or is_result or (is_bare and is_whole)
        loose = not is_vouched_for and footings[mention] == Footing.LOOSE
        weak = loose or (not is_vouched_for and is_weak(mention, text, asked, denied=denied))
        claim = shared._replace(
            meaning=_by_itself(mention.meaning) if is_whole else mention.meaning,
            rank=Rank.WEAK if weak else shared.rank,
            overrides=overrides,
            named=shared.named and is_named,
            loose=loose,
        )
        claims.append(claim)
    return claims


def _shared_claim(group: list[Mention], scope: Scope, *, denied: bool, is_last: bool) -> Claim:
    """What holds for all mentions of a group."""
    text, start, end = scope.text, group[0].start, group[-1].end
    rank, is_heading = rank_by_place(group, text, is_last=is_last)
    if (
        scope.hedged
        or scope.conditional
        or _HEDGED_AFTER.match(text, end)
        or _is_guess(text, start, end)
    ):
        rank = Rank.WEAK
    else:
        rank = Rank.PLAIN if denied else max(rank, scope.rank)
    if any(mention.is_letter for mention in group):
        party, opens_prose = "TARGET", False
    else:
        before = text[: start + 1]
        has_a_pronoun = " IT " in before or before.startswith(" ITS ")
        is_explicit = f" {scope.subject} " in before or (has_a_pronoun and " ;IF " not in before)
        party = scope.subject if is_explicit else ""
        is_marked = scope.rank >= Rank.ANSWER
        opens_prose = is_marked and not _TO_THE_POINT.fullmatch(text, scope.marker_end, start)
    meaning = group[0].meaning
    # A number may rest on an assumed scale, but "if it swings left, it turns" is only a rule.
    has_an_if = isinstance(meaning, Labels) and (scope.conditional or text.startswith(" ;IF", end))
    is_a_rule = has_an_if and not _MEANT_FOR_REAL.search(text)
    return Claim(
        meaning, rank, denied, scope.overrides, not is_heading, party, opens_prose, is_a_rule
    )


def _is_guess(text: str, start: int, end: int) -> bool:
    """Whether the sentence is no more than "Left turn?"."""
    return start == 0 and text[end:] == " ? "


def _is_supposed(text: str, start: int, end: int, denied: bool) -> bool:
    """Whether a group is asked, defined or imagined, or is a rubric like "Left or right:"."""
    if text.endswith("? ") and " . " not in text[end:]:
        return not _is_guess(text, start, end)
    if _IN_ANY_MANOEUVRE.match(text) and text.startswith(" , ", end) and start == len(" IN"):
        return True
    is_rubric = text.startswith(" : ", end) and " ;OR " in text[start:end]
    return is_rubric or (not denied and bool(_SUPPOSED_AFTER.match(text, end)))


def _is_list(mentions: list[Mention], words: str) -> bool:
    items = [each for each in mentions if each.strength == Strength.NAMED]
    is_long = len(items) > 2 and not any(mention.is_letter for mention in items)
    return (
        is_long
        or " ;OR " in words
        or " / " in words
        or (" ;AND " in words and words.endswith(" BE"))
    )


def _any_of(mentions: list[Mention]) -> Labels:
    meanings = (_by_itself(mention.meaning) for mention in mentions)
    labels = [meaning for meaning in meanings if isinstance(meaning, Labels)]
    return Labels(
        frozenset(label for each in labels for label in each.possible),
        letters=tuple({letter for each in labels for letter in each.letters}),
    )


def _by_itself(meaning: Labels | Quantity) -> Labels | Quantity:
    """Takes "front" as the name of an option, to which no side will be added."""
    if isinstance(meaning, Labels) and meaning.usual:
        return meaning._replace(possible=frozenset((meaning.usual,)))
    return meaning
