"""Stage 6: one answer from the standing claims, given the row's option order and the numbers."""

import math
import re
from collections.abc import Iterator, Sequence
from typing import cast

from tbbench.tasks import ANGLE_TOLERANCE_DEGREES, DISTANCE_TOLERANCE, EGO_TRAVERSE, STANDING_METERS
from tbbench_eval.reading.account import Account, Placed
from tbbench_eval.reading.cleaning import SLOT
from tbbench_eval.reading.mentions import Labels, Quantity, Term
from tbbench_eval.reading.question import Asked
from tbbench_eval.reading.result import Reading
from tbbench_eval.reading.stance import Rank

# Two numbers this close are one answer, rounded or converted: "50 feet (15 meters)".
_ROUNDING = 0.05
_CONVERSION = 0.12
_EVIDENCE_CHARS = 300
_THOUSANDS = re.compile(r"[1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?")


def decide_label(account: Account, asked: Asked, order: Sequence[str], numbers: Sequence[str]) -> Reading:
    possible = frozenset(asked.labels)
    for number, rank in enumerate(account.ranks):
        for attempt, claims in enumerate(_narrowings(rank, account.ranks[number + 1 :])):
            left = possible
            for placed in claims:
                meaning = cast(Labels, placed.claim.meaning)
                named = meaning.possible.union([order[letter] for letter in meaning.letters]) if meaning.letters else meaning.possible
                left = left - named if placed.claim.denied else left & named
            if left:
                break
        else:
            return Reading(None, "several_answers", _evidence(rank[-1], numbers))
        possible = left
        if label := next(iter(left)) if len(left) == 1 else _usual(claims, left):
            basis = next((placed for placed in reversed(claims) if not placed.claim.denied), claims[-1])
            if basis.claim.denied:
                reason = "implied"
            elif cast(Labels, basis.claim.meaning).letters:
                reason = "option_letter"
            else:
                reason = _reason(account, basis, attempt)
            return Reading(label, reason, _evidence(basis, numbers))
    if not account.ranks:
        return Reading(None, account.otherwise, "")
    last = account.ranks[0][-1]
    is_list = len(possible) < len(asked.labels) and last.claim.named and not last.claim.denied or len(possible) == len(asked.labels)
    return Reading(None, "several_answers" if is_list else account.otherwise, _evidence(last, numbers))


def _usual(claims: Sequence[Placed], left: frozenset[str]) -> str | None:
    """What the most telling claim means by itself, if the others leave that open."""
    meanings = [cast(Labels, placed.claim.meaning) for placed in claims if not placed.claim.denied]
    open_ones = [meaning for meaning in meanings if meaning.usual in left]
    return min(open_ones, key=lambda meaning: len(meaning.possible)).usual if open_ones else None


def _narrowings(rank: Sequence[Placed], lower: Sequence[Sequence[Placed]]) -> Iterator[Sequence[Placed]]:
    """The claims of one rank, and then ever fewer of them, to be tried until they agree."""
    yield rank
    start = _last_override(rank)
    if start:
        yield rank[start:]
    if named := [placed for placed in rank[start or 0 :] if placed.claim.named]:
        yield named
    if rank[0].claim.rank <= Rank.PLAIN and (of_target := [placed for placed in named or rank[start or 0 :] if placed.claim.party == "TARGET"]):
        yield of_target
    # Options that head a paragraph each: the one that is not ruled out, or the conclusion.
    if rank[0].claim.rank == Rank.ALONE and lower and lower[0][0].claim.rank == Rank.PLAIN:
        start = _last_override(lower[0])
        if start is not None and lower[0][start].position > rank[-1].position:
            yield lower[0][start:]
        elif denials := [placed for placed in lower[0] if placed.claim.denied]:
            yield denials


def _last_override(rank: Sequence[Placed]) -> int | None:
    places = range(len(rank) - 1, -1, -1)
    return next((at for at in places if rank[at].claim.overrides and not rank[at].claim.denied), None)


