"""Stage 5: the claims of a whole reply that still stand at its end."""

from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from tbbench_eval.reading.cleaning import SLOT, breaks_off, sentences, without_markup, without_option_list
from tbbench_eval.reading.label_rules import UNEVENTFUL
from tbbench_eval.reading.mentions import Labels
from tbbench_eval.reading.question import Asked
from tbbench_eval.reading.stance import CORRECTION, NO_ANSWER, REFUSAL, RETRACTION, Claim, Rank, read_sentence


class Placed(NamedTuple):
    """A claim with its sentence, and the count of the numbers before that sentence."""

    claim: Claim
    sentence: str
    first_number: int
    position: int


class Account(NamedTuple):
    """The standing claims by falling rank, and the reason to give if they hold no answer."""

    ranks: tuple[tuple[Placed, ...], ...]
    corrected: bool
    otherwise: str


def account_of(masked: str, asked: Asked) -> Account:
    """`masked` is a reply with a SLOT for each number."""
    text = without_markup(masked)
    listless = without_option_list(text, asked.labels)
    otherwise = "no_answer" if listless is text or listless == text else "several_answers"
    standing: list[Placed] = []
    subject, first_number, position = "TARGET", 0, 0
    pending, corrected, tells_a_sequence = "", False, False
    for sentence in sentences(listless):
        events, subject, is_sequence = read_sentence(sentence, asked, subject)
        for event in events:
            if isinstance(event, Claim):
                # "Actually" takes nothing back unless another answer follows it.
                if pending and _replaces(event, standing):
                    corrected, standing, pending = corrected or bool(standing), [], ""
                position += 1
                standing.append(Placed(event, sentence, first_number, position))
                tells_a_sequence |= is_sequence
            elif event == CORRECTION:
                pending = event
            elif event in (RETRACTION, NO_ANSWER):
                corrected, standing = corrected or bool(standing), []
                otherwise = "refusal" if event == NO_ANSWER else otherwise
            elif event == REFUSAL:
                standing = standing if any(placed.claim.rank for placed in standing[-20:]) else []
                otherwise = "refusal"
        first_number += sentence.count(SLOT)
    if breaks_off(listless) and listless == text:
        standing = [placed for placed in standing if placed.claim.rank >= Rank.ALONE or (placed.claim.rank and placed.claim.named)]
        otherwise = "cut_off"
    elif position and not events and listless.rstrip()[-1:].isalpha():
        # The last sentence has no end, and what came before it was only on the way to an answer.
        if all(placed.claim.rank == Rank.WEAK for placed in standing):
            standing, otherwise = [], "cut_off"
    if any(placed.claim.party == "TARGET" for placed in standing):
        standing = list(map(_unless_of_someone, standing))
    if tells_a_sequence:
        standing = _without_uneventful_phases(standing)
    by_rank = sorted(standing, key=lambda placed: -placed.claim.rank)
    ranks = tuple(tuple(rank) for _, rank in groupby(by_rank, lambda placed: placed.claim.rank))
    return Account(ranks, corrected, otherwise)


remembered_account_of = lru_cache(maxsize=1 << 14)(account_of)


def _replaces(claim: Claim, standing: list[Placed]) -> bool:
    return claim.rank > Rank.WEAK or not standing or standing[-1].claim.rank == Rank.WEAK


def _unless_of_someone(placed: Placed) -> Placed:
    """Beside words about the target by name, "the van" is likely to be another vehicle."""
    if placed.claim.party != "SOMEONE":
        return placed
    return placed._replace(claim=placed.claim._replace(rank=Rank.WEAK, named=False, overrides=False))


def _without_uneventful_phases(standing: list[Placed]) -> list[Placed]:
    """ "It drives straight. Then it turns left." is one left turn."""
    plain = [placed for placed in standing if placed.claim.rank == Rank.PLAIN and not placed.claim.denied]
    usual = {placed.position: placed.claim.meaning.usual for placed in plain if isinstance(placed.claim.meaning, Labels)}
    if all(label in UNEVENTFUL or label is None for label in usual.values()):
        return standing
    return [placed for placed in standing if usual.get(placed.position) not in UNEVENTFUL or placed.claim.overrides]
