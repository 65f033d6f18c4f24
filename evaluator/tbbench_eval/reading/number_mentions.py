"""Stage 3, for numbers: the quantities in a reworded sentence that may be the one asked for."""

import math
import re
from collections.abc import Iterator

from tbbench.tasks import EGO_TRAVERSE
from tbbench_eval.reading.mentions import Mention, Quantity, Strength, Term
from tbbench_eval.reading.question import Asked

FACTORS = {
    "meters": {
        "METER": 1.0,
        "CENTIMETER": 0.01,
        "MILLIMETER": 0.001,
        "KILOMETER": 1000.0,
        "FOOT": 0.3048,
        "INCH": 0.0254,
        "YARD": 0.9144,
        "MILE": 1609.344,
    },
    "degrees": {"DEGREE": 1.0, "RADIAN": 180 / math.pi},
}

_UNIT = f"(?:{'|'.join(unit for units in FACTORS.values() for unit in units)})"
_NUMBER = r"NUM\S+"
_QUANTITY = re.compile(
    rf" (?:(?P<between>BETWEEN )|FROM (?=NUM))?(?P<minus>(?<![\dI] )(?<!METER )(?<!DEGREE )MINUS )?"
    rf"(?P<low>(?:{_NUMBER} )?PI|{_NUMBER})(?: / (?P<divisor>{_NUMBER}))?(?: (?:- )?(?P<unit>{_UNIT}))?"
    rf"(?: (?:(?P<to>TO|-|(?(between);AND|TO))|(?:[,(] )?(?P<margin>MARGIN)|;AND(?= \S+ (?:INCH|CENTI))|(?=\S+ (?:INCH|CENTI)))"
    rf" ?(?P<high>{_NUMBER})(?: (?:- )?(?P<high_unit>{_UNIT}))?)?(?P<half> ;AND half)?(?= )"
)
_UNIT_IN_KEY = re.compile(rf" ({_UNIT}) (?:\) )?(?::|BE|=) $")
_CLAUSE_START = re.compile(r".* (?:[,;(]|NUM\S+ (?:- )?METER (?::|SIZE)|;(?!NOT|OR|AND|MAYBE|WOULD|EQUALS)\w+|;AND(?! (?:TARGET|REFERENCE) (?:BE|:) ))(?= )")
_CLAUSE_END = re.compile(r" (?:[,.;(]|;\w+)(?= )")

# A number that is a rate, an operand, a size or a margin of error is a step on the way.
_STEP_AFTER = re.compile(
    r" (?:\) )?(?:/ (?!LEFT|RIGHT|STRAIGHT|GO|;NOT|NUM\S+ (?:METER|FOOT|DEGREE|RADIAN))|TIMES (?:NUM|[a-z(]|PI|SIZE|$)|MINUS|- NUM|PER|SIZE|(?:IN|OF) SIZE (?!OF|NUM)|s |LANE|LINE|MARGIN (?!NUM)|IN IMAGE SIZE|[a-z]+ SIZE|CAR|VEHICLE)"
)
_STEP_BEFORE = re.compile(
    r"(?:TIMES|(?<!METER )(?<!FOOT )(?<!DEGREE )(?<!RADIAN )/|MARGIN(?: \w+){0,2}|(?:NUM\S+|METER|DEGREE) (?:-|MINUS))(?: \()? $"
)
_PREMISE = re.compile(
    r" (?:USUAL|PER|SIZE(?! (?:IN|OF) (?:IMAGE|TARGET))|LANE BE|LINE BE)(?! .*(?:DISTANCE|DIFFERENCE|TARGET BE|TARGET (?:;WOULD )?GO|=) )(?= )"
)
_LEADS_UP_TO_A_COLON = re.compile(r" (?:GO|FIT|MOVE|PAST|BE|SEE) (?:\w+ ){0,4}: $")
_PATH = re.compile(r" (?:HEADING|DISTANCE|route|TURN) (?:\w+ ){0,5}BE $")
_BOUND = re.compile(r" (?:BOUND(?: [a-z]+)?(?: DISTANCE OF)?|BE OVER) $|^ OVER $")
_BARE_BEFORE = re.compile(
    r"(?:^|;\w+|=|NEARLY|(?:DISTANCE|ANGLE|DIFFERENCE|VALUE|HEADING|;ANSWER|;FINAL|METER|DEGREE)\b.* ?(?:BE|:|OF|AS|IN)"
    r"|(?:;ANSWER|;FINAL|;SO|;CORRECTION|DISTANCE|ANGLE) [:,-]|(?:IT|TARGET|REFERENCE) (?:BE|:|IN|BE IN)|GO|NUM\S+ [,.]) $"
)
_BARE_AFTER = re.compile(r" (?:$|[,.;()!?/-] |;\w|AWAY|DISTANCE|NUM)")
_COMPONENT = re.compile(r" COMPONENT | (?:TO|IN) (?:ITS |\w+ POSS )?(?:LEFT|RIGHT|SIDE) ")
_OF_PAIR = re.compile(r" (?:DISTANCE|BETWEEN|DIFFERENCE|RELATIVE|EACHOTHER|VALUE) |TARGET .*REFERENCE|REFERENCE .*TARGET")
_TO_A_THING = re.compile(r" (?:AWAY|BEHIND(?! IT)|FROM(?! START| ITS| MOMENT)|AHEAD OF|short|PAST|DISTANCE (?:TO|FROM|BEHIND))")
_TRAVELLED = re.compile(r" (?:GO|MOVE|DISTANCE) ")
_HEADWAY = re.compile(r" (?:KEEP|FOLLOW) | DISTANCE (?:TO|BETWEEN) (?:OTHER|SOMEONE|ROAD)")
_STANDING = re.compile(
    r" (?:STILL(?! OTHER| SOMEONE| SIGNAL)|;NOT (?:FORWARD |SEE |COMPONENT )?(?:MOVE|DISTANCE|budged?|GO(?= (?:anywhere|FORWARD|IN all|DISTANCE|[,.;]|$)))"
    r"(?! (?:LEFT|RIGHT|TO|PERP|COMP|BACK|much|DISTANCE CAN|information|data|CAN))|NUM=0.0 (?:MOVE|DISTANCE))(?= )"
)
_MOVES_TOO = re.compile(r" (?:;THEN|START|FINISH|MOMENT|FROM STILL|;SO STILL|GO TO STILL|slow\w*|accelerat\w+|brak\w+) ")


