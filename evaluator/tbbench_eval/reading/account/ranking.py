"""Sorts the standing claims by rank, once each is weighed against the rest of the reply."""

from itertools import groupby

from tbbench_eval.reading.account.ledger import Placed
from tbbench_eval.reading.mentions.meanings import Labels
from tbbench_eval.reading.mentions.rules import UNEVENTFUL
from tbbench_eval.reading.stance.claims import Claim, Rank


def by_rank(standing: list[Placed], tells_a_sequence: bool) -> list[list[Placed]]:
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


def _names_the_pair(placed: Placed) -> bool:
    is_by_name = placed.claim.rank > Rank.WEAK or "ntity" in placed.sentence
    return is_by_name and not placed.claim.denied and placed.claim.party in ("TARGET", "REFERENCE")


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
