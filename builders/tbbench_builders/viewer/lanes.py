"""Lanes on the plot, and movement across them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from tbbench_builders.pipeline.plan_view import PlanLane
from tbbench_builders.viewer.canvas import Canvas, Pose, angle

_STEP_METERS = 1.0
_ARROW_SPACING_PIXELS = 70
# When choosing the lane that a vehicle follows, this many degrees count as a metre.
_DEGREES_PER_METER = 5


@dataclass(frozen=True)
class Lane:
    left: list[complex]
    right: list[complex]
    in_junction: bool

    @classmethod
    def of(cls, lane: PlanLane) -> "Lane":
        left, right = ([complex(*point) for point in side] for side in (lane.left, lane.right))
        return cls(left, right, lane.in_junction)

    @cached_property
    def course(self) -> list[tuple[complex, complex]]:
        """Evenly spaced points of the centre line, each with the direction of travel."""
        sides = [np.array(side) for side in (self.left, self.right)]
        travelled = [np.cumsum(abs(np.diff(side, prepend=side[0]))) for side in sides]
        shares = np.linspace(0, 1, int(travelled[0][-1] / _STEP_METERS) + 2)
        left, right = (
            np.interp(shares * along[-1], along, side)
            for side, along in zip(sides, travelled, strict=True)
        )
        centre = pairwise(((left + right) / 2).tolist())
        return [((a + b) / 2, (b - a) / abs(b - a)) for a, b in centre if a != b]


def draw_lanes(canvas: Canvas, lanes: Sequence[Lane], ours: complex) -> None:
    """Each lane with arrows, tinted by whether it runs along `ours` or against it."""
    arrows = []
    for lane in sorted(lanes, key=lambda lane: not lane.in_junction):
        if not lane.course:
            continue
        off_course = abs(angle(lane.course[len(lane.course) // 2][1], ours))
        way = "along" if off_course < 60 else "against" if off_course > 120 else "across"
        style = f"{way} junction" if lane.in_junction else way
        canvas.area([*lane.left, *reversed(lane.right)], f"lane {style}")
        canvas.line(lane.left, f"boundary {style}")
        canvas.line(lane.right, f"boundary {style}")
        spacing = max(1, round(_ARROW_SPACING_PIXELS * canvas.pixel / _STEP_METERS))
        first = min(spacing, len(lane.course)) // 2
        arrows += [(*point, f"flow {style}") for point in lane.course[first::spacing]]
    for arrow in arrows:
        canvas.chevron(*arrow)


def sideways_travel(path: Sequence[Pose], lanes: Sequence[Lane]) -> float | None:
    """Metres to the left, across the lanes that `path` follows, so that a bend counts as none."""
    course = np.array([point for lane in lanes for point in lane.course])
    if not len(course):
        return None
    total = 0.0
    for before, after in pairwise(path):
        distance = abs(course[:, 0] - (before.position + after.position) / 2)
        off_course = abs(np.angle(course[:, 1] / after.forward, deg=True))
        direction = course[np.argmin(distance + off_course / _DEGREES_PER_METER), 1]
        total += float(((after.position - before.position) / direction).imag)
    return total
