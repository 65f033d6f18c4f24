"""Known words whose sense depends on their neighbours."""

import re

from tbbench_eval.reading.cleaning import compiled
from tbbench_eval.reading.question import Asked

_CLAUSE_START = "(?:^|(?<=[,;.:])|(?<=;AND)|(?<=;WHILE))"
_PARTY = "(?:TARGET|REFERENCE|EGO|OTHER)"
_PLACE = "(?:LEFT|RIGHT|CENTER)"
_PARTY_NEXT = "(?= (?:THE )?(?:TARGET|REFERENCE|EGO))"
_EVIDENCE = "(?:TARGET|THE CAR|IMAGE|frames|clip|footage|videos|check|KNOW)"
_UNKNOWN_SUBJECT = r"(?:COLOR )?(?:[a-z]+ ){1,2}(?=(?:BE|DO|GO|MOVE|STILL|KEEP|PAST) |[a-z]+s )"


def _not_after(word: str, others: str) -> str:
    """Goes after `word` in a pattern, and fails where one of the `others` comes before it."""
    return "".join(f"(?<! {other} {word})" for other in others.split())


# Each table holds patterns and their replacements by the word that calls for them, in order.
_Idioms = dict[str, tuple[tuple[str, str], ...]]

_DIRECTIONS: _Idioms = {
    # "Right behind", "the right answer", "has left the lane": no sides.
    "RIGHT": (
        (
            r" RIGHT(?= (?:AHEAD|BEHIND|BACK OF|PAST|(?:IN )?THROUGH|BEFORE|AFTER"
            r"|IN (?:THE CENTER|(?:THE|ITS|\w+ POSS) BACK)))"
            + _not_after("RIGHT", "TO IN A THE ITS POSS FRONT BACK MOVE TURN CHANGE ;AND"),
            "",
        ),
        (r"^ RIGHT ,(?= ;SO| let| TARGET)| RIGHT(?= ;ANSWER)", ""),
        (r"BE (?:(?<=OPTION_. BE )RIGHT|THE RIGHT one)", "BE BEST"),
    ),
    "LEFT": (
        (
            r"LEFT(?<=DO LEFT)|LEFT(?= THE | ITS )" + _not_after("LEFT", "THE ITS TURN MOVE POSS"),
            "LEAVE",
        ),
    ),
    # Of place before a party, and of time otherwise.
    "FOLLOWED": ((f"FOLLOWED{_PARTY_NEXT}", "LEAD"), ("FOLLOWED", ";THEN")),
    "BEFORE": ((rf"(BE|GO) BEFORE{_PARTY_NEXT}", r"\1 AHEAD OF"), ("BEFORE", ";THEN")),
    "AFTER": ((rf"(BE|GO) AFTER{_PARTY_NEXT}", r"\1 BEHIND"), ("AFTER", ";THEN")),
    # "Opposite the bakery", "follows in its tracks", "is leading us", "left lane → right lane".
    "OPPOSITE": ((r"OPPOSITE(?= (?:THE|A) (?:[a-z]|SCENERY))", "PAST"),),
    "FOLLOW": ((r"FOLLOW IN (?:ITS|\w+ POSS) (?:PART )?(?:tracks|BACK|HEADING)", "FOLLOW IT"),),
    "ANOTHER": ((f"(BE|one) ANOTHER{_PARTY_NEXT}", r"\1 LEAD"),),
    "ARROW": (
        (rf"({_PLACE}(?: LANE)?) ARROW(?= \w+ LANE| {_PLACE})", r"MOVE FROM \1 TO"),
        ("ARROW", ";SO"),
    ),
}

