"""The lane of another vehicle. The reference is our car."""

from tbbench_eval.reading.mentions.rules.notation import (
    HEADS,
    SIDE,
    WHOSE,
    described,
    hinted,
    ignored,
    named,
)

_OUR_DIRECTION = "front_lane front_left_lane front_right_lane"
_ON_A_SIDE = "*front_{side}_lane {oncoming}"

RULES = (
    # "Turns left", "its front bumper", "away from oncoming traffic", "from the left".
    ignored(
        rf"(?:TURN|FACE) (?:TO )?{SIDE}|{SIDE} (?:TURN|SIGNAL)",
        r"(?:FRONT|BACK) (?:PART|VIEW|OF(?! REFERENCE))",
        rf"(?:AWAY|DISTANCE) FROM (?:ONCOMING|OPPOSITE)|FROM {WHOSE}(?:FRONT )?{SIDE}",
        rf"(?:ROAD|SCENERY) AHEAD|(?:SOMEONE|OTHER|STILL) LANE(?: (?:IN|TO) {WHOSE}{SIDE})?",
        rf"AS (?:\w+ ){{1,2}}IN ITS {SIDE}|(?:FRONT |BACK )?{SIDE} PART|ONCOMING PART(?= [a-z;])",
        rf"KEEP (?:TO )?{SIDE} SIDE OF",
    ),
    named(
        "front_{side}_lane",
        rf"(?:(?:FRONT|FORWARD|AHEAD) {SIDE}|{SIDE} (?:FRONT|FORWARD))(?: LANE)?",
    ),
    named("front_lane", rf"(?:FRONT|FORWARD) LANE(?! (?:TO|IN) {WHOSE}{SIDE})"),
    named(
        "oncoming_traffic_lane",
        r"(?:ONCOMING|OPPOSITE)(?: traffic| OTHER| HEADING)? LANE",
        r"LANE (?!PAST)(?:\w+ ){1,3}ONCOMING(?: traffic)?",
    ),
    # "On the other side of the road", "coming toward us".
    described(
        "oncoming_traffic_lane",
        r"ONCOMING(?: traffic)?|OPPOSITE(?: SIDE| HEADING| OTHER| GO)?",
        r"(?:ANOTHER|DISTANCE) (?:HEADING|SIDE OF (?:ROAD|median|CENTER|double))",
        r"against (?:REFERENCE|OTHER|GO)|OTHER TO REFERENCE(?! POSS)",
        rf"(?:{HEADS} (?:STRAIGHT )?(?:TO|IN|FOR)|FACE) REFERENCE(?! POSS| LANE)",
    ),
    hinted("oncoming_traffic_lane", r"APPROACH REFERENCE(?! POSS)"),
    described(_ON_A_SIDE, rf"LANE (?:\w+ ){{0,2}}{SIDE} OF REFERENCE(?: POSS)?(?: LANE)?"),
    # "Next to our lane", "stays in the same lane", "our lane is to the left".
    ignored(
        r"(?:OF|FROM|PAST|LEAVE|PARALLEL TO) REFERENCE (?:POSS )?LANE",
        r"PAST (?:ONCOMING|OPPOSITE)(?: traffic)?(?: LANE)?",
        r"KEEP (?:IN )?SAME LANE(?! AS)",
        rf"REFERENCE POSS LANE(?= BE (?:TO )?{SIDE})",
    ),
    named(
        "front_lane",
        r"SAME (?:GO |OTHER |ITS )?LANE|(?:SAME )?REFERENCE (?:POSS )?(?:STEADY |GO )?LANE",
        r"LANE (?:(?:that )?REFERENCE BE|OF REFERENCE)",
        r"REFERENCE BE (?:FOLLOW|(?:KEEP |GO )?BEHIND)(?= \W| $)",
        rf"{SIDE} LANE (?:, )?(?:;AND ;SO BE|AS BE|AS|like) REFERENCE(?= \W| $)",
        rf"(?:BOTH|REFERENCE ;AND TARGET|TARGET ;AND REFERENCE) "
        rf"(?:BE |GO )*IN (?:{SIDE}|CENTER) LANE",
    ),
    described(_ON_A_SIDE, rf"{SIDE}(?: SIDE)?(?: LANE)?"),
    described(
        "front_left_lane front_right_lane oncoming_traffic_lane",
        "(?:ADJACENT|ANOTHER) (?:LANE|one)",
    ),
    ignored(r"AHEAD IN LANE NUM\d+"),
    described(_OUR_DIRECTION, "SAME HEADING|SIMILAR|REFERENCE POSS HEADING"),
    described(
        f"*{_OUR_DIRECTION} oncoming_traffic_lane",
        "(?:STRAIGHT )?AHEAD|FRONT|FOLLOW (?:TARGET|IT)|LEAD",
    ),
)
