"""A road with right-hand traffic, in its own frame, and the routes along it.

The road runs through the origin along +x, which is the ego's way. A junction, if there is one,
lies at the origin. A point in the plane is a complex number.
"""

from dataclasses import dataclass
from math import inf, pi

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Points = NDArray[np.complex128]

# Numbered in quarter turns from the ego's heading. The ego meets `cross_near` first.
CARRIAGEWAYS = ("forward", "cross_far", "oncoming", "cross_near")
FORWARD, ONCOMING = 0, 2
LEFT, RIGHT = 1, -1
PARKING_WIDTH = 2.8
PAVEMENT_WIDTH = 2.6

# From the edge of one road's lanes to where the other road's lanes enter the junction.
_SETBACK = 6.0
_LEFT_TURN_RADIUS = 11.0


@dataclass(frozen=True)
class Path:
    """A line along a carriageway, `offset` to the left of the origin, that bends over `arc`."""

    carriageway: int
    offset: float = 0.0
    curvature: float = 0.0
    arc: tuple[float, float] = (-inf, inf)

    @property
    def _anchor(self) -> float:
        """Where the path has not bent yet; the origin, for one that bends all the way."""
        return 0.0 if self.arc[0] == -inf else self.arc[0]

    def heading(self, along: Floats) -> Floats:
        bent = along.clip(*self.arc) - self._anchor
        return np.asarray(self.carriageway * pi / 2 + self.curvature * bent)

    def at(self, along: Floats, left: Floats | float = 0.0) -> Points:
        """The points that lie `left` of the path, at distances `along` it."""
        ahead = 1j**self.carriageway
        if not self.curvature:
            return np.asarray(ahead * (along + 1j * (self.offset + left)))
        start = ahead * (self._anchor + 1j * self.offset)
        tangent = np.exp(1j * self.heading(along))
        beyond_arc = along - along.clip(*self.arc)
        chord = (tangent - ahead) / (1j * self.curvature)
        return np.asarray(start + chord + tangent * (beyond_arc + 1j * left))


@dataclass(frozen=True)
class Turn:
    """The way from one lane, through the junction, into a lane of the other road."""

    path: Path
    lane: int
    enters: float
    leaves: float
    exit_carriageway: int
    exit_lane: int


@dataclass(frozen=True)
class Road:
    """Lanes are counted per direction, and numbered from 0 at the centre line."""

    lanes: int
    cross_lanes: int
    lane_width: float
    curvature: float
    segment_length: float

    @property
    def carriageways(self) -> range:
        return range(0, 4, 1 if self.cross_lanes else 2)

    def lane_count(self, carriageway: int) -> int:
        return self.cross_lanes if carriageway % 2 else self.lanes

    def edge(self, carriageway: int) -> float:
        """How far left of the centre line the carriageway's lanes end: a negative number."""
        return -self.lane_count(carriageway) * self.lane_width

    def lane_offset(self, lane: int) -> float:
        return -(lane + 0.5) * self.lane_width

    def reach(self, carriageway: int) -> float:
        """How far the carriageway runs to either side of the origin."""
        return 110.0 if carriageway % 2 else 200.0

    def junction_reach(self, carriageway: int) -> float:
        """How far the junction runs to either side of the origin; 0 when there is none."""
        return _SETBACK - self.edge(carriageway + 1) if self.cross_lanes else 0.0

    def centre_line(self, carriageway: int) -> Path:
        return Path(carriageway, curvature=self.curvature * (1 if carriageway == FORWARD else -1))

    def turn(self, carriageway: int, side: int) -> Turn:
        """Left turns join the innermost lanes, right turns the outermost."""
        target = (carriageway + side) % 4
        if side == LEFT:
            lane, exit_lane, radius = 0, 0, _LEFT_TURN_RADIUS
        else:
            lane, exit_lane = self.lane_count(carriageway) - 1, self.lane_count(target) - 1
            radius = _SETBACK + self.lane_width / 2
        offset = self.lane_offset(lane)
        start = -side * self.lane_offset(exit_lane) - radius
        end = start + radius * pi / 2
        return Turn(
            Path(carriageway, offset, side / radius, (start, end)),
            lane,
            enters=-self.junction_reach(carriageway),
            leaves=end + self.junction_reach(target) - radius - side * offset,
            exit_carriageway=target,
            exit_lane=exit_lane,
        )
