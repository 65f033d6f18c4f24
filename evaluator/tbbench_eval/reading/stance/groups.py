"""Joins the mentions that share one stance: a list, alternatives, or a letter with its text."""

import re

from tbbench_eval.reading.mentions.meanings import Mention

DENIED_AFTER = re.compile(
    # "... is unlikely"
    r"(?: \)| OPTION| [a-z]+| LANE)?(?: (?:BE|DO|CAN|TARGET BOTH|;SO))+"
    r" (?:;NOT(?! SIGNAL)|;WRONG|;EXCLUDE|out )"
    # "...: no", "..., which does not fit"
    r"|(?: \))?(?: [:?(-]| , ;WHICH)(?: IT)?(?: BE| DO)?"
    r" (?:;WRONG|;EXCLUDE|;CORRECTION [,.]|;NOT (?:$|\W|FIT|BEST|SEE|this|IT))"
    # "... and found none"
    r"|(?: \))? ;WRONG| (?:, )?;(?:AND|BUT) (?:i )?(?:BE|SEE|saw) ;NOT (?:$|\.)"
)
_LIST_JOINT = re.compile(
    r"(?: [,.)(/]| ;(?= |$)| ;AND| OPTION)*|(?: [,)])* ;OR(?: (?:\w+|;MAYBE|;SO|[,(])){0,5}"
    r"| =| , ;WHICH BE"
)
_PAIR_JOINT = re.compile(r"(?: [,.:()=-]| OPTION| ;WHICH BE)*")
_ENDS_AN_OPTION = re.compile(r" (?:$|[^\w;]|; |;BECAUSE|;OR OPTION|OPTION|BE (?:;NOT|;WRONG|BEST))")


def groups_of(mentions: list[Mention], text: str) -> list[list[Mention]]:
    if len(mentions) == 1:
        return [mentions]
    groups: list[list[Mention]] = []
    for mention, following in zip(mentions, [*mentions[1:], None], strict=False):
        if groups and _continues(groups[-1], mention, following, text):
            groups[-1].append(mention)
        else:
            groups.append([mention])
    return groups


def _continues(
    group: list[Mention], mention: Mention, following: Mention | None, text: str
) -> bool:
    last = group[-1]
    joint = text[last.end : mention.start]
    if last.is_letter != mention.is_letter and _PAIR_JOINT.fullmatch(joint):
        # "B. left turn", but not "B. A left turn would look different".
        return "." not in joint or bool(_ENDS_AN_OPTION.match(text, mention.end))
    if not _LIST_JOINT.fullmatch(joint):
        return False
    if joint == " ;" and not text.startswith((" ; ", " . "), mention.end) and following:
        return False
    if "." in joint:
        return mention.is_letter and text.startswith(" . ", mention.end) and group[0].start == 0
    if len(group) > 1:
        # A list ends with the item after its "and".
        return joint != " ," or not text.endswith((";AND", ";OR"), 0, last.start)
    if joint in (" ,", " ;", " ;AND", " , ;AND"):
        # "Not behind, in front" is no list, and nor is "it turns left and goes straight".
        next_joint = text[mention.end : following.start] if following else ""
        goes_on = next_joint and _LIST_JOINT.fullmatch(next_joint)
        is_all = not last.start and text[mention.end :] in (" ", " . ")
        are_subjects = not last.start and text.startswith(" BE ", mention.end)
        is_pair = joint == " ;AND" and (
            last.is_letter
            or are_subjects
            or text.startswith(" BE TARGET BOTH", mention.end)
            or DENIED_AFTER.match(text, mention.end)
        )
        return bool(goes_on or is_all or is_pair)
    return True
