"""Similar, opposite and perpendicular headings."""

from tbbench_eval.reading.mentions.rules.notation import (
    GAP,
    HEADS,
    SIDE,
    described,
    hinted,
    ignored,
    named,
)

_DEGREES = r"(?:\.\d+)? (?:- )?DEGREE"


def _two_ways(*pairs: tuple[str, str]) -> str:
    """One party heads one way of a pair, and later in the sentence another heads the other."""
    ways = "|".join(
        rf"(?:{one})(?= .*(?:TARGET|REFERENCE|ANOTHER) (?:\w+ ){{0,2}}(?:{other}) )"
        for pair in pairs
        for one, other in (pair, pair[::-1])
    )
    return f"(?:{HEADS}|BE(?= NORTH| EAST| SOUTH| WEST)) (?:{ways})"


RULES = (
    # "On the opposite side", "similar in size", "in the same lane".
    ignored(
        r"(?:OPPOSITE|SAME|SIMILAR) "
        r"(?:SIDE|ROAD|TURN|FINISH|(?:IN )?(?:SIZE|colou?r)|DISTANCE|model|shape|images?|OTHER)",
        r"SIMILAR IN (?!ITS|HEADING|terms|that)\w+|SAME (?:LANE|[a-z]+(?! HEADING))|PARALLEL STILL",
    ),
    hinted("opposite", "OPPOSITE LANE|ONCOMING|APPROACH (?:REFERENCE|EACHOTHER)"),
    named("opposite", "OPPOSITE(?: HEADING)?"),
    named("perpendicular", "PERPENDICULAR|RIGHTANGLE"),
    named("similar", r"SIMILAR(?: HEADING)?|SAME (?:\w+ )?HEADING"),
    # "Face each other", "the other way", "turned by 180 degrees".
    described(
        "opposite",
        rf"{HEADS} (?:STRAIGHT )?(?:TO |IN |AWAY FROM )?EACHOTHER",
        r"ANOTHER HEADING|against (?:REFERENCE|TARGET|EACHOTHER)",
        rf"1[6-9]\d{_DEGREES}|half TURN",
    ),
    hinted("opposite", rf"(?:{HEADS} (?:STRAIGHT |BACK )?(?:TO|IN)|FACE) REFERENCE(?! POSS)"),
    described(
        "perpendicular",
        rf"(?:[89]\d|10\d|270|ninety){_DEGREES}",
        rf"CROSS {GAP}(?:HEADING|AHEAD|REFERENCE)",
    ),
    # "Their headings match", "both face north".
    described(
        "similar",
        rf"1?\d{_DEGREES}|SAME|FOLLOW (?:REFERENCE|TARGET)",
        rf"{HEADS} (?:HEADING|;WHILE|wherever) (?:that )?REFERENCE (?:DO|BE|{HEADS})",
        rf"HEADING (?:\w+ ){{0,3}}FIT|FIT {GAP}HEADING",
        rf"BOTH (?:BE )?{HEADS} "
        rf"(?:AWAY(?! FROM EACH)|FORWARD|NORTH|EAST|SOUTH|WEST|{SIDE}|(?:TO )?EGO)",
    ),
    hinted(
        "opposite",
        _two_ways(("NORTH", "SOUTH"), ("EAST", "WEST"), ("LEFT", "RIGHT"), ("AWAY", "TO|EGO")),
    ),
    hinted(
        "perpendicular", _two_ways(("NORTH|SOUTH", "EAST|WEST"), (SIDE, "AWAY|FORWARD|STRAIGHT"))
    ),
    hinted("similar", f"{HEADS} AWAY FROM REFERENCE", "IN REFERENCE POSS HEADING"),
    described("*similar opposite", "PARALLEL"),
    hinted("perpendicular", "CROSS"),
)
