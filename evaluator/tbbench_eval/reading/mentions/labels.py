"""Finds options, by their letter or in words."""

import re
from collections.abc import Iterator
from functools import cache

from tbbench_eval.reading.mentions.meanings import Labels, Mention, Strength
from tbbench_eval.reading.mentions.rules import RULES
from tbbench_eval.reading.question import Asked

_OR_THE_OTHER_SIDE = re.compile(
    r"(?: LANE| SIDE)?(?: ,)? (?:;OR|/)(?: ;MAYBE| TO| IN| FOR| ITS)* (?:LEFT|RIGHT)"
    r"(?! (?:LANE )?(?:TURN|CHANGE|FRONT|BACK))(?: LANE| one)?(?= )"
)
_FIRST_RULE_GROUP = 3


def label_mentions(text: str, asked: Asked) -> Iterator[Mention]:
    task = asked.task if asked.task in RULES else ""
    pattern, end = _any_rule(task), 0
    while found := pattern.search(text, end):
        end, strength = found.end(), Strength.NAMED
        if found["letter"]:
            meaning = Labels(letters=(ord(found["letter"]) - ord("A"),))
        elif found["choice"]:
            label = asked.own_labels[int(found["choice"])]
            meaning = Labels(frozenset((label,)), label)
        else:
            _, template, strength = RULES[task][(found.lastindex or 0) - _FIRST_RULE_GROUP]
            if not template:
                continue
            is_left = found[0].rfind(" LEFT") > found[0].rfind(" RIGHT")
            meaning = _labels(template, is_left)
            if "{" in template and (either := _OR_THE_OTHER_SIDE.match(text, end)):
                meaning = Labels(meaning.possible | _labels(template, not is_left).possible)
                end, strength = either.end(), Strength.HINTED
        yield Mention(found.start(), end, meaning, strength)


@cache
def _any_rule(task: str) -> re.Pattern[str]:
    # An empty group closes each rule, so that `lastindex` tells which one it was.
    rules = "".join(f"|(?:{rule.pattern})()" for rule in RULES.get(task, ()))
    return re.compile(rf" (?:OPTION_(?P<letter>\w)|CHOICE(?P<choice>\d+){rules})(?= )")


@cache
def _labels(template: str, is_left: bool) -> Labels:
    # Traffic keeps to the right in all sources, so a lane on the left may be the oncoming one.
    sides = ("left", "right", "oncoming_traffic_lane") if is_left else ("right", "left", "")
    names = template.lstrip("*").format(side=sides[0], other=sides[1], oncoming=sides[2]).split()
    return Labels(frozenset(names), names[0] if template[0] == "*" or len(names) == 1 else None)
