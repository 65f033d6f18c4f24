"""The unlabelled surroundings of a drive, in the road's frame: ground, markings and roadside."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from tbbench_builders.synthetic.drive import Colour
from tbbench_builders.synthetic.roads import (
    PARKING_WIDTH,
    PAVEMENT_WIDTH,
    Floats,
    Path,
    Points,
    Road,
)

_WHITE, _YELLOW = (232, 232, 226), (232, 192, 48)
_WALLS: tuple[Colour, ...] = (
    (214, 198, 170), (176, 112, 88), (196, 196, 192), (226, 214, 192), (150, 140, 132),
    (204, 168, 120),
)  # fmt: skip
_LEAVES: tuple[Colour, ...] = ((70, 122, 56), (92, 138, 58), (56, 104, 54), (132, 142, 56))


@dataclass(frozen=True)
class Prop:
    shape: str
    size: tuple[float, float, float]
    colour: Colour
    point: complex
    heading: float


def ground(road: Road, rng: np.random.Generator) -> Iterator[tuple[Points, Colour]]:
    """Batches of flat quadrilaterals, the lowest first."""
    grey = int(rng.integers(72, 104))
    surfaces = (
        (PARKING_WIDTH + PAVEMENT_WIDTH, (176, 172, 164)),
        (PARKING_WIDTH, (grey, grey, grey + 5)),
    )
    for outside, colour in surfaces:
        for carriageway in road.carriageways:
            if carriageway < 2:
                reach, half = road.reach(carriageway), outside - road.edge(carriageway)
                cuts = _cuts(road, -reach, reach)
                yield _strips(road.centre_line(carriageway), cuts[:-1], cuts[1:], 0, half), colour
    for carriageway in road.carriageways:
        yield from _markings(road, carriageway)


def props(road: Road, rng: np.random.Generator) -> Iterator[Prop]:
    """Trees and buildings, set back so far that they hide nothing near the junction."""
    built_up = rng.uniform(0.25, 0.85)
    for carriageway in road.carriageways:
        line, reach = road.centre_line(carriageway), road.reach(carriageway)
        verge = road.edge(carriageway) - PARKING_WIDTH - PAVEMENT_WIDTH
        for lot in np.arange(8 - reach, reach, 16):
            along = np.array(lot + rng.uniform(-1.5, 1.5))
            # Only one of the two roads builds on a corner.
            if road.cross_lanes and (
                abs(along) < road.junction_reach(carriageway) + (24 if carriageway % 2 else 8)
            ):
                continue
            if rng.random() < built_up:
                name, colours = "building", _WALLS
                size = rng.uniform(9, 13), rng.uniform(8, 11), rng.uniform(7, 13)
            else:
                name, colours, crown = "tree", _LEAVES, rng.uniform(3, 4.6)
                size = crown, crown, rng.uniform(5.5, 9)
            point = line.at(along, verge - size[1] / 2 - rng.uniform(0.5, 3))
            heading = float(line.heading(along)) + (name == "tree") * rng.uniform(0, 1.5)
            yield Prop(name, size, colours[rng.integers(len(colours))], complex(point), heading)


def _cuts(road: Road, start: float, end: float) -> Floats:
    return np.linspace(start, end, int((end - start) / (6 if road.curvature else 30)) + 2)


def _strips(line: Path, starts: Floats, ends: Floats, left: Floats | float, half: float) -> Points:
    along = np.column_stack([starts, ends, ends, starts])
    return line.at(along, left + half * np.array([-1.0, -1.0, 1.0, 1.0]))


def _markings(road: Road, carriageway: int) -> Iterator[tuple[Points, Colour]]:
    line, edge = road.centre_line(carriageway), road.edge(carriageway)
    inner, outer = road.junction_reach(carriageway), road.reach(carriageway)
    for start, end in ((-outer, -inner), (inner, outer)):
        cuts, dashes = _cuts(road, start, end), np.arange(start + 1, end - 3, 8)
        yield _strips(line, cuts[:-1], cuts[1:], -0.14, 0.055), _YELLOW
        yield _strips(line, cuts[:-1], cuts[1:], edge, 0.06), _WHITE
        for lane in range(1, road.lane_count(carriageway)):
            yield _strips(line, dashes, dashes + 3, -lane * road.lane_width, 0.07), _WHITE
    if road.cross_lanes:
        zebra = np.arange(edge + 0.5, -edge, 1.1)[:, None]
        starts = np.full(len(zebra), 0.5 - inner)
        yield _strips(line, starts, starts + 2.4, zebra, 0.25), _WHITE
