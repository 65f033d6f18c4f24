"""Turning left, turning right and going straight."""

from itertools import pairwise

from tbbench_eval.reading.mentions.rules.notation import (
    EITHER_SIDE,
    GAP,
    LONE_NO,
    LONE_SIDE,
    SIDE,
    WHOSE,
    described,
    hinted,
    ignored,
    named,
)

_COMPASS = ("NORTH", "EAST", "SOUTH", "WEST", "NORTH")
_ANY_TURN = "left_turn right_turn"

RULES = (
    # "A left-turn lane", "straight ahead of us", "its turning manoeuvre:".
    ignored(
        rf"(?:{SIDE} |STRAIGHT (?:;OR |/ ))?TURN (?:{SIDE} )?(?:LANE|SIGNAL)",
        rf"{SIDE} (?:LANE|SIGNAL)",
        r"STRAIGHT (?:AHEAD OF|LANE|SIGNAL)|(?:GO )?STRAIGHT TO(?= \w+ TURN)",
        r"(?:POSS|ITS|IN|OF|regarding) TURN(?= [,:.]| BE)|u TURN|PAST TURN(?= \W| off)",
        rf"(?:GO |MOVE )?(?:FROM )?{SIDE} TO {SIDE}|IN {SIDE} ;AND {SIDE}",
    ),
    # "Turns neither left nor right", "Steering: none".
    named(
        "go_straight",
        rf"TURN ;NOT {EITHER_SIDE}",
        r"TURN (?::|BE) ;NOT(?= [.,]| $)",
        rf";NOT {EITHER_SIDE}(?= BE MAKE| \W)",
        LONE_NO,
    ),
    hinted(_ANY_TURN, rf"{EITHER_SIDE} TURN"),
    named(
        "{side}_turn",
        rf"{SIDE} (?:[a-z]+ )?TURN",
        rf"TURN (?:SLIGHT |TO |off |AWAY |: |BE |HEADING |PART )*{WHOSE}{SIDE}(?! LANE)",
    ),
    # "Swings its nose to the left", "hangs a left", "takes the road on the left".
    described(
        "{side}_turn",
        rf"BE TARGET POSS {SIDE}",
        rf"TURN (?:{GAP}(?:TO|ROAD IN)|IN|FOR) {WHOSE}{SIDE}(?! LANE)",
        rf"(?:MAKE|GO|LEAVE|HEADING) (?:SLIGHT |TO |off |CHANGE |MOVE |ADJACENT |START )*"
        rf"{WHOSE}{SIDE}(?! LANE| SIDE| TURN| SIGNAL)",
        rf"(?:CHANGE|MAKE|GO|MOVE TO) {GAP}(?:ROAD (?:IN|TO)|HEADING TO) "
        rf"(?:ITS |TARGET POSS )?{SIDE}",
    ),
    hinted("{side}_turn", rf"MOVE (?:SLIGHT |TO )*{WHOSE}{SIDE}(?! LANE| TURN)"),
    hinted("left_turn", rf"(?:TURN {GAP})?ANTICLOCKWISE"),
    hinted("right_turn", rf"(?:TURN {GAP})?CLOCKWISE"),
    hinted("go_straight", r"STRAIGHT (?:[a-z]+ )?ROAD"),
    # "Straight into the sun" may be how a turn ends.
    hinted("go_straight", r"(?<=, )\w+ STRAIGHT(?= TO| CROSS)"),
    named("go_straight", r"(?:GO |KEEP |MOVE |HEADING |FORWARD )*STRAIGHT(?: AHEAD)?"),
    # "Holds its course", "the heading does not change".
    described(
        "go_straight",
        rf"KEEP (?:IN |TO )?{WHOSE}(?:SAME |STEADY |FORWARD )*HEADING",
        r"(?:SAME|STEADY) HEADING(?! AS)",
        r"HEADING (?:OF \w+ )?(?:(?:KEEP |BE |: )*(?:SAME|STEADY)|(?:DO )?;NOT CHANGE)",
    ),
    # "Moves forward", "continues down the road".
    hinted(
        "go_straight",
        r"(?:GO|MOVE|KEEP) (?:IN )?(?:FORWARD|AHEAD)(?! OF)|FORWARD (?:MOVE|HEADING)",
        rf"(?:GO|KEEP) (?:IN|THROUGH) {WHOSE}(?:SAME |STEADY )?(?:ROAD|HEADING|LANE)",
        r"KEEP ITS (?:LANE|LINE)|GO IN AHEAD|PART KEEP CENTER",
    ),
    hinted(_ANY_TURN, rf"TURN|CHANGE (?:IN |OF )?{WHOSE}HEADING|HEADING CHANGE"),
    named("{side}_turn", LONE_SIDE),
    # "Enters northbound and leaves eastbound".
    hinted("left_turn", "|".join(f"{one}(?= .* {other} )" for other, one in pairwise(_COMPASS))),
    hinted("right_turn", "|".join(f"{one}(?= .* {other} )" for one, other in pairwise(_COMPASS))),
    # Any other side that is not a place: "an unprotected left", "to the left".
    hinted(
        "{side}_turn",
        rf"(?:(?<=^ )|(?<=[a-z] )|DO |AWAY |TARGET POSS |TO (?<!BE TO )(?<!STILL TO )){SIDE}"
        r"(?! OF| LANE| SIDE| ROAD| PART| SIGNAL| TURN| , TARGET)",
    ),
)
