"""The eight driving tasks: labels, question templates and tolerances.

The templates are those of Table 10 of the TB-Bench paper, with the articles that its
Figures 14-21 show.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from tbbench.errors import InputError

Unit = Literal["meters", "degrees"]

CLIP_FRAMES = 8
CLIP_SECONDS = 1.6

DISTANCE_TOLERANCE = 0.25
ANGLE_TOLERANCE_DEGREES = 15.0
# A traverse shorter than this is scored as standing: any answer up to this plus 25% is right.
STANDING_METERS = 1.0

# Name and RGB value of the wireframes of Entity #1 and Entity #2.
ENTITY_COLORS = (("cyan", (0, 255, 255)), ("magenta", (255, 0, 255)))
EGO_NAMES = ("the ego-vehicle", "the self-car")


@dataclass(frozen=True)
class QuestionKind:
    """One way to ask a task: answered by one of `labels`, or by a number in `unit`.

    Templates may use `{target}`, `{reference}` and `{viewpoint}` (the reference after "the").
    """

    task: str
    templates: tuple[str, ...]
    labels: tuple[str, ...] = ()
    unit: Unit | None = None

    @property
    def name(self) -> str:
        return f"{self.task}/{self.unit or 'label'}"

    def format_number(self, value: float) -> str:
        return f"{value:.2f} {self.unit}"


@dataclass(frozen=True)
class Task:
    name: str
    abbreviation: str
    frames: int
    kinds: tuple[QuestionKind, ...]


RELATIVE_DISTANCE = QuestionKind(
    "relative_distance",
    (
        "Can you measure the straight-line distance in meters between {target} and {reference}?",
        "How far is {target} from {reference} in meters?",
        "How many meters apart are {target} and {reference}?",
        "What is the distance from {target} to {reference} along the road's surface in meters?",
    ),
    unit="meters",
)
SPATIAL = QuestionKind(
    "spatial_reasoning",
    (
        "How are {target} and {reference} spatially related, from {viewpoint} perspective?",
        "What is the spatial position of {target} relative to {reference}?",
        "What is the spatial relation of {target} to {reference}?",
    ),
    labels=("back", "back_left", "back_right", "front", "front_left", "front_right"),
)
ORIENTATION = QuestionKind(
    "orientation_reasoning",
    (
        "How do you describe the orientation of {target} relative to {reference}, "
        "similar, opposite or perpendicular?",
        "How is {target} oriented relative to {reference}, similar, opposite or perpendicular?",
        "What is the orientation of {target} relative to {reference}, "
        "similar, opposite or perpendicular?",
    ),
    labels=("opposite", "perpendicular", "similar"),
)
ORIENTATION_ANGLE = QuestionKind(
    "orientation_reasoning",
    (
        "What is the angle between {target} and {reference}, in degrees?",
        "What is the facing angle of {target} relative to {reference}, in degrees?",
        "What is the yaw angle different between {target} and {reference}, in degrees?",
    ),
    unit="degrees",
)
LANE_TO_EGO = QuestionKind(
    "other_lane_to_ego",
    (
        "How would you describe the lane position of {target}? "
        "Options: front lane, front left lane, front right lane, or oncoming traffic lane.",
    ),
    labels=("front_lane", "front_left_lane", "front_right_lane", "oncoming_traffic_lane"),
)
LANE_CHANGE = QuestionKind(
    "other_lane_changing",
    (
        "How would you describe the driving scene involving {target}? "
        "Please explain, focusing on the vehicle's lane change maneuver.",
    ),
    labels=("left_lane_change", "no_change", "right_lane_change"),
)
OTHER_TURN = QuestionKind(
    "other_turning",
    (
        "How would you describe the driving scene involving {target}? "
        "Please explain, focusing on the vehicle's turning maneuver.",
    ),
    labels=("go_straight", "left_turn", "right_turn"),
)
EGO_TURN = QuestionKind(
    "ego_turning",
    (
        "How would you describe the driving scene involving our car? "
        "Please explain, focusing on our car's turning maneuver.",
    ),
    labels=OTHER_TURN.labels,
)
EGO_TRAVERSE = QuestionKind(
    "ego_traverse_distance",
    (
        "How far has our car driven and what kind of steering maneuver did it perform "
        "in the current scene?",
    ),
    unit="meters",
)

TASKS = {
    kinds[0].task: Task(kinds[0].task, abbreviation, frames, kinds)
    for abbreviation, frames, kinds in (
        ("RD", 1, (RELATIVE_DISTANCE,)),
        ("SR", 1, (SPATIAL,)),
        ("OR", 1, (ORIENTATION, ORIENTATION_ANGLE)),
        ("EGO-LANE", CLIP_FRAMES, (LANE_TO_EGO,)),
        ("OBJ-LANE", CLIP_FRAMES, (LANE_CHANGE,)),
        ("OBJ-TURN", CLIP_FRAMES, (OTHER_TURN,)),
        ("EGO-TURN", CLIP_FRAMES, (EGO_TURN,)),
        ("EGO-TRA", CLIP_FRAMES, (EGO_TRAVERSE,)),
    )
}


def kind_of(task: str, question: str, choices: Sequence[str] | None = None) -> QuestionKind:
    """What a row asks for, told from what the model sees and never from the answer.

    A task of the user's own is defined by its choices, or by the unit that its question names.
    """
    if task == ORIENTATION.task:
        return ORIENTATION_ANGLE if not choices and "degree" in question else ORIENTATION
    if task in TASKS:
        return TASKS[task].kinds[0]
    if choices:
        return QuestionKind(task, (), labels=tuple(sorted(choices)))
    units: tuple[Unit, ...] = ("meters", "degrees")
    for unit in units:
        if f"in {unit}" in question:
            return QuestionKind(task, (), unit=unit)
    raise InputError(f"unknown task {task!r}; the tasks are {', '.join(TASKS)}")


def spoken(label: str) -> str:
    """A label as it is shown to a model: `front_left` is "front left"."""
    return label.replace("_", " ")
