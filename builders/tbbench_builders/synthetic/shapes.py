"""What things look like: flat-coloured quadrilaterals, listed in the order they are painted.

A shape fills the unit box: x (forward) and y (left) from -0.5 to 0.5, z from 0 to 1. Every shape
is the same on its left and right, so a mirrored world needs no mirrored shapes.
"""

from collections.abc import Iterator
from functools import cache

import numpy as np

from tbbench_builders.synthetic.drive import Colour
from tbbench_builders.synthetic.roads import Floats

Span = tuple[float, float]
Face = tuple[Floats, Colour]

# Stands for the thing's own colour.
PAINT: Colour = (-1, -1, -1)
_GLASS, _WINDSCREEN, _BLACK = (38, 48, 62), (150, 176, 204), (24, 24, 26)
# Lamps, and nothing else, are fully red: the painter leaves those unshaded.
_HEADLIGHT, _TAIL_LIGHT = (255, 252, 214), (255, 30, 20)
_WHITE, _SKIN, _TROUSERS = (236, 236, 232), (206, 160, 126), (44, 50, 76)
_FRONT, _BACK, _LEFT, _RIGHT, _TOP = range(5)


@cache
def shape(name: str) -> tuple[Floats, Floats]:
    """Faces, counter-clockwise from outside, and their colours."""
    faces, colours = zip(*_SHAPES[name](), strict=True)
    return np.array(faces), np.array(colours, float)


def _block(x: Span, width: float, z: Span, top: tuple[Span, float] | None = None) -> Floats:
    """Five faces, each from its lower left corner; `top` gives the top its own x and width."""
    rings = [
        [(front, -w / 2, h), (front, w / 2, h), (back, w / 2, h), (back, -w / 2, h)]
        for ((back, front), w), h in zip(((x, width), top or (x, width)), z, strict=True)
    ]
    faces = [[0, 1, 5, 4], [2, 3, 7, 6], [1, 2, 6, 5], [3, 0, 4, 7], [4, 5, 6, 7]]
    return np.array(rings, float).reshape(8, 3)[faces]


def _solid(block: Floats, colour: Colour) -> Iterator[Face]:
    return ((face, colour) for face in block)


def _patch(face: Floats, across: Span, up: Span) -> Floats:
    u, v = np.array(across)[[0, 1, 1, 0], None], np.array(up)[[0, 0, 1, 1], None]
    lower, upper = face[0] + u * (face[1] - face[0]), face[3] + u * (face[2] - face[3])
    return np.asarray(lower + v * (upper - lower))


def _flanks(block: Floats, across: Span, up: Span, colour: Colour) -> Iterator[Face]:
    """The same patch on both sides; `across` runs from front to back."""
    yield _patch(block[_LEFT], across, up), colour
    yield _patch(block[_RIGHT], (1 - across[1], 1 - across[0]), up), colour


def _wheels(axles: Span, length: float, height: float) -> Iterator[Face]:
    for x in axles:
        for y in (-0.42, 0.42):
            tyre = _block((x - length / 4, x + length / 4), 0.15, (0, height / 3))
            yield from _solid(tyre[:_TOP] + np.array([0, y, 0]), _BLACK)


def _wheel_sides(axles: Span, length: float, height: float) -> Iterator[Face]:
    """Discs on both flanks, each a fan of four quadrilaterals."""
    angles = np.radians(45 * (2 * np.arange(4)[:, None] + np.arange(3)))
    fan = np.pad(np.exp(1j * angles), ((0, 0), (1, 0)))
    for radius, colour in ((0.5, _BLACK), (0.24, (168, 170, 174))):
        for x in axles:
            for y in (-0.5, 0.5):
                xs = x - np.sign(y) * fan.real * radius * length
                zs = (0.5 + fan.imag * radius) * height
                yield from _solid(np.stack([xs, np.full_like(xs, y), zs], axis=-1), colour)


def _lamps(face: Floats, up: Span, colour: Colour) -> Iterator[Face]:
    yield _patch(face, (0.04, 0.27), up), colour
    yield _patch(face, (0.73, 0.96), up), colour


def _chassis(bottom: float, top: float, axles: Span, wheel: Span) -> Iterator[Face]:
    body = _block((-0.5, 0.5), 1, (bottom, top))
    yield from _wheels(axles, wheel[0], 3 * bottom)
    yield from _solid(body, PAINT)
    yield from _wheel_sides(axles, *wheel)
    yield _patch(body[_FRONT], (0.02, 0.98), (0.44, 0.9)), _BLACK
    yield from _lamps(body[_FRONT], (0.5, 0.84), _HEADLIGHT)
    yield _patch(body[_FRONT], (0.3, 0.7), (0.1, 0.3)), _BLACK
    yield _patch(body[_BACK], (0, 1), (0, 0.2)), (52, 52, 56)
    yield _patch(body[_BACK], (0.02, 0.98), (0.54, 0.92)), (44, 30, 30)
    yield from _lamps(body[_BACK], (0.58, 0.88), _TAIL_LIGHT)
    yield _patch(body[_BACK], (0.38, 0.62), (0.28, 0.46)), _WHITE


