"""A drive's road as a map of linked lane segments."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from tbbench_builders.synthetic.drive import Drive
from tbbench_builders.synthetic.roads import LEFT, RIGHT, Floats, Points, Road


@dataclass(frozen=True)
class Side:
    boundary: Points
    marking: str = "NONE"
    neighbour: int | None = None


@dataclass(frozen=True)
class Segment:
    id: int
    left: Side
    right: Side
    successors: list[int]
    in_junction: bool


def lane_segments(drive: Drive) -> list[Segment]:
    """In the world's frame. Successors at the rim name segments that the map lacks."""
    road, place = drive.road, drive.placement
    segments = []
    for carriageway in road.carriageways:
        for segment in (*_through_lanes(road, carriageway), *_turning_lanes(road, carriageway)):
            left, right = (
                Side(place.points(side.boundary), side.marking, side.neighbour)
                for side in (segment.left, segment.right)[:: -1 if place.mirror else 1]
            )
            segments.append(
                Segment(segment.id, left, right, segment.successors, segment.in_junction)
            )
    return segments


def _id(carriageway: int, lane: int, step: int) -> int:
    return 40_000_000 + 10_000 * carriageway + 100 * lane + step


def _turn_id(carriageway: int, side: int) -> int:
    return _id(carriageway, 50, side)


def _cuts(road: Road, carriageway: int) -> Floats:
    """Where segments end. The two directions share them, as neighbours in real maps do."""
    inner, outer = road.junction_reach(carriageway), road.reach(carriageway)
    half = np.linspace(inner, outer, round((outer - inner) / road.segment_length) + 1)
    return np.unique(np.concatenate([-half, half]))


def _junction_step(road: Road, carriageway: int) -> int | None:
    return len(_cuts(road, carriageway)) // 2 - 1 if road.cross_lanes else None


def _through_lanes(road: Road, carriageway: int) -> Iterator[Segment]:
    cuts, junction = _cuts(road, carriageway), _junction_step(road, carriageway)
    line, count = road.centre_line(carriageway), road.lane_count(carriageway)
    # A lane's two boundaries differ in their number of points, as they often do in real maps.
    points = 6 if road.curvature else 2
    lines = [
        line.at(np.linspace(cuts[:-1], cuts[1:], points + n % 2, axis=1), -n * road.lane_width)
        for n in range(count + 1)
    ]
    for lane, (lefts, rights) in enumerate(pairwise(lines)):
        outermost = lane == count - 1
        for step, (left, right) in enumerate(zip(lefts, rights, strict=True)):
            successors = [_id(carriageway, lane, step + 1)]
            if step + 1 == junction:
                sides = [LEFT] * (lane == 0) + [RIGHT] * outermost
                successors += [_turn_id(carriageway, side) for side in sides]
            inward = _id(carriageway, lane - 1, step)
            if lane == 0:
                inward = _id((carriageway + 2) % 4, 0, len(lefts) - 1 - step)
            outward = None if outermost else _id(carriageway, lane + 1, step)
            left_marking = "DASHED_WHITE" if lane else "DOUBLE_SOLID_YELLOW"
            right_marking = "SOLID_WHITE" if outermost else "DASHED_WHITE"
            if step == junction:
                left_marking = right_marking = "NONE"
            yield Segment(
                _id(carriageway, lane, step),
                Side(left, left_marking, inward),
                Side(right, right_marking, outward),
                successors,
                in_junction=step == junction,
            )


def _turning_lanes(road: Road, carriageway: int) -> Iterator[Segment]:
    for side in (LEFT, RIGHT):
        junction = _junction_step(road, (carriageway + side) % 4)
        if junction is None:
            return
        turn = road.turn(carriageway, side)
        yield Segment(
            _turn_id(carriageway, side),
            Side(turn.path.at(np.linspace(turn.enters, turn.leaves, 14), road.lane_width / 2)),
            Side(turn.path.at(np.linspace(turn.enters, turn.leaves, 12), -road.lane_width / 2)),
            [_id(turn.exit_carriageway, turn.exit_lane, junction + 1)],
            in_junction=True,
        )
