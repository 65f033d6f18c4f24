"""How each label is put into words, as patterns over the known words of the vocabulary.

At each place in a sentence the first rule that fits is taken. In `labels`, `{side}` is the last
side that the words name and `{other}` its opposite. A rule without labels passes over words that
only look like an answer.
"""

from typing import NamedTuple

from tbbench.tasks import EGO_TURN, LANE_CHANGE, LANE_TO_EGO, ORIENTATION, OTHER_TURN, SPATIAL
from tbbench_eval.reading.mentions.meanings import Strength

HINTED, DESCRIBED, NAMED = Strength


class Rule(NamedTuple):
    """`labels` are those that the words leave open; a `*` marks what they mean by themselves."""

    pattern: str
    labels: str = ""
    strength: Strength = NAMED


# Up to five words within one phrase: cues and punctuation are not word characters.
GAP = r"(?:\w\S* ){0,5}?"
SIDE = "(?:LEFT|RIGHT)"
PARTY = "(?:TARGET|REFERENCE|EGO|OTHER|SOMEONE)"
WHOSE = rf"(?:ITS |{PARTY} POSS )?"
EITHER_SIDE = rf"(?:TO )?{WHOSE}{SIDE} (?:;OR|/) (?:TO )?{WHOSE}{SIDE}"
# A side that is all there is to the answer: "Left.", "Direction: right".
LONE_SIDE = rf"(?:(?<=^ )|(?<=[:.,)-] )|(?<=BE )|(?<=;SO )|(?<=;CORRECTION ))(?:TO )?{SIDE}(?= [.,!(;-] | ;BECAUSE| $)"

TURNS = "left_turn right_turn"
TURN_RULES = (
    Rule(
        rf"(?:{SIDE} |STRAIGHT (?:;OR |/ ))?TURN (?:{SIDE} )?(?:LANE|SIGNAL)|{SIDE} (?:LANE|SIGNAL)"
    ),
    Rule(
        r"STRAIGHT (?:AHEAD OF|LANE|SIGNAL)|(?:POSS|ITS|IN|OF|regarding) TURN(?= [,:.]| BE)|u TURN"
    ),
    Rule(
        rf"TURN ;NOT {EITHER_SIDE}|TURN (?::|BE) ;NOT(?= [.,]| $)|(?<=^ );NOT(?= \.? ?$)",
        "go_straight",
    ),
    Rule(rf"{EITHER_SIDE} TURN", TURNS, HINTED),
    Rule(rf"{SIDE} (?:[a-z]+ )?TURN", "{side}_turn"),
    Rule(rf"TURN (?:SLIGHT |TO |off |AWAY |: |BE |HEADING )*{WHOSE}{SIDE}(?! LANE)", "{side}_turn"),
    Rule(rf"TURN {GAP}(?:TO|ROAD IN) {WHOSE}{SIDE}(?! LANE)", "{side}_turn", DESCRIBED),
    Rule(
        rf"(?:MAKE|GO|LEAVE|HEADING) (?:SLIGHT |TO |off |CHANGE |MOVE )*{WHOSE}{SIDE}(?! LANE| SIDE| TURN| SIGNAL)",
        "{side}_turn",
        DESCRIBED,
    ),
    Rule(
        rf"(?:CHANGE|MAKE|GO) {GAP}(?:ROAD (?:IN|TO)|HEADING TO) {WHOSE}{SIDE}",
        "{side}_turn",
        DESCRIBED,
    ),
    Rule(rf"MOVE (?:SLIGHT |TO )*{WHOSE}{SIDE}(?! LANE| TURN)", "{side}_turn", HINTED),
    Rule(rf"(?:TURN {GAP})?ANTICLOCKWISE", "left_turn", HINTED),
    Rule(rf"(?:TURN {GAP})?CLOCKWISE", "right_turn", HINTED),
    Rule(r"STRAIGHT (?:[a-z]+ )?ROAD", "go_straight", HINTED),
    Rule(r"(?:GO |KEEP |MOVE |HEADING )*STRAIGHT(?: AHEAD)?", "go_straight"),
    Rule(
        rf"KEEP (?:IN |TO )?{WHOSE}(?:SAME |STEADY |FORWARD )*HEADING|(?:SAME|STEADY) HEADING(?! AS)",
        "go_straight",
        DESCRIBED,
    ),
    Rule(rf"HEADING (?:OF {PARTY} )?(?:KEEP |BE )+(?:SAME|STEADY)", "go_straight", DESCRIBED),
    Rule(r"HEADING (?:DO )?;NOT CHANGE", "go_straight", DESCRIBED),
    Rule(
        r"(?:GO|MOVE|KEEP) (?:IN )?(?:FORWARD|AHEAD)(?! OF)|FORWARD (?:MOVE|HEADING)",
        "go_straight",
        HINTED,
    ),
    Rule(
        rf"(?:GO|KEEP) (?:IN|THROUGH) {WHOSE}(?:SAME |STEADY )?(?:ROAD|HEADING|LANE)|KEEP ITS LANE",
        "go_straight",
        HINTED,
    ),
    Rule(rf"TURN|CHANGE (?:IN |OF )?{WHOSE}HEADING|HEADING CHANGE", TURNS, HINTED),
    Rule(LONE_SIDE, "{side}_turn"),
    Rule(
        rf"(?:(?<=^ )|(?<!BE )(?<!STILL )TO ){SIDE}(?! OF| LANE| SIDE| ROAD| PART| SIGNAL| ,)",
        "{side}_turn",
        HINTED,
    ),
)

