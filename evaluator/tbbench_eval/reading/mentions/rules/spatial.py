"""The six sectors around the reference."""

from tbbench_eval.reading.mentions.rules.notation import (
    GAP,
    PARTY,
    SIDE,
    WHOSE,
    described,
    ignored,
    named,
)

_FORE, _AFT = "(?:FRONT|FORWARD|AHEAD)", "(?:BACK|BEHIND)"

RULES = (
    # "Faces left", "drives forward", "its rear bumper", "we see its back".
    ignored(
        r"(?:FACE|TURN|HEADING(?<!SLIGHT HEADING)) (?:BE |TO |SLIGHT |STRAIGHT )*"
        rf"(?:{SIDE}|{_FORE}|BACK)(?! OF)(?: {SIDE})?",
        rf"BOTH {GAP}IN {SIDE} (?:LANE|SIDE OF ROAD)",
        rf"{SIDE} ;AND {SIDE}",
        r"(?:GO|MOVE) (?:FORWARD|BACK)(?! OF)",
        rf"(?:{_FORE} |BACK )?(?:{SIDE} )?(?:PART|FACE|SIGNAL)",
        r"(?:FRONT|BACK|FORWARD) (?:VIEW|HEADING BE|axis)",
        rf"SEE {WHOSE}(?:FRONT|BACK)|(?:ITS|POSS) (?:FRONT|BACK) (?:BE|FACE|[a-z]+s)",
    ),
    named("front_{side}", rf"{_FORE} (?:/ )?{SIDE}|{SIDE} {_FORE}"),
    named("back_{side}", rf"{_AFT} (?:/ )?{SIDE}|{SIDE} {_AFT}"),
    named("front", "(?:12|twelve) OCLOCK"),
    named("front_right", "(?:1|2|one|two) OCLOCK"),
    named("back_right", "(?:4|5|four|five) OCLOCK"),
    named("back", "(?:6|six) OCLOCK"),
    named("back_left", "(?:7|8|seven|eight) OCLOCK"),
    named("front_left", "(?:10|11|ten|eleven) OCLOCK"),
    # Halves of an answer, which add up: "behind it, and off to the left".
    described("*front front_left front_right", f"(?:STRAIGHT )?{_FORE}|LEAD"),
    described("*back back_left back_right", f"{_AFT}|FOLLOW(?= {PARTY}| IT)"),
    described("front_{side} back_{side}", SIDE),
)