def _car() -> Iterator[Face]:
    yield from _chassis(0.15, 0.6, (-0.3, 0.31), (0.15, 0.44))
    cabin = _block((-0.42, 0.24), 0.96, (0.6, 1), top=((-0.3, 0.06), 0.78))
    yield from _solid(cabin, PAINT)
    yield _patch(cabin[_FRONT], (0.05, 0.95), (0.06, 0.92)), _WINDSCREEN
    yield _patch(cabin[_BACK], (0.1, 0.9), (0.2, 0.86)), _GLASS
    for across in ((0.06, 0.5), (0.55, 0.9)):
        yield from _flanks(cabin, across, (0.08, 0.85), _GLASS)


def _truck() -> Iterator[Face]:
    yield from _chassis(0.12, 0.36, (-0.28, 0.34), (0.13, 0.3))
    # One convex block, so that neither the cab nor the load has to be painted first.
    upper = _block((-0.5, 0.5), 1, (0.36, 1), top=((-0.5, 0.42), 1))
    yield from _solid(upper, PAINT)
    yield _patch(upper[_FRONT], (0.06, 0.94), (0.18, 0.66)), _WINDSCREEN
    yield from _flanks(upper, (0.03, 0.18), (0.2, 0.62), _GLASS)
    yield from _flanks(upper, (0.25, 0.99), (0.02, 0.97), _WHITE)
    for across in ((0.03, 0.49), (0.51, 0.97)):
        yield _patch(upper[_BACK], across, (0.02, 0.97)), _WHITE


def _bus() -> Iterator[Face]:
    yield from _chassis(0.1, 0.36, (-0.27, 0.31), (0.09, 0.3))
    upper = _block((-0.5, 0.5), 1, (0.36, 1))
    yield from _solid(upper, PAINT)
    yield _patch(upper[_FRONT], (0.05, 0.95), (0.08, 0.8)), _WINDSCREEN
    yield _patch(upper[_BACK], (0.14, 0.86), (0.45, 0.82)), _GLASS
    for start in np.arange(6) * 0.16 + 0.03:
        yield from _flanks(upper, (start, start + 0.14), (0.2, 0.78), _GLASS)


def _head(x: Span) -> Iterator[Face]:
    head = _block(x, 0.3, (0.85, 1))
    yield from _solid(head, (70, 48, 34))
    yield _patch(head[_FRONT], (0, 1), (0, 0.75)), _SKIN
    yield from _flanks(head, (0, 0.55), (0, 0.7), _SKIN)


def _pedestrian() -> Iterator[Face]:
    for y in (-0.17, 0.17):
        yield from _solid(_block((-0.15, 0.15), 0.24, (0, 0.48)) + np.array([0, y, 0]), _TROUSERS)
    yield from _solid(_block((-0.2, 0.2), 0.66, (0.48, 0.84), top=((-0.2, 0.2), 0.8)), PAINT)
    yield from _head((-0.16, 0.18))


def _cyclist() -> Iterator[Face]:
    yield from _solid(_block((-0.5, 0.5), 0.1, (0.1, 0.28))[:_LEFT], _BLACK)
    yield from ((face * [1, 0.1, 1], c) for face, c in _wheel_sides((-0.3, 0.3), 0.4, 0.4))
    yield from _solid(_block((-0.04, 0.06), 0.5, (0.14, 0.56), ((-0.18, -0.02), 0.55)), _TROUSERS)
    yield from _solid(_block((-0.18, -0.02), 0.6, (0.56, 0.85), ((-0.02, 0.16), 0.75)), PAINT)
    yield from _head((0.05, 0.18))


def _cone() -> Iterator[Face]:
    cone = _block((-0.5, 0.5), 1, (0, 1), top=((-0.08, 0.08), 0.16))
    yield from _solid(cone, (250, 112, 24))
    yield from ((_patch(face, (0, 1), (0.45, 0.68)), _WHITE) for face in cone[:_TOP])


def _sign() -> Iterator[Face]:
    yield from _solid(_block((-0.2, 0.2), 0.1, (0, 0.72)), (130, 132, 136))
    plate = _block((-0.2, 0.2), 1, (0.72, 1))
    yield from _solid(plate, (150, 152, 156))
    yield plate[_BACK], (30, 70, 170)
    yield _patch(plate[_BACK], (0.2, 0.8), (0.4, 0.6)), _WHITE


def _tree() -> Iterator[Face]:
    yield from _solid(_block((-0.05, 0.05), 0.1, (0, 0.3))[:_TOP], (96, 72, 50))
    for (low, high), z in (((0.2, 0.5), (0.3, 0.45)), ((0.5, 0.44), (0.45, 0.75)),
                           ((0.44, 0.12), (0.75, 1))):  # fmt: skip
        yield from _solid(_block((-low, low), 2 * low, z, ((-high, high), 2 * high))[:_TOP], PAINT)


def _building() -> Iterator[Face]:
    for wall in _block((-0.5, 0.5), 1, (0, 1))[:_TOP]:
        yield wall, PAINT
        yield _patch(wall, (0, 1), (0.95, 1)), (92, 84, 80)
        for x in (0.1, 0.4, 0.7):
            for z in (0.12, 0.4, 0.68):
                yield _patch(wall, (x, x + 0.2), (z, z + 0.16)), (78, 94, 116)


_SHAPES = {
    draw.__name__.lstrip("_"): draw
    for draw in (_car, _truck, _bus, _pedestrian, _cyclist, _cone, _sign, _tree, _building)
}