CHANGES = "left_lane_change right_lane_change"
WHERE = "(?:(?:[,:]|IT|TARGET|BE|IN|GO|LANE|out|off|TO|REFERENCE POSS|ADJACENT) ){0,7}"
SHIFT = "(?:CHANGE|MOVE|TURN|CROSS|GO)"
LANE_CHANGE_RULES = (
    Rule(
        rf"(?:{SIDE} )?TURN (?:LANE|SIGNAL)|{SIDE} SIGNAL|(?:POSS|ITS|regarding) LANE CHANGE(?= [,:.]| BE)"
    ),
    Rule(r"CHANGE (?:IN |OF )?(?:ITS )?SIZE|STRAIGHT (?:AHEAD OF|(?:[a-z]+ )?ROAD)"),
    Rule(
        r";NOT (?:LANE )?CHANGE(?= [^\w]| $)|LANE CHANGE (?::|BE) ;NOT(?= [.,]| $)|(?<=^ );NOT(?= \.? ?$)",
        "no_change",
    ),
    Rule(rf"{EITHER_SIDE} (?:LANE )?CHANGE", CHANGES, HINTED),
    Rule(rf"{SIDE} (?:SIDE )?(?:LANE )?(?:CHANGE|MOVE)(?! TO)", "{side}_lane_change"),
    Rule(
        rf"(?:LANE CHANGE|CHANGE LANE|CHANGE) (?:TO |[,:(-] |BE |MOVE )*{WHOSE}{SIDE}",
        "{side}_lane_change",
    ),
    Rule(
        rf"(?:RETURN|{SHIFT} BACK) TO {WHOSE}(?:(?:STEADY|SAME) LANE|(?<=ITS )LANE|CENTER)",
        "no_change",
    ),
    Rule(
        rf"(?:LANE )?{SHIFT} {GAP}FROM {GAP}TO {GAP}{SIDE}|FROM {GAP}LANE TO {GAP}{SIDE}",
        "{side}_lane_change",
        DESCRIBED,
    ),
    Rule(
        rf"(?:LANE )?{SHIFT} {GAP}FROM {WHOSE}(?:ADJACENT |LANE (?:IN|TO) {WHOSE})?{SIDE}|LEAVE {SIDE} LANE|FROM {SIDE} LANE TO",
        "{other}_lane_change",
        DESCRIBED,
    ),
    Rule(
        rf"(?:MOVE|TURN) (?:SLIGHT |TO )*{WHOSE}{SIDE} (?:SIDE )?(?:IN|OF) {WHOSE}LANE",
        "no_change",
        HINTED,
    ),
    Rule(
        rf"(?:LANE )?{SHIFT} {GAP}(?:TO (?:ADJACENT |DISTANCE )?|(?:LANE|LINE) IN ){WHOSE}{SIDE}",
        "{side}_lane_change",
        DESCRIBED,
    ),
    Rule(
        rf"(?:CHANGE|MOVE|CROSS|MAKE) (?:OVER |IN |SLIGHT |ADJACENT |one |LANE |out |[a-z]+ )*{WHOSE}{SIDE}(?! TURN| LANE CHANGE)",
        "{side}_lane_change",
        DESCRIBED,
    ),
    Rule(rf"START {WHERE}{SIDE}", "{other}_lane_change no_change", HINTED),
    Rule(
        rf"(?:BE|GO) IN (?:LANE (?:IN|TO) )?REFERENCE POSS {SIDE}",
        "{other}_lane_change no_change",
        HINTED,
    ),
    Rule(rf"FINISH {WHERE}{SIDE}", "*{side}_lane_change no_change", HINTED),
    Rule(
        rf"(?:TURN|GO) (?:SLIGHT )?{SIDE}|one LANE (?:\w+ )?TO {WHOSE}{SIDE}",
        "{side}_lane_change",
        HINTED,
    ),
    Rule(
        rf"KEEP {GAP}(?:LANE(?! CHANGE)|LINE)|LANE (?:KEEP|FOLLOW)|FOLLOW {WHOSE}(?:STEADY )?LANE",
        "no_change",
        DESCRIBED,
    ),
    Rule(
        rf"LANE (?:VALUE )?(?:KEEP |BE |: )*(?:SAME|STEADY)|(?:SAME|STEADY|single) LANE(?! AS| TO)|(?:GO )?IN ITS LANE|CENTER (?:IN|BETWEEN) {GAP}(?:LANE|LINE)",
        "no_change",
        DESCRIBED,
    ),
    Rule(
        rf"STRAIGHT|COMPONENT VALUE (?:KEEP |BE )+(?:SAME|STEADY)|KEEP {WHOSE}(?:STEADY |COMPONENT |SAME )*(?:VALUE|HEADING)|STILL|(?<=^ )STEADY|(?:GO IN|IN \w+ LANE (?=THROUGHOUT))(?:(?: IN)? \w+ LANE|THROUGHOUT)",
        "no_change",
        HINTED,
    ),
    Rule(
        rf"LANE (?:CHANGE|MOVE|LEAVE)|(?:CHANGE|CROSS|LEAVE|MOVE (?:FROM|TO|BETWEEN)) {GAP}(?:LANE|LINE)|COMPONENT MOVE|MOVE (?:OVER|CROSS|PERPENDICULAR|COMPONENT)|CHANGE",
        CHANGES,
        HINTED,
    ),
    Rule(LONE_SIDE, "{side}_lane_change"),
)

