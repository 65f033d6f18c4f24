import json

import pytest

from tbbench.errors import InputError
from tbbench_eval.paper_protocol import KEYWORDS, paper_verdict
from tests.support.jsonl import read_jsonl
from tests.support.shared import GOLDEN


def test_every_verdict_of_the_released_scorer_is_reproduced():
    cases = [
        (row["response"], row["task"], answer, bool(verdict))
        for row in read_jsonl(GOLDEN / "paper_protocol.jsonl")
        for answer, verdict in row["verdicts"].items()
    ]
    assert len(cases) > 1000
    assert [case for case in cases if paper_verdict(*case[:3]) != case[3]] == []


def test_the_phrases_are_the_authors():
    released = json.loads((GOLDEN / "paper_keywords.json").read_text(encoding="utf-8"))
    assert json.loads(json.dumps(KEYWORDS)) == released


def test_the_known_faults_are_kept():
    assert paper_verdict("999 degrees", "orientation_reasoning", "12.00 degrees")
    assert paper_verdict("front left, front right, behind", "spatial_reasoning", "back")
    assert not paper_verdict("Left turn", "ego_turning", "left_turn")


def test_a_task_of_the_users_own_with_labels_is_refused():
    with pytest.raises(InputError, match="weather"):
        paper_verdict("rain", "weather", "rain")


@pytest.mark.parametrize("unit", ["1", "1.", "1 ", "-1", " "])
def test_a_megabyte_of_repetition_finishes(unit):
    response = "1" + unit * (1_000_000 // len(unit))
    assert not paper_verdict(response, "relative_distance", "5.00 meters")
    assert not paper_verdict(response, "orientation_reasoning", "5.00 degrees")
