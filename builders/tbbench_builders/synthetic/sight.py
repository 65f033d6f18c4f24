"""Where boxes are as seen from the ego's camera: which touch, and which hide which."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Self

import numpy as np
from numpy.typing import NDArray

from tbbench_builders.synthetic.drive import CAMERA_HEIGHT, Actor
from tbbench_builders.synthetic.roads import Floats, Points


@dataclass(frozen=True)
class Boxes:
    """Actors' boxes, by actor and frame. The camera is at 0 and looks along +x; +y is left."""

    centres: Points
    headings: Floats
    sizes: Floats  # by actor only
    footprints: Points  # four corners each
    bearings: Floats  # the rightmost and the leftmost

    @classmethod
    def of(cls, actors: Sequence[Actor], ego: Actor) -> Self:
        centres = (np.array([a.points for a in actors]) - ego.points) * np.exp(-1j * ego.headings)
        headings = np.array([a.headings for a in actors]) - ego.headings
        sizes = np.array([a.size for a in actors])
        corners = sizes[:, :1] * [0.5, 0.5, -0.5, -0.5] + sizes[:, 1:2] * [0.5j, -0.5j, -0.5j, 0.5j]
        footprints = centres[..., None] + np.exp(1j * headings)[..., None] * corners[:, None]
        spread = np.sort(np.angle(footprints * centres.conj()[..., None]))[..., [0, -1]]
        return cls(centres, headings, sizes, footprints, np.angle(centres)[..., None] + spread)

    def joined(self, other: Self) -> Self:
        names = [field.name for field in fields(self)]
        return type(self)(*(np.concatenate([getattr(self, n), getattr(other, n)]) for n in names))

    def corners(self) -> Floats:
        """The eight corners as forward, left and up from the camera; the lower four first."""
        flat = np.tile(self.footprints, 2)
        up = self.sizes[:, None, 2:] * np.repeat([0, 1], 4) - CAMERA_HEIGHT
        return np.stack([flat.real, flat.imag, np.broadcast_to(up, flat.shape)], axis=-1)

    def comes_near(self, one: Self) -> bool:
        """Whether any box ever comes within about 2 m ahead of `one`, or 0.3 m beside it."""
        relative = self.headings - one.headings
        cos, sin = np.abs(np.cos(relative)), np.abs(np.sin(relative))
        apart = np.zeros(relative.shape, bool)
        for first, second in ((self, one), (one, self)):
            gap = (second.centres - first.centres) * np.exp(-1j * first.headings)
            (length, width), (other_length, other_width) = (
                boxes.sizes.T[:2, :, None] / 2 + [[[1.0]], [[0.15]]] for boxes in (first, second)
            )
            apart |= np.abs(gap.real) > length + other_length * cos + other_width * sin
            apart |= np.abs(gap.imag) > width + other_length * sin + other_width * cos
        return not apart.all()

    def in_front_of(self, other: Self) -> NDArray[np.bool_]:
        """Where a box is nearer than the other and shares a bearing with it."""
        return np.asarray(
            (np.abs(self.centres) < np.abs(other.centres))
            & (self.bearings[..., 0] < other.bearings[..., 1])
            & (self.bearings[..., 1] > other.bearings[..., 0])
        )

    def hidden(self) -> Floats:
        """The share of each box's outline that nearer boxes cover, from a grid of sight lines."""
        distances = np.abs(self.centres)
        heights = self.sizes[:, None, 2:] * [0, 1] - CAMERA_HEIGHT
        elevations = heights / distances[..., None]

        def covered(spans: Floats, lines: int) -> NDArray[np.bool_]:
            """By frame, target, cover and sight line."""
            low, high = spans.T[..., None]
            rays = (low + (high - low) * (np.arange(lines) + 0.5) / lines)[:, :, None]
            return np.asarray((low[:, None] < rays) & (rays < high[:, None]))

        nearer = distances.T[:, None, :, None] < distances.T[:, :, None, None]
        across = (covered(self.bearings, 8) & nearer).astype(np.float32).swapaxes(2, 3)
        covers = across @ covered(elevations, 4).astype(np.float32)
        return np.asarray((covers > 0).mean(axis=(2, 3)).T)