OWN_SIDE = "front_lane front_left_lane front_right_lane"
LANE_RULES = (
    Rule(
        rf"(?:TURN|FACE) (?:TO )?{SIDE}|{SIDE} (?:TURN|SIGNAL|PART)|(?:FRONT|BACK) (?:PART|VIEW|OF (?!REFERENCE))"
    ),
    Rule(rf"(?:AWAY|DISTANCE) FROM (?:ONCOMING|OPPOSITE)|FROM {WHOSE}{SIDE}"),
    Rule(
        rf"(?:FRONT|FORWARD|AHEAD) {SIDE}(?: LANE)?|{SIDE} (?:FRONT|FORWARD)(?: LANE)?",
        "front_{side}_lane",
    ),
    Rule(r"(?:FRONT|FORWARD) LANE(?! (?:TO|IN) (?:\w+ ){0,2}(?:LEFT|RIGHT))", "front_lane"),
    Rule(
        r"(?:ONCOMING|OPPOSITE)(?: traffic| OTHER| HEADING)? LANE|LANE (?:\w+ ){1,3}ONCOMING(?: traffic)?",
        "oncoming_traffic_lane",
    ),
    Rule(
        r"ONCOMING(?: traffic)?|OPPOSITE(?: SIDE| HEADING| OTHER| GO)?|ANOTHER (?:HEADING|SIDE OF (?:ROAD|median|CENTER|double))|against (?:REFERENCE|OTHER|GO)",
        "oncoming_traffic_lane",
        DESCRIBED,
    ),
    Rule(
        r"(?:GO|MOVE|FACE|HEADING) (?:STRAIGHT )?(?:TO|IN) REFERENCE(?! POSS)|FACE REFERENCE",
        "oncoming_traffic_lane",
        DESCRIBED,
    ),
    Rule(
        r"PAST REFERENCE(?! POSS)",
        "*oncoming_traffic_lane front_left_lane front_right_lane",
        HINTED,
    ),
    Rule(
        rf"LANE (?:\w+ ){{0,2}}{SIDE} OF REFERENCE(?: POSS)?(?: LANE)?",
        "*front_{side}_lane {oncoming}",
        DESCRIBED,
    ),
    Rule(
        r"(?:OF|FROM|PAST|PARALLEL TO) REFERENCE (?:POSS )?LANE|PAST (?:ONCOMING|OPPOSITE)(?: traffic)? LANE|LANE (?=PAST)|KEEP (?:IN )?SAME LANE(?! AS)"
    ),
    Rule(
        r"SAME (?:GO |OTHER )?LANE|(?:SAME )?REFERENCE (?:POSS )?(?:STEADY |GO )?LANE|LANE (?:that )?REFERENCE BE|LANE OF REFERENCE|SAME ITS LANE",
        "front_lane",
    ),
    Rule(rf"{SIDE}(?: SIDE)?(?: LANE)?", "*front_{side}_lane {oncoming}", DESCRIBED),
    Rule(r"ADJACENT LANE", "front_left_lane front_right_lane oncoming_traffic_lane", DESCRIBED),
    Rule(r"SAME HEADING|SIMILAR|REFERENCE POSS HEADING", OWN_SIDE, DESCRIBED),
    Rule(
        r"(?:STRAIGHT )?AHEAD|FRONT|FOLLOW TARGET|LEAD",
        f"*{OWN_SIDE} oncoming_traffic_lane",
        DESCRIBED,
    ),
)

