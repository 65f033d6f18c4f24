"""Stage 5: the claims of a whole reply that still stand at its end."""

from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

from tbbench_eval.reading.cleaning import (
    STRESS,
    breaks_off,
    sentences,
    without_markup,
    without_option_list,
)
from tbbench_eval.reading.digits import SLOT
from tbbench_eval.reading.mentions.meanings import Labels
from tbbench_eval.reading.mentions.rules import UNEVENTFUL
from tbbench_eval.reading.question import Asked
from tbbench_eval.reading.result import Reading
from tbbench_eval.reading.reviews import with_reviews_settled
from tbbench_eval.reading.stance import read_sentence
from tbbench_eval.reading.stance.claims import Claim, Rank, Turn

# How many claims back a remark of doubt looks.
_RECENT = 20
_LONG_SENTENCE = 70


class Placed(NamedTuple):
    """A claim with its sentence, and the count of the numbers before that sentence.

    It is `stressed` when that sentence has an answer in bold.
    """

    claim: Claim
    sentence: str
    first_number: int
    position: int
    stressed: bool


@dataclass(slots=True)
class Account:
    """The standing claims by falling rank, and the reason to give if they hold no answer.

    `edges` are the first and the last sentence, where a long reply states its answer.
    `decided` keeps what a label question came to, with its `first_number`, by option order.
    """

    ranks: list[list[Placed]]
    corrected: bool
    otherwise: str
    has_letters: bool
    edges: tuple[str, ...]
    decided: dict[tuple[str, ...], tuple[Reading, int]] = field(default_factory=dict)


def account_of(masked: str, asked: Asked) -> Account:
    """`masked` is a reply with a SLOT for each number."""
    with_echo = without_markup(masked)
    text = without_option_list(with_echo, asked.labels)
    otherwise = "no_answer" if text == with_echo else "several_answers"
    standing: list[Placed] = []
    subject, first_number, position = "TARGET", 0, 0
    correcting = corrected = tells_a_sequence = False
    events: tuple[Claim | Turn, ...] = ()
    doubts = 0
    parts = sentences(with_reviews_settled(text, asked))
    for sentence in parts:
        stressed = False
        if STRESS in sentence:
            stressed, sentence = _stresses_an_answer(sentence, asked), sentence.replace(STRESS, "")
        events, subject, is_sequence = read_sentence(sentence, asked, subject)
        if standing and _is_of_a_stranger(standing[-1]) and sentence.startswith("Entity"):
            # Who turns to the target by name was speaking of another in "A bus turns".
            standing = [placed for placed in standing if not _is_of_a_stranger(placed)]
        for event in events:
            if isinstance(event, Claim):
                # "Actually" takes nothing back unless another answer follows it.
                if correcting and (not standing or _corrects(event, standing[-1], sentence)):
                    corrected, correcting, standing = corrected or bool(standing), False, []
                position += 1
                standing.append(Placed(event, sentence, first_number, position, stressed))
                tells_a_sequence |= is_sequence
            elif event is Turn.CORRECTION:
                correcting = True
            elif event is Turn.RETRACTION:
                corrected, standing = corrected or bool(standing), []
            else:
                otherwise = "refusal"
                doubts += event is Turn.DOUBT
                recent = standing[-_RECENT:]
                is_firm = any(_outlasts_doubt(each, sentence, doubts) for each in recent)
                if event is Turn.REFUSAL or (event is Turn.DOUBT and not is_firm):
                    standing = []
        first_number += sentence.count(SLOT)

    if all(placed.claim.is_a_rule for placed in standing):
        standing = []
    if otherwise == "refusal":
        standing = [placed for placed in standing if not placed.claim.loose]
    if doubts and all(placed.claim.denied and not placed.claim.party for placed in standing):
        standing = []
    if breaks_off(text) and text == with_echo:
        standing, otherwise = list(filter(_outlasts_a_cut, standing)), "cut_off"
    elif (
        standing
        and (not events or len(sentence) > _LONG_SENTENCE)
        and text.rstrip()[-1:].isalpha()
        and not any(each.claim.rank for each in standing)
    ):
        # The last sentence has no end, and hints before it were only on the way to an answer.
        standing, otherwise = [], "cut_off"
    has_letters = any(getattr(placed.claim.meaning, "letters", ()) for placed in standing)
    edges = (parts[0].replace(STRESS, ""), sentence) if len(parts) > 2 else ()
    ranks = _by_rank(standing, tells_a_sequence and not doubts)
    return Account(ranks, corrected, otherwise, has_letters, edges)


