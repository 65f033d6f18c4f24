"""Stage 4: what a sentence does with each mention: asserts, denies, supposes or concludes it."""

import re
from functools import lru_cache

from tbbench_eval.reading.mentions import mentions_in
from tbbench_eval.reading.mentions.meanings import Labels, Mention, Quantity, Strength
from tbbench_eval.reading.question import Asked
from tbbench_eval.reading.stance.claims import Claim, Rank, Sentence, Turn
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
_STRAIGHT_TO_THE_POINT = re.compile(r"(?: (?:[:,(=-]|BE|OPTION|;SO|;ANSWER|;FINAL|GO|MAKE|IN|TO))*")
_NO_ANSWER = re.compile(r" ;(?:ANSWER|FINAL) : (?:i )?;REFUSAL ")
_OPTION_NAMES = (" FRONT", " BACK")
_SUPPOSED_AFTER = re.compile(
    r"(?: [):-]| OPTION| IT| [a-z]+){0,3} (?:;WOULD|;IF|means|implies|involves|refers|needs"
    r"|(?:BE|occurs|happens) ;WHILE(?! TARGET| IT| i ))|(?: \))? \?(?! BEST)"
)


@lru_cache(maxsize=1 << 14)
def read_sentence(sentence: str, asked: Asked, antecedent: str) -> Sentence:
    """`antecedent` is the subject of the sentence before, for which "it" may stand."""
    text = reworded(sentence, asked)
    groups = groups_of(mentions_in(text, asked), text)
    scope = Scope(text, antecedent)
    events: list[Claim | Turn] = []
    for group in groups:
        events += _turns(text, scope.position, group[0].start)
        scope.advance(group[0].start)
        events += _claims(group, scope, asked, is_last=group is groups[-1])
        # Cues inside a mention are part of it: the "no" of "no change".
        scope.position = group[-1].end
    events += _turns(text, scope.position, len(text))
    if not groups and _NO_ANSWER.search(text):
        events.append(Turn.REFUSAL)
    is_sequence = bool(groups and SEQUENCE.search(text)) or (len(groups) > 1 and " ;AND " in text)
    return Sentence(tuple(events), antecedent_in(text, antecedent), is_sequence)


def _turns(text: str, start: int, end: int) -> list[Turn]:
    return [_TURNS[cue] for cue in _TURN.findall(text, start, end)]


def _claims(group: list[Mention], scope: Scope, asked: Asked, *, is_last: bool) -> list[Claim]:
    text, start, end = scope.text, group[0].start, group[-1].end
    denied = scope.denies() or bool(DENIED_AFTER.match(text, end))
    is_guess = start == 0 and text[end:] == " ? "
    is_rubric = text.startswith(" : ", end) and " ;OR " in text[start:end]  # "Left or right: ..."
    if is_rubric or (not is_guess and _is_supposed(text, end, denied)):
        # So is what follows: "a left turn would move it to the left".
        scope.supposed = True
    if scope.supposed or (denied if asked.unit else scope.planning):
        return []
    kept = [
        each for mention in group if (each := about_the_target(mention, scope.subject, text, asked))
    ]
    if not kept:
        return []

    rank, is_heading = rank_by_place(group, text, is_last=is_last)
    if scope.hedged or is_guess:
        rank = Rank.WEAK
    else:
        rank = Rank.PLAIN if denied else max(rank, scope.rank)
    has_letter = any(mention.is_letter for mention in kept)
    is_explicit = f" {scope.subject} " in text[: start + 1] or " IT " in text[: start + 1]
    party = "TARGET" if has_letter else scope.subject if is_explicit else ""
    is_marked = scope.rank >= Rank.ANSWER and not has_letter
    prose = is_marked and not _STRAIGHT_TO_THE_POINT.fullmatch(text, scope.marker_end, start)
    is_conclusion = (rank >= Rank.ALONE and not prose) or (
        scope.concluded and text[start:end] in _OPTION_NAMES
    )
    is_whole = (
        denied or has_letter or (is_conclusion and scope.is_first and is_last and len(kept) == 1)
    )
    overrides, scope.overrides, scope.is_first = scope.overrides, False, False

    if not asked.unit and _is_list(kept, text[start:end]):
        if not denied and all(mention.strength == Strength.HINTED for mention in kept):
            rank = Rank.WEAK
        return [Claim(_any_of(kept), rank, denied, overrides, True, party, prose)]
    claims = []
    for mention in kept:
        is_vouched_for = has_letter or (asked.unit and rank >= Rank.ANSWER and not prose)
        weak = not is_vouched_for and is_weak(mention, text, asked, denied=denied)
        is_result = bool(asked.unit) and overrides and scope.concluded
        named = not is_heading and (mention.strength == Strength.NAMED or is_result)
        meaning = _by_itself(mention.meaning) if is_whole else mention.meaning
        own_rank = Rank.WEAK if weak else rank
        claims.append(Claim(meaning, own_rank, denied, overrides, named, party, prose))
        overrides = False
    return claims


def _is_supposed(text: str, end: int, denied: bool) -> bool:
    is_asked = text.endswith("? ") and " . " not in text[end:]
    return is_asked or (not denied and bool(_SUPPOSED_AFTER.match(text, end)))


def _is_list(mentions: list[Mention], words: str) -> bool:
    items = [each for each in mentions if each.strength > Strength.HINTED]
    is_long = len(items) > 2 and not any(mention.is_letter for mention in items)
    return is_long or " ;OR " in words or " / " in words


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
