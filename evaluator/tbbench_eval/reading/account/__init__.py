"""Stage 5: the claims of a whole reply that still stand at its end."""

from dataclasses import dataclass, field

from tbbench_eval.reading.account.ledger import Ledger, Placed
from tbbench_eval.reading.account.ranking import by_rank
from tbbench_eval.reading.account.reviews import with_reviews_settled
from tbbench_eval.reading.cleaning import (
    STRESS,
    breaks_off,
    sentences,
    without_markup,
    without_option_list,
)
from tbbench_eval.reading.digits import SLOT
from tbbench_eval.reading.question import Asked
from tbbench_eval.reading.result import Reading
from tbbench_eval.reading.stance import read_sentence
from tbbench_eval.reading.stance.claims import Claim, Rank, Turn

_LONG_SENTENCE = 70


@dataclass(slots=True)
class Account:
    """The standing claims by falling rank, and the reason to give if they hold no answer.

    `edges` are the first and the last sentence, where a long reply states its answer.
    The last two fields spare `decision` its work when a reply recurs. `decided` keeps what a label
    question came to, with its `first_number`, by option order; `plain_number` keeps the place,
    reason, sentence and `first_number` of a number that is the answer as it is written.
    """

    ranks: list[list[Placed]]
    corrected: bool
    otherwise: str
    has_letters: bool
    edges: tuple[str, ...]
    decided: dict[tuple[str, ...], tuple[Reading, int]] = field(default_factory=dict)
    plain_number: tuple[int, str, str, int] | None = None


def account_of(masked: str, asked: Asked) -> Account:
    """`masked` is a reply with a SLOT for each number."""
    with_echo = without_markup(masked)
    text = without_option_list(with_echo, asked.labels)
    parts = sentences(with_reviews_settled(text, asked))
    ledger = Ledger()
    subject, first_number, tells_a_sequence = "TARGET", 0, False
    events: tuple[Claim | Turn, ...] = ()
    for part in parts:
        stressed = STRESS in part
        sentence = part.replace(STRESS, "") if stressed else part
        events, subject, is_sequence = read_sentence(sentence, asked, subject)
        standing = ledger.standing
        if standing and _is_of_a_stranger(standing[-1]) and sentence.startswith("Entity"):
            # Who turns to the target by name was speaking of another in "A bus turns".
            ledger.standing = [placed for placed in standing if not _is_of_a_stranger(placed)]
        if events:
            tells_a_sequence |= is_sequence
            stressed = stressed and _stresses_an_answer(part, asked)
            for event in events:
                ledger.enter(event, sentence, first_number, stressed)
        first_number += sentence.count(SLOT)

    standing = ledger.credible()
    otherwise = "no_answer" if text == with_echo else "several_answers"
    if ledger.has_a_caveat:
        otherwise = "refusal"
    if text == with_echo and breaks_off(text):
        standing, otherwise = list(filter(_outlasts_a_cut, standing)), "cut_off"
    elif (
        (standing or (len(parts) > 1 and otherwise == "no_answer"))
        and (not events or len(sentence) > _LONG_SENTENCE)
        and text.rstrip()[-1:].isalpha()
        and not any(each.claim.rank for each in standing)
    ):
        # The last sentence has no end, and hints before it were only on the way to an answer.
        standing, otherwise = [], "cut_off"
    ranks = by_rank(standing, tells_a_sequence and not ledger.doubts)
    has_letters = any(getattr(placed.claim.meaning, "letters", ()) for placed in standing)
    edges = (parts[0].replace(STRESS, ""), sentence) if len(parts) > 2 else ()
    return Account(ranks, ledger.corrected, otherwise, has_letters, edges)


def _stresses_an_answer(sentence: str, asked: Asked) -> bool:
    in_bold = sentence.split(STRESS)[1::2]
    return any(read_sentence(words, asked, "TARGET").events for words in in_bold)


def _is_of_a_stranger(placed: Placed) -> bool:
    return placed.claim.party == "SOMEONE" and placed.sentence.startswith(("A ", "An "))


def _outlasts_a_cut(placed: Placed) -> bool:
    claim = placed.claim
    if claim.rank > Rank.PLAIN and not claim.opens_prose:
        return True
    is_weighed = not claim.party and " whether" in placed.sentence
    return claim.rank > Rank.WEAK and claim.named and not is_weighed
