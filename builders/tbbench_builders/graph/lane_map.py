"""A lane map as arrays: shapes, directions and links. Lanes are numbered by position."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray

from tbbench_builders.geometry import Bools, Floats, Ints, direction, length, wrap
from tbbench_builders.scene import Lane

NO_LANE = -1
_CENTERLINE_POINTS = 20
# A junction lane that bends more than this is a turn, not the way straight on.
_TURN_DEGREES = 30
_END_SLACK_METERS = 0.5


class Placement(NamedTuple):
    """Points against centrelines."""

    # Metres to the left of the line.
    offset: Floats
    # The line's direction there.
    heading: Floats
    # False where the point lies before the line's start or past its end.
    alongside: Bools


class LaneMap:
    def __init__(self, lanes: Sequence[Lane]) -> None:
        self.ids = [lane.id for lane in lanes]
        self._left_lines, left = _lines([lane.left_boundary for lane in lanes])
        self._right_lines, right = _lines([lane.right_boundary for lane in lanes])
        rings = [np.concatenate([lane.right_boundary, lane.left_boundary[::-1]]) for lane in lanes]
        self.polygons = shapely.polygons(
            shapely.linearrings(np.concatenate(rings), indices=_owners(rings))
        )
        self.centerlines = (left + right) / 2
        steps = np.diff(self.centerlines, axis=1)
        self.lengths = length(steps).sum(axis=1)
        self.in_junction = np.array([lane.in_junction for lane in lanes])
        bend = wrap(np.diff(direction(steps), axis=1)).sum(axis=1)
        self.turning: Bools = self.in_junction & (abs(bend) > _TURN_DEGREES)

        number: dict[int | None, int] = {lane.id: n for n, lane in enumerate(lanes)}
        self.successors = [[number[s] for s in lane.successors if s in number] for lane in lanes]
        # Neighbours that run the same way; many a left neighbour is oncoming.
        self.left = self._same_way([number.get(lane.left_neighbor, NO_LANE) for lane in lanes])
        self.right = self._same_way([number.get(lane.right_neighbor, NO_LANE) for lane in lanes])

    def containing(self, points: Floats) -> tuple[Ints, Ints]:
        """(point, lane) for every lane that holds a point, sorted by point."""
        tree = shapely.STRtree(self.polygons)
        point, lane = tree.query(shapely.points(points))
        shapely.prepare(self.polygons)
        inside = shapely.intersects_xy(self.polygons[lane], points[point])
        order = np.lexsort((lane[inside], point[inside]))
        return point[inside][order], lane[inside][order]

    def clearance(self, lanes: Ints, points: Floats) -> Floats:
        """Metres from each point to the nearer line of its own entry in `lanes`."""
        lines = np.stack([self._left_lines[lanes], self._right_lines[lanes]])
        nearer: Floats = shapely.distance(shapely.points(points), lines).min(axis=0)
        return nearer

    def place(self, lanes: Ints, points: Floats) -> Placement:
        """Each point against the centreline of its own entry in `lanes`."""
        line = self.centerlines[lanes]
        step, reach = np.diff(line, axis=1), points[:, None] - line[:, :-1]
        (dx, dy), (x, y) = np.moveaxis(step, -1, 0), np.moveaxis(reach, -1, 0)
        span = np.maximum(np.sqrt(dx * dx + dy * dy), 1e-9)
        along, across = (x * dx + y * dy) / span, (y * dx - x * dy) / span
        beyond = along - along.clip(0, span)
        nearest = np.arange(len(lanes)), (beyond**2 + across**2).argmin(axis=1)
        at_end = (nearest[1] == 0) | (nearest[1] == _CENTERLINE_POINTS - 2)
        alongside = ~at_end | (abs(beyond[nearest]) <= _END_SLACK_METERS)
        return Placement(across[nearest], direction(step[nearest]), alongside)

    def _same_way(self, neighbors: list[int]) -> list[int]:
        middle = _CENTERLINE_POINTS // 2
        own = direction(self.centerlines[:, middle + 1] - self.centerlines[:, middle])
        other = self.place(np.array(neighbors), self.centerlines[:, middle]).heading
        kept: list[int] = np.where(abs(wrap(other - own)) < 90, neighbors, NO_LANE).tolist()
        return kept


def _owners(parts: Sequence[Floats]) -> Ints:
    return np.repeat(np.arange(len(parts)), [len(part) for part in parts])


def _lines(boundaries: Sequence[Floats]) -> tuple[NDArray[np.object_], Floats]:
    """Boundaries as shapes, and as equally many points: a lane's two often differ in count."""
    points, owners = np.concatenate(boundaries), _owners(boundaries)
    # One running length over all boundaries lets one interpolation serve them all.
    steps = np.where(np.diff(owners) == 0, length(np.diff(points, axis=0)), 1)
    travelled = np.concatenate([[0], np.cumsum(steps)])
    ends = np.cumsum(np.bincount(owners))
    starts = np.concatenate([[0], ends[:-1]])
    marks = np.linspace(travelled[starts], travelled[ends - 1], _CENTERLINE_POINTS, axis=1)
    even = np.stack([np.interp(marks, travelled, axis) for axis in points.T], axis=-1)
    return shapely.linestrings(points, indices=owners), even
