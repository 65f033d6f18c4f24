"""A pinhole camera that looks straight ahead. Pixel centres have whole coordinates."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from tbbench_builders.synthetic.roads import Floats

NEAR = 0.3
# Takes forward, left, up to a camera's right, down, forward.
TO_OPTICAL = np.array([[0.0, -1.0, 0.0], [0.0, 0.0, -1.0], [1.0, 0.0, 0.0]])

_BOX_EDGES = np.array(
    [edge for n in range(4) for edge in ((n, (n + 1) % 4), (n + 4, (n + 1) % 4 + 4), (n, n + 4))]
)


@dataclass(frozen=True)
class Camera:
    width: int
    height: int
    focal: float
    cx: float
    cy: float

    @property
    def matrix(self) -> Floats:
        return np.array([[self.focal, 0, self.cx], [0, self.focal, self.cy], [0, 0, 1]])

    def with_long_side(self, pixels: int | None) -> Self:
        scale = pixels / max(self.width, self.height) if pixels else 1
        return type(self)(
            round(self.width * scale),
            round(self.height * scale),
            self.focal * scale,
            (self.cx + 0.5) * scale - 0.5,
            (self.cy + 0.5) * scale - 0.5,
        )

    def project(self, points: Floats) -> Floats:
        """Pixels of points given as forward, left and up."""
        return np.asarray([self.cx, self.cy] - self.focal * points[..., 1:] / points[..., :1])

    def bounds(self, corners: Floats) -> tuple[Floats, Floats]:
        """Boxes' left, top, right and bottom within the picture, and the share that it cuts off.

        The share is 1 for a box that is out of view.
        """
        ends = corners[..., _BOX_EDGES, :]
        depth = ends[..., :1]
        other, other_depth = ends[..., ::-1, :], depth[..., ::-1, :]
        # An end behind the camera slides along its edge to the near plane.
        crossing = (depth < NEAR) & (other_depth > NEAR)
        slide = np.divide(
            NEAR - depth, other_depth - depth, out=np.zeros_like(depth), where=crossing
        )
        ahead = crossing | (depth >= NEAR)
        pixels = self.project(np.where(ahead, ends + slide * (other - ends), 1.0))
        low = np.where(ahead, pixels, 1e9).min(axis=(-3, -2))
        high = np.where(ahead, pixels, -1e9).max(axis=(-3, -2))
        limit = [self.width - 1, self.height - 1]
        seen_low, seen_high = low.clip(0, limit), high.clip(0, limit)
        seen = (seen_high - seen_low).clip(0).prod(axis=-1) / (high - low).prod(axis=-1)
        return np.concatenate([seen_low, seen_high], axis=-1), 1 - seen