def _stresses_an_answer(sentence: str, asked: Asked) -> bool:
    in_bold = sentence.split(STRESS)[1::2]
    return any(read_sentence(words, asked, "TARGET").events for words in in_bold)


def _corrects(claim: Claim, earlier: Placed, sentence: str) -> bool:
    """A mere hint replaces only another hint, or a slip in its own sentence."""
    if claim.rank > Rank.WEAK or claim.named or earlier.claim.rank == Rank.WEAK:
        return True
    return earlier.claim.rank == Rank.PLAIN and earlier.sentence == sentence


def _names_the_pair(placed: Placed) -> bool:
    is_by_name = placed.claim.rank > Rank.WEAK or "ntity" in placed.sentence
    return is_by_name and not placed.claim.denied and placed.claim.party in ("TARGET", "REFERENCE")


def _is_of_a_stranger(placed: Placed) -> bool:
    return placed.claim.party == "SOMEONE" and placed.sentence.startswith(("A ", "An "))


def _outlasts_doubt(placed: Placed, doubt: str, doubts: int) -> bool:
    """An "I cannot tell" ends a hedged guess, an aside, and half an answer in its own sentence."""
    claim = placed.claim
    is_half = placed.sentence == doubt and not (claim.meaning.is_exact or claim.denied)
    is_on_topic = claim.named and claim.party != "SOMEONE" and doubts < 2
    is_to_the_point = claim.party == "TARGET" or is_on_topic
    is_aside = claim.rank == Rank.PLAIN and not is_to_the_point
    return claim.rank > Rank.WEAK and not is_half and not is_aside


def _outlasts_a_cut(placed: Placed) -> bool:
    claim = placed.claim
    if claim.rank > Rank.PLAIN and not claim.opens_prose:
        return True
    is_weighed = not claim.party and " whether" in placed.sentence
    return claim.rank > Rank.WEAK and claim.named and not is_weighed


def _by_rank(standing: list[Placed], tells_a_sequence: bool) -> list[list[Placed]]:
    if len(standing) < 2:
        return [standing] if standing else []
    last = next((each.sentence for each in reversed(standing) if each.claim.rank), "")
    standing = [each if each.sentence == last else _plain_if_prose(each) for each in standing]
    if any(map(_names_the_pair, standing)):
        standing = list(map(_weak_if_of_someone, standing))
    if tells_a_sequence:
        standing = _without_uneventful_phases(standing)
    standing.sort(key=lambda placed: -placed.claim.rank)
    return [list(rank) for _, rank in groupby(standing, lambda placed: placed.claim.rank)]


def _plain_if_prose(placed: Placed) -> Placed:
    """An "Answer:" before an explanation does not choose the first thing that it mentions."""
    claim = placed.claim
    if not claim.opens_prose:
        return placed
    return placed._replace(claim=claim._replace(rank=min(claim.rank, Rank.PLAIN)))


def _weak_if_of_someone(placed: Placed) -> Placed:
    """Beside words about the target by name, "the van" is likely to be another vehicle."""
    if placed.claim.party != "SOMEONE":
        return placed
    claim = placed.claim._replace(rank=Rank.WEAK, named=False, overrides=False)
    return placed._replace(claim=claim)


def _is_narrated(claim: Claim) -> bool:
    is_prose = claim.rank == Rank.PLAIN or (claim.rank > Rank.PLAIN and claim.opens_prose)
    return is_prose and not claim.denied


def _without_uneventful_phases(standing: list[Placed]) -> list[Placed]:
    """A vehicle that drives straight and then turns left has made a left turn."""
    labels = [
        claim.meaning.usual if _is_narrated(claim) and isinstance(claim.meaning, Labels) else None
        for claim, *_ in standing
    ]
    if UNEVENTFUL.issuperset(filter(None, labels)):
        return standing
    return [
        placed
        for placed, label in zip(standing, labels, strict=True)
        if label not in UNEVENTFUL or placed.claim.overrides
    ]