FRONTS, BACKS = "*front front_left front_right", "*back back_left back_right"
FORE, AFT = "(?:FRONT|FORWARD|AHEAD)", "(?:BACK|BEHIND)"
SPATIAL_RULES = (
    Rule(
        rf"(?:FACE|TURN|(?<!SLIGHT )HEADING) (?:BE |TO |SLIGHT |STRAIGHT )*(?:{SIDE}|{FORE}|BACK)(?! OF)(?: {SIDE})?|(?:GO|MOVE) (?:FORWARD|BACK)(?! OF)"
    ),
    Rule(
        rf"(?:{FORE} |BACK )?(?:{SIDE} )?(?:PART|FACE|SIGNAL)|(?:FRONT|BACK|FORWARD) (?:VIEW|HEADING BE|axis)|SEE {WHOSE}(?:FRONT|BACK)|(?:ITS|POSS) (?:FRONT|BACK) (?:BE|FACE)"
    ),
    Rule(rf"{FORE} (?:/ )?{SIDE}|{SIDE} {FORE}", "front_{side}"),
    Rule(rf"{AFT} (?:/ )?{SIDE}|{SIDE} {AFT}", "back_{side}"),
    Rule(r"(?:12|twelve) OCLOCK", "front"),
    Rule(r"(?:1|2|one|two) OCLOCK", "front_right"),
    Rule(r"(?:4|5|four|five) OCLOCK", "back_right"),
    Rule(r"(?:6|six) OCLOCK", "back"),
    Rule(r"(?:7|8|seven|eight) OCLOCK", "back_left"),
    Rule(r"(?:10|11|ten|eleven) OCLOCK", "front_left"),
    Rule(rf"(?:STRAIGHT )?{FORE}|LEAD", FRONTS, DESCRIBED),
    Rule(rf"{AFT}|FOLLOW(?= {PARTY}| IT)", BACKS, DESCRIBED),
    Rule(SIDE, "front_{side} back_{side}", DESCRIBED),
)