_DENIALS: _Idioms = {
    # "Cannot tell" and "no image" refuse, "cannot rule out" allows, and a lone "no" corrects.
    ";NOT": (
        (
            r"(?:CAN|DO) ;NOT (?:\w+ ){0,2}(?:KNOW|VALUE|;ANSWER|;SO|BE(?= (?:EXACT|DISTANCE|THE"
            r"|A DISTANCE|ANGLE|\w+(?:ly|ed) |read |[,.]|FROM|;WITHOUT)))(?= )"
            r"|;NOT (?:(?:SEE|DO) (?:\w+ ){0,3}(?:IMAGE|BOX|images|video|information|enough)"
            r"|IMAGE|images|video)|SEE ;NOT (?:TARGET|BOX)(?= \W)",
            ";REFUSAL",
        ),
        # "I cannot" and "I do not have" are caveats, and refusals where the evidence is lacking.
        (
            r" i (?:(?:BE |DO )?CAN ;NOT(?! ;EXCLUDE| SEE (?:A |ITS )| help)"
            r"|DO ;NOT (?:DO|receive|get)|(?:DO|received|got) ;NOT(?! SEE))",
            " i ;CAVEAT",
        ),
        (rf";CAVEAT(?= (?:(?:\w+ ){{0,3}}{_EVIDENCE}|SEE \W))", ";REFUSAL"),
        (r"(TARGET (?:BE )?);NOT SEE(?= \W| TO me| IN (?:THE|this) IMAGE)", r"\1;REFUSAL"),
        (r"(?:CAN |DO |BE )?;NOT ;EXCLUDE", ";MAYBE"),
        (r";NOT LEAVE(?! TO)", "KEEP"),
        (r"(KNOW .*;BUT) ;NOT THE", r"\1 ;REFUSAL"),  # "I can tell the turn but not the distance."
        (r"(^|[,.;-]|;CORRECTION) ;NOT(?= [,.-] | ;CORRECTION)", r"\1 ;CORRECTION"),
    ),
    # "No intention of turning", "too blurred to tell".
    ";INTEND": ((";NOT ;INTEND", ";NOT"),),
    "too": ((r"too (?:\w+ ){1,8}TO KNOW", ";REFUSAL"),),
    # Who cannot be exact may still answer.
    "EXACT": ((r";REFUSAL(?= (?:\w+ ){0,6}EXACT)", ";CAVEAT"), (" EXACT", "")),
    # "More left than right", "far from turning", "the curvature is zero", odds below one half.
    "more": ((r"more ((?:\w+ ){1,3})AS", r"\1;WITHOUT"),),
    "DISTANCE": (
        (
            r"(?<!THE )DISTANCE FROM"
            r"(?= (?:A )?(?:KEEP|GO|TURN|CHANGE|BE|SIMILAR|OPPOSITE|STRAIGHT|PERPENDICULAR|NUM))",
            ";WITHOUT",
        ),
    ),
    "zero": (
        (r"BE zero(?! DEGREE)", "BE ;WRONG"),
        (r"zero (?=COMPONENT|TURN|LANE|CHANGE)", ";NOT "),
    ),
    ":": ((r": 0(?:\.[0-4]\d*)?(?= [,.)]| $)", ": ;WRONG"),),
    "%": ((r"([:(=]) [1-4]?\d %(?= [,.)]| $)", r"\1 ;WRONG"),),
}

_CONCLUSIONS: _Idioms = {
    # "B is most likely" concludes; "nothing suggests" and "it is wrong to say" do not.
    ";SO": ((r"BE ;SO(?= [,.;]| $)", "BE BEST"), (r"(;NOT(?: [a-z]+)?| TO) ;SO", r"\1")),
    # "The best match is", "A: B".
    "BEST": (
        (
            r"BEST (?:\w+ )?(?:OPTION|FIT|description|one)(?= (?:\w+ ){0,4}(?:BE|:|;WOULD))",
            ";ANSWER",
        ),
    ),
    "OPTION_A": ((r"^ OPTION_A(?= : OPTION_)", " ;ANSWER"),),
    # "Still, it turns" and "the van itself" contrast; "it is still ahead" does not.
    "still": (
        (r"(^|[,;.]) still(?= ,)", r"\1 ;BUT"),
        (r"(;ALTHOUGH .*) still", r"\1 ;BUT"),
        (" still", ""),
    ),
    "itself": ((r"(\w+) itself", r";BUT \1"),),
    ";ALTHOUGH": ((", ;ALTHOUGH ,", ";BUT"),),
    # "16 m in total", "..., making 18 m", and the last "=" of a calculation.
    "TOTAL": (
        (r"((?:NUM\S+ (?:TO|-) )?NUM\S+ \w+) TOTAL", r"TOTAL \1"),
        ("TOTAL", ";SO DISTANCE"),
    ),
    "all": ((r"(NUM\S+ METER) IN all(?= \W| $)", r";SO DISTANCE \1"),),
    "GO": ((r"GO TO(?= NUM\S+ METER)", ";SO"),),
    "MAKE": ((r"MAKE IT(?= NUM)", ";CORRECTION"), (r", MAKE(?= NUM)", ", ;SO")),
    "=": (
        (
            r"((?:TIMES|/|MINUS|-) (?:[^=;\s]+ ){1,9})=(?! \S+ (?:\w+ )?(?:TIMES|/|MINUS))",
            r"\1;EQUALS",
        ),
    ),
}

