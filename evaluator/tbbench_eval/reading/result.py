"""What reading an answer gives."""

from typing import NamedTuple


class Reading(NamedTuple):
    """What an answer says: a label, a number in metres or degrees, or None when it is unread.

    `reason` is one of `REASONS`, and `evidence` the words that the reading rests on.
    """

    value: str | float | None
    reason: str
    evidence: str


# What each means is in docs/reading.md.
_READ = "stated option_letter conclusion correction implied tentative range_midpoint"
_UNREAD = "empty refusal no_answer several_answers cut_off range_too_wide out_of_range"
REASONS = (*_READ.split(), *_UNREAD.split())
