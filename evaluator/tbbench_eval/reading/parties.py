"""Stage 4a: whom a mention is about. Words about others are dropped, and swapped roles undone."""

import re

from tbbench.tasks import LANE_CHANGE, LANE_TO_EGO, ORIENTATION, OTHER_TURN, SPATIAL, TASKS
from tbbench_eval.reading.mentions import Labels, Mention, Strength
from tbbench_eval.reading.question import Asked

PARTIES = frozenset(("TARGET", "REFERENCE", "EGO", "OTHER", "SOMEONE", "SCENERY", "ROAD", "VIEW"))
_BEFORE_AN_OBJECT = frozenset(
    "TO FROM OF IN AS FOR PAST THROUGH BEHIND FOLLOW LEAD BETWEEN RELATIVE FACE BE CROSS OVER CHANGE "
    "LEAVE POSS ITS GO KEEP STRAIGHT SAME SIMILAR OPPOSITE FIT LEFT RIGHT OTHER SOMEONE involving ;WITHOUT".split()
)
_SEEMS_TO_MOVE = re.compile(r" (?:(?!SEE|involving|depict|TARGET (?!POSS)|SOMEONE)\w+ ){0,6}(?:BE (?:NUM|IN|TO)|MOVE|TURN|GO|BE STRAIGHT|STILL|KEEP STEADY)")
_THERE_IS = re.compile(r"(?:^|,|;\w*) (?:AS|BE) (?:OTHER|SOMEONE|SCENERY|ROAD) (?:IN|TO) $")
_ANCHOR_AFTER = re.compile(
    r"(?: (?:SIDE|LANE|HEADING|VALUE|AWAY|AHEAD|BEHIND|CENTER))*(?: (?:OF|TO RELATIVE|TO|FROM|AS|IN))?(?: (?:that|HEADING|CENTER) OF)?"
    r" (TARGET|REFERENCE|EGO|OTHER|SOMEONE|ROAD|IMAGE|IT|LINE|CENTER)(?= )(?! (?:POSS )?VIEW| BOTH)"
)
_ANCHOR_BEFORE = re.compile(r" (TARGET|REFERENCE|EGO|OTHER|SOMEONE) POSS $")
_MIRRORED = {"front": "back", "back": "front", "left": "right", "right": "left"}


def is_subject(text: str, start: int, end: int) -> bool:
    """Whether the party between these two spaces is the one that its clause speaks of."""
    previous = text[text.rfind(" ", 0, start) + 1 : start]
    if _THERE_IS.search(text[max(start - 12, 0) : end + 4]):
        return True
    if previous in _BEFORE_AN_OBJECT and not text.startswith(" BE TARGET ", start - 3):
        return False
    if previous == ";AND" and text[:start].endswith(("TARGET ;AND", "REFERENCE ;AND", "EGO ;AND")):
        return text[end:].startswith((" BE", " GO", " KEEP")) and not re.search(r"(?:^|BETWEEN|,) \w+ ;AND$", text[:start])
    return text[start + 1 : end] not in ("SCENERY", "ROAD", "VIEW") or bool(_SEEMS_TO_MOVE.match(text, end))


def about_the_target(mention: Mention, subject: str, text: str, asked: Asked) -> Mention | None:
    """The mention as it bears on the question, or None where it does not."""
    meaning = mention.meaning
    if (isinstance(meaning, Labels) and meaning.letters) or asked.task not in TASKS:
        return mention
    hinted = mention._replace(strength=Strength.HINTED)
    if subject in ("OTHER", "SCENERY", "VIEW", "EGO"):
        return None
    if TASKS[asked.task].frames > 1 and asked.task != LANE_TO_EGO.task:
        if subject == "REFERENCE" or (subject == "SOMEONE" and asked.target == "EGO"):
            return None
        return hinted if subject == "ROAD" else mention
    found = _ANCHOR_BEFORE.search(text[max(mention.start - 16, 0) : mention.start + 1]) or _ANCHOR_AFTER.match(text, mention.end)
    anchor = found[1] if found else None
    if anchor in ("EGO", "OTHER"):
        return None
    if isinstance(meaning, Labels) and asked.task != ORIENTATION.task:
        if anchor == "TARGET" or (subject == "REFERENCE" and anchor != "REFERENCE"):
            return _from_the_other_side(mention, meaning, anchor, text, asked)
    if anchor in ("ROAD", "LINE") and asked.task != ORIENTATION.task and asked.reference == "EGO" and not asked.unit:
        return mention
    return hinted if subject == "ROAD" or anchor in ("SOMEONE", "ROAD", "LINE") else mention


def sees_from_elsewhere(asked: Asked) -> bool:
    """Whether left and right in the picture differ from the left and right that are asked for."""
    if asked.task == SPATIAL.task:
        return asked.reference.startswith("ENTITY")
    return asked.task in (LANE_CHANGE.task, OTHER_TURN.task) or asked.target == "EGO"


def _from_the_other_side(
    mention: Mention, meaning: Labels, anchor: str | None, text: str, asked: Asked
) -> Mention | None:
    """Where the reference is said to be, turned into where the target is."""
    if asked.task == LANE_TO_EGO.task:
        is_mutual = anchor in ("TARGET", "IT") or text[: mention.end].endswith(("TARGET", "SAME LANE"))
        return mention if is_mutual and meaning.usual in ("front_lane", "oncoming_traffic_lane") else None
    if anchor in ("ROAD", "IMAGE", "SOMEONE", "LINE", "CENTER"):
        return None
    mirrored = Labels(frozenset(map(_mirrored, meaning.possible)), meaning.usual and _mirrored(meaning.usual))
    is_clear = anchor or " TARGET " in text
    return mention._replace(meaning=mirrored, strength=min(mention.strength, Strength.DESCRIBED) if is_clear else Strength.HINTED)


def _mirrored(label: str) -> str:
    return "_".join(_MIRRORED.get(word, word) for word in label.split("_"))