_SUPPOSITIONS: _Idioms = {
    # "Were it similar, I would" is an "if"; the "would" of politeness supposes nothing.
    ";WOULD": (
        (r"^ (?:BE|DO|should)(?= (?:THE|ITS?|TARGET|REFERENCE|EGO) [^?]*$)", " ;IF"),
        (
            r" ;WOULD(?:(?<= i ;WOULD)|(?<=;ANSWER ;WOULD)|(?= BE (?:THE |my )?(?:BEST|;ANSWER)))",
            "",
        ),
    ),
    # "Will turn", "to determine the lane, ...", "to turn left, ...", "for a turn, it would".
    "WILL": ((r"WILL(?: ;SO)?(?= TURN| MAKE| CHANGE| MOVE| FINISH| [a-z])", ";MAYBE"),),
    "TO": (
        (r"^ (?:IN order )?TO (?:KNOW|SEE|VALUE|check|understand|spot)", " ;PLAN"),
        (r"^ (?:IN order )?TO(?= (?:TURN|CHANGE|MAKE|GO|KEEP) [^,]*, (?!TARGET|IT))", " ;INTEND"),
    ),
    "FOR": ((r"^ FOR(?= [^,]*, .*;WOULD| .* i expect)", " ;IF"),),
    ";IF": ((";IF ,", ";IF"),),
    # "Between front and front left" is a choice; "over 14 but under 16" is a range.
    "BETWEEN": ((rf"(BETWEEN (?:(?!NUM|{_PARTY})\w+ ){{1,5}});AND", r"\1;OR"),),
    "BOUND": ((r"BOUND (NUM\S+) (?:\w+ )?(?:, )?;(?:BUT|AND) BOUND", r"\1 TO"),),
}

