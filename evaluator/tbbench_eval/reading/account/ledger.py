"""Keeps the claims of a reply, and strikes out those that it corrects or casts doubt on."""

from dataclasses import dataclass, field
from typing import NamedTuple

from tbbench_eval.reading.stance.claims import Claim, Rank, Turn

# How many claims back a remark of doubt looks.
_RECENT = 20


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
class Ledger:
    """The claims that stand so far, while a reply is read sentence by sentence."""

    standing: list[Placed] = field(default_factory=list)
    correcting: bool = False
    corrected: bool = False
    has_a_caveat: bool = False
    doubts: int = 0
    position: int = 0

    def enter(self, event: Claim | Turn, sentence: str, first_number: int, stressed: bool) -> None:
        if isinstance(event, Claim):
            # "Actually" takes nothing back unless another answer follows it.
            if self.correcting and (
                not self.standing or _corrects(event, self.standing[-1], sentence)
            ):
                self._take_back()
                self.correcting = False
            self.position += 1
            self.standing.append(Placed(event, sentence, first_number, self.position, stressed))
        elif event is Turn.CORRECTION:
            self.correcting = True
        elif event is Turn.RETRACTION:
            self._take_back()
        else:
            self.has_a_caveat = True
            self.doubts += event is Turn.DOUBT
            recent = self.standing[-_RECENT:]
            is_firm = any(_outlasts_doubt(each, sentence, self.doubts) for each in recent)
            if event is Turn.REFUSAL or (event is Turn.DOUBT and not is_firm):
                self.standing = []

    def credible(self) -> list[Placed]:
        """Rules answer nothing by themselves, and beside a doubt nor do asides and denials."""
        claims = self.standing
        if self.doubts:
            claims = [each for each in claims if each.claim.overrides or not each.claim.loose]
        only_denies = self.doubts and all(
            each.claim.denied and not each.claim.party for each in claims
        )
        return [] if only_denies or all(each.claim.is_a_rule for each in claims) else claims

    def _take_back(self) -> None:
        self.corrected |= bool(self.standing)
        self.standing = []


def _corrects(claim: Claim, earlier: Placed, sentence: str) -> bool:
    """A mere hint replaces only another hint, or a slip in its own sentence."""
    if claim.rank > Rank.WEAK or claim.named or earlier.claim.rank == Rank.WEAK:
        return True
    return earlier.claim.rank == Rank.PLAIN and earlier.sentence == sentence


def _outlasts_doubt(placed: Placed, doubt: str, doubts: int) -> bool:
    """An "I cannot tell" ends a hedged guess, an aside, and half an answer in its own sentence."""
    claim = placed.claim
    is_half = placed.sentence == doubt and not (claim.meaning.is_exact or claim.denied)
    is_between_doubts = doubts > 1 and placed.sentence == doubt
    is_on_topic = claim.named and claim.party != "SOMEONE" and not is_between_doubts
    is_to_the_point = claim.party == "TARGET" or is_on_topic
    is_aside = claim.rank == Rank.PLAIN and not is_to_the_point
    return claim.rank > Rank.WEAK and not is_half and not is_aside