def _both(*pairs: str) -> str:
    """One party heads one way of a pair, and later in the sentence another heads the other."""
    heads = "(?:FACE|GO|HEADING) "
    ways = [pair.split() for pair in pairs]
    return "|".join(
        rf"{heads}(?:{one})(?= .*{PARTY} (?:BE )?{heads}(?:{other}) )"
        for one, other in [*ways, *map(reversed, ways)]
    )


DEGREES = r"(?:\.\d+)? (?:- )?DEGREE"
ORIENTATION_RULES = (
    Rule(
        r"(?:OPPOSITE|SAME|SIMILAR) (?:SIDE|TURN|FINISH|SIZE|colou?r|DISTANCE|IN SIZE|model|shape)|SAME (?:LANE|ROAD)|PARALLEL STILL"
    ),
    Rule(r"OPPOSITE (?:LANE|ROAD)|ONCOMING", "opposite", HINTED),
    Rule(r"OPPOSITE(?: HEADING)?", "opposite"),
    Rule(r"PERPENDICULAR|RIGHTANGLE", "perpendicular"),
    Rule(r"SIMILAR(?: HEADING)?|SAME (?:\w+ )?HEADING", "similar"),
    Rule(
        r"(?:FACE|GO|HEADING|MOVE) (?:STRAIGHT )?(?:TO |IN |AWAY FROM )?EACHOTHER|ANOTHER HEADING|against (?:REFERENCE|TARGET|EACHOTHER)",
        "opposite",
        DESCRIBED,
    ),
    Rule(
        r"(?:FACE|GO|HEADING|MOVE) (?:STRAIGHT |BACK )?(?:TO|IN) REFERENCE(?! POSS)|FACE REFERENCE",
        "opposite",
        HINTED,
    ),
    Rule(rf"(?:1[6-9]\d){DEGREES}|half TURN", "opposite", DESCRIBED),
    Rule(
        rf"(?:[89]\d|10\d|270|ninety){DEGREES}|CROSS {GAP}(?:HEADING|AHEAD|REFERENCE)",
        "perpendicular",
        DESCRIBED,
    ),
    Rule(
        rf"1?\d{DEGREES}|SAME|HEADING (?:\w+ ){{0,3}}FIT|FIT {GAP}HEADING|FOLLOW (?:REFERENCE|TARGET)|BOTH (?:BE )?(?:FACE|GO|HEADING) (?:AWAY(?! FROM EACH)|FORWARD|NORTH|EAST|SOUTH|WEST|{SIDE}|(?:TO )?EGO)",
        "similar",
        DESCRIBED,
    ),
    Rule(_both("NORTH SOUTH", "EAST WEST", "LEFT RIGHT", "AWAY TO"), "opposite", HINTED),
    Rule(
        _both("NORTH|SOUTH EAST|WEST", "LEFT|RIGHT AWAY|FORWARD|STRAIGHT"), "perpendicular", HINTED
    ),
    Rule(r"(?:FACE|GO|HEADING|MOVE) AWAY FROM REFERENCE", "similar", HINTED),
    Rule("PARALLEL", "*similar opposite", DESCRIBED),
    Rule("CROSS", "perpendicular", HINTED),
)

RULES = {
    SPATIAL.task: SPATIAL_RULES,
    ORIENTATION.task: ORIENTATION_RULES,
    LANE_TO_EGO.task: LANE_RULES,
    LANE_CHANGE.task: LANE_CHANGE_RULES,
    OTHER_TURN.task: TURN_RULES,
    EGO_TURN.task: TURN_RULES,
}

MANOEUVRES = frozenset((LANE_CHANGE.task, OTHER_TURN.task, EGO_TURN.task))
# What a vehicle does before and after a manoeuvre, and so no rival to one in a story of the clip.
UNEVENTFUL = frozenset(("go_straight", "no_change"))