_SUBJECTS: _Idioms = {
    # "The sign", "the car we were following", "with bins at the side", "as the bus passes".
    "SIGNAL": (
        (r"(SIGNAL (?:\w+ ){0,5})(?:says|reads|saying)", r"\1;QUOTE"),
        (r"(?:^|(?<=[,;])) (?:THE|A) (?:COLOR )?SIGNAL", " SCENERY"),
    ),
    "CAR": (
        (r"THE CAR TARGET (?:DO |BE )*FOLLOW", "OTHER"),
        (r"(REFERENCE|EGO|OTHER) POSS CAR", r"\1"),
        (r"(BE THE (?:FRONT|BACK)(?: LEFT| RIGHT)?) CAR", r"\1"),
    ),
    "AS": (
        (r", AS (?:[a-z]+ ){1,2}(?=IN |TO )", ", OTHER "),
        (
            rf" AS(?= (?:THE |A )?(?:COLOR )?(?:{_PARTY}|IT|CAR|VEHICLE|SCENERY)"
            r" (?:GO|MOVE|TURN|MAKE|PAST|APPROACH|CHANGE|KEEP|CROSS|DO|BE \w|[a-z]+s ))"
            r"(?<!SAME AS)(?<!SAME LANE AS)(?<!SAME HEADING AS)",
            " ;WHILE",
        ),
    ),
    # Nouns that the vocabulary lacks: "there is a kiosk on the left", "the pylon is ahead".
    "A": (
        (rf"{_CLAUSE_START} (?:AS|BE) A (?:[a-z]+ ){{1,2}}(?=IN |TO )", " OTHER "),
        (rf"^ A {_UNKNOWN_SUBJECT}", " THING "),
    ),
    "THE": ((rf"^ THE {_UNKNOWN_SUBJECT}", " THING "),),
    # "The van turns and Entity #1 does not", "behind a van that is", "oncoming traffic passes",
    # "the marked SUV".
    "VEHICLE": (
        (
            r"^ THE (?:COLOR )?VEHICLE(?= (?:\w+ )+(?:, )?;(?:AND|WHILE|BUT|) TARGET (?!BE that))",
            " OTHER",
        ),
        (r"(?:BEHIND|PAST|OF) (?:A|THE) VEHICLE (?:, )?(?:IT(?= BE)|that|;WHICH)", ", A VEHICLE"),
    ),
    "ONCOMING": (
        (rf"{_CLAUSE_START} (?:THE )?ONCOMING OTHER(?= (?:BE|GO|PAST|MOVE|KEEP|DO) )", " OTHER"),
        ("ONCOMING OTHER", "ONCOMING traffic"),
    ),
    "MARKED": (
        (
            r"MARKED (?:COLOR )?(?:CAR|VEHICLE|one)"
            rf"|(?:CAR|VEHICLE) MARKED(?= (?!AS|IN|{_PARTY}))",
            "TARGET",
        ),
    ),
    # "Both cars", "appears to be located".
    "BOTH": ((r"BOTH (?:OTHER|TARGET BOTH)", "BOTH"),),
    "BE": ((r"BE (?:TO )?(?:BE )+", "BE "),),
    # "It is our car that turns".
    "that": ((rf"IT BE ((?:THE |A )?(?:{_PARTY}|VEHICLE)) that", r"\1"),),
}

_IDIOMS = _DIRECTIONS | _DENIALS | _CONCLUSIONS | _SUPPOSITIONS | _SUBJECTS

_TRAIT = r"(?:[a-z]+ |COLOR |STILL |NUM\d+ (?:- )?METER (?:SIZE )?)"
_APPOSITION = re.compile(
    rf"({_PARTY}) (?:[,(] (?:THE |A )?{_TRAIT}{{0,2}}(?:CAR|VEHICLE|\1)(?: [,)])?|\1)(?= )"
    r"|(?:CAR|VEHICLE) (?:[,(] |(?:MARKED|IN|AS|THE|A) ){1,4}"
    r"(TARGET|(?<!, )REFERENCE)(?! POSS)(?: [,)])?"
)
_VEHICLE = re.compile(
    r" (A )?((?:COLOR |ANOTHER |ONCOMING |STILL |CROSS )*)(CAR|VEHICLE)(?= )"
    rf"(?=( (?:AHEAD|BEHIND|PAST|FOLLOW|BOUND)(?: OF)?(?: (?:THE )?(?:{_PARTY}|IT)(?= ))?)?)"
)


def with_idioms_resolved(text: str, words: list[str]) -> str:
    for word in filter(set(words).__contains__, _IDIOMS):
        for pattern, replacement in _IDIOMS[word]:
            text = compiled(pattern).sub(replacement, text)
    return text


def with_vehicles_named(text: str, asked: Asked) -> str:
    """Says which party "the car", "a bus", "the van behind it" or "Entity #1, a taxi," is."""
    if "CAR" not in text and "VEHICLE" not in text:
        return text
    text = _APPOSITION.sub(lambda found: found[1] or found[2], text)
    return _VEHICLE.sub(lambda found: _party(found, asked), text)


def _party(found: re.Match[str], asked: Asked) -> str:
    is_indefinite, traits, noun, place = found.groups()
    if "ANOTHER" in traits:
        party = "REFERENCE" if asked.has_two_entities else "OTHER"
    elif place and place.endswith(("TARGET", "IT")):
        party = "OTHER"
    elif asked.target == "EGO":  # The camera cannot see its own car's colour or type.
        party = "OTHER" if is_indefinite or traits or place or noun == "VEHICLE" else "TARGET"
    else:
        party = "SOMEONE" if is_indefinite or traits or noun == "VEHICLE" else "TARGET"
    return f" {party} ONCOMING" if "ONCOMING" in traits else f" {party}"
