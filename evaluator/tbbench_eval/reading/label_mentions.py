"""Stage 3, for labels: where a reworded sentence names an option, by its letter or in words."""

import re
from collections.abc import Iterator
from functools import cache

from tbbench_eval.reading.label_rules import RULES, Rule
from tbbench_eval.reading.mentions import Labels, Mention, Strength
from tbbench_eval.reading.question import Asked

_OR_THE_OTHER_SIDE = re.compile(
    r"(?: LANE| SIDE)?(?: ,)? (?:;OR|/)(?: ;MAYBE| TO| IN| ITS)* (?:LEFT|RIGHT)(?! (?:LANE )?(?:TURN|CHANGE|FRONT|BACK))(?: LANE| one)?(?= )"
)


def label_mentions(text: str, asked: Asked) -> Iterator[Mention]:
    rules = RULES.get(asked.task, ())
    end = 0
    for found in _any_rule(rules).finditer(text):
        if found.start() < end:
            continue
        words, end, strength = found[0], found.end(), Strength.NAMED
        if found["letter"]:
            meaning = Labels(letters=(ord(found["letter"]) - ord("A"),))
        elif found["choice"]:
            meaning = _labels_named((asked.own_labels[int(found["choice"])],))
        else:
            rule = rules[(found.lastindex or 0) - 3]
            if not rule.labels:
                continue
            side = "left" if words.rfind("LEFT") > words.rfind(" RIGHT") else "right"
            meaning, strength = _labels_of(rule.labels, side), rule.strength
            if "{" in rule.labels and (either := _OR_THE_OTHER_SIDE.match(text, end)):
                both = _labels_of(rule.labels, "left").possible | _labels_of(rule.labels, "right").possible
                meaning, end = Labels(both), either.end()
        yield Mention(found.start(), end, meaning, strength)


@cache
def _any_rule(rules: tuple[Rule, ...]) -> re.Pattern[str]:
    # An empty group closes each rule, so that `lastindex` tells which one it was.
    each = "".join(f"|(?:{rule.pattern})()" for rule in rules)
    return re.compile(rf" (?![a-z]{{8}})(?:OPTION_(?P<letter>\w)|CHOICE(?P<choice>\d+){each})(?= )")


@cache
def _labels_of(template: str, side: str) -> Labels:
    # Traffic keeps to the right in all sources, so a lane on the left may be the oncoming one.
    other, oncoming = ("right", "oncoming_traffic_lane") if side == "left" else ("left", "")
    names = template.format(side=side, other=other, oncoming=oncoming).split()
    if names[0].startswith("*"):
        return Labels(frozenset(name.lstrip("*") for name in names), names[0][1:])
    return _labels_named(tuple(names))


def _labels_named(names: tuple[str, ...]) -> Labels:
    return Labels(frozenset(names), names[0] if len(names) == 1 else None)