def number_mentions(text: str, asked: Asked) -> Iterator[Mention]:
    factors = FACTORS[asked.unit or ""]
    mentions = []
    for found in _QUANTITY.finditer(text):
        before, after = text[: found.start() + 1], text[found.end() :]
        unit = found["unit"] or found["high_unit"] or ("RADIAN" if "PI" in found["low"] else None)
        if not unit:
            if not (_BARE_AFTER.match(after) and _BARE_BEFORE.search(before[-120:])):
                continue
            key = _UNIT_IN_KEY.search(before[-30:])
            unit = key[1] if key else next(iter(factors))
        if unit not in factors or (found["high_unit"] or unit) not in factors:
            continue
        is_path = after.startswith(" SIZE") and _PATH.search(before)
        if (_STEP_AFTER.match(after) and not is_path) or _STEP_BEFORE.search(before[-40:]):
            continue
        strength = _relevance(before, after, asked)
        if strength is not None:
            quantity = _quantity(found, factors, unit)
            if _BOUND.search(before[-40:]) or after.startswith((" BOUND . ", " BOUND AWAY")) or after == " BOUND ":
                quantity, strength = quantity._replace(is_bound=True), Strength.HINTED
            mentions.append(Mention(found.start(), found.end(), quantity, strength))
    yield from sorted([*mentions, *_in_words(text, asked)], key=lambda mention: mention.start)


def _quantity(found: re.Match[str], factors: dict[str, float], unit: str) -> Quantity:
    number = found["low"].removesuffix("PI").strip() or "NUM=1"
    factor = factors[unit] * (math.pi if "PI" in found["low"] else 1) * (-1 if found["minus"] else 1)
    low = (Term(factor, _number(number), _number(found["divisor"] or "NUM=1")),)
    converted = factors[unit] != 1
    if found["half"]:
        return Quantity((*low, Term(factor, 0.5)), (), converted)
    if not found["high"]:
        return Quantity(low, (), converted)
    second = Term(factors[found["high_unit"] or unit], _number(found["high"]))
    if found["to"]:
        return Quantity(low, (second,), converted)
    if found["margin"]:
        return Quantity((*low, second._replace(factor=-second.factor)), (*low, second), converted)
    return Quantity((*low, second), (), converted)


def _number(word: str) -> int | float:
    return float(word[4:]) if word[3] == "=" else int(word[3:])


def _relevance(before: str, after: str, asked: Asked) -> Strength | None:
    """How surely the words around a number make it the one asked for; None if they deny it."""
    if start := _CLAUSE_START.match(before):
        before = before[start.end() :]
    if end := _CLAUSE_END.search(after):
        after = after[: end.start() + 1]
    if _PREMISE.search(before) and not _LEADS_UP_TO_A_COLON.search(before):
        return None
    clause = before + after
    if asked.task == EGO_TRAVERSE.task:
        travelled = _TRAVELLED.search(before) or _TRAVELLED.search(after.replace(" DISTANCE ", " "))
        if _HEADWAY.search(before[-40:]) and not re.search(r" (?:GO|MOVE|FOR|OVER) $", before):
            return None
        if _TO_A_THING.match(after) or (after.startswith(" AHEAD") and " BE " in before and not travelled):
            return Strength.HINTED if travelled and after.startswith(" FROM") else None
        if " COMPONENT " in clause or " START " in clause or " MOMENT " in clause or (before.endswith(" MOVE ") and _COMPONENT.match(after)):
            return Strength.HINTED
        return Strength.NAMED if travelled else Strength.DESCRIBED
    if asked.unit == "meters" and _COMPONENT.search(clause) and " DISTANCE " not in after and not after.startswith((" FROM", " AWAY")):
        return Strength.HINTED
    return Strength.NAMED if _OF_PAIR.search(clause) or " ANGLE " in clause else Strength.DESCRIBED


def _in_words(text: str, asked: Asked) -> Iterator[Mention]:
    """Quantities without a number: "it has not moved", "a right angle"."""
    if asked.task == EGO_TRAVERSE.task and not _MOVES_TOO.search(text):
        for found in _STANDING.finditer(text):
            yield Mention(*found.span(), Quantity((Term(1, 0.0),)), Strength.HINTED)
    elif asked.unit == "degrees":
        for found in re.finditer(" RIGHTANGLE", text):
            yield Mention(*found.span(), Quantity((Term(1, 90.0),)), Strength.HINTED)