def decide_number(account: Account, asked: Asked, numbers: Sequence[str]) -> Reading:
    if not account.ranks:
        return Reading(None, account.otherwise, "")
    for attempt, claims in enumerate(_narrowings(account.ranks[0], account.ranks[1:])):
        basis = claims[0] if len(claims) == 1 else _agreed(claims, numbers)
        if basis:
            value, reason = _value(basis, asked, numbers)
            return Reading(value, reason or _reason(account, basis, attempt), _evidence(basis, numbers))
    return Reading(None, "several_answers", _evidence(account.ranks[0][-1], numbers))


def _agreed(claims: Sequence[Placed], numbers: Sequence[str]) -> Placed | None:
    """The claim that the others only repeat, round, convert or put a range around."""

    def preference(placed: Placed) -> tuple[bool, bool, int]:
        quantity = cast(Quantity, placed.claim.meaning)
        return not quantity.high, not quantity.converted, placed.position * placed.claim.overrides

    best = max(claims, key=preference)
    middle = sum(_ends(best, numbers)) / 2
    for placed in claims:
        low, high = _ends(placed, numbers)
        slack = abs(middle) * (_CONVERSION if cast(Quantity, placed.claim.meaning).converted else _ROUNDING)
        if not low - slack <= middle <= high + slack:
            return None
    return best


def _value(placed: Placed, asked: Asked, numbers: Sequence[str]) -> tuple[float | None, str]:
    quantity = cast(Quantity, placed.claim.meaning)
    low, high = _ends(placed, numbers)
    value, reason = (low + high) / 2, ""
    if asked.unit == "degrees":
        if not abs(value) <= 360:
            return None, "out_of_range"
        value = min(abs(value), 360 - abs(value))
        widest = ANGLE_TOLERANCE_DEGREES
    elif 0 <= value < math.inf:
        widest = value * DISTANCE_TOLERANCE
        if asked.task == EGO_TRAVERSE.task and high <= STANDING_METERS * (1 + DISTANCE_TOLERANCE):
            widest = math.inf
    else:
        return None, "out_of_range"
    if quantity.is_bound or (high - low) / 2 > widest * (1 + 1e-9):
        return None, "range_too_wide"
    if quantity.high:
        reason = "range_midpoint"
    return round(value, 9) if quantity.high or quantity.converted or value != low else value, reason


def _ends(placed: Placed, numbers: Sequence[str]) -> tuple[float, float]:
    quantity = cast(Quantity, placed.claim.meaning)
    low = _sum(quantity.low, placed.first_number, numbers)
    if not quantity.high:
        return low, low
    high = _sum(quantity.high, placed.first_number, numbers)
    return min(low, high), max(low, high)


def _sum(terms: tuple[Term, ...], first: int, numbers: Sequence[str]) -> float:
    total = 0.0
    for factor, number, divisor in terms:
        if isinstance(number, int):
            number = _parsed(numbers[first + number])
        if isinstance(divisor, int):
            divisor = _parsed(numbers[first + divisor])
        total += factor * number / divisor if divisor else math.nan
    return total


def _parsed(digits: str) -> float:
    if "," in digits:
        digits = digits.replace(",", "" if _THOUSANDS.fullmatch(digits) else ".")
    try:
        return float(digits)
    except ValueError:
        return math.nan


def _reason(account: Account, basis: Placed, attempt: int) -> str:
    if account.corrected:
        return "correction"
    return "conclusion" if attempt or basis.claim.rank >= Rank.ANSWER or basis.claim.overrides else "stated"


def _evidence(placed: Placed, numbers: Sequence[str]) -> str:
    sentence = placed.sentence
    if SLOT in sentence:
        own = numbers[placed.first_number : placed.first_number + sentence.count(SLOT)]
        sentence = sentence.replace("%", "%%").replace(SLOT, "%s") % tuple(own)
    return sentence.strip()[-_EVIDENCE_CHARS:]
