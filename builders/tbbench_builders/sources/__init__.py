"""Readers of the driving sources. Each module has `find_scenes` and `read_scene`."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Literal, Protocol, cast, get_args

import numpy as np

from tbbench.errors import InputError
from tbbench_builders.scene import Scene

Source = Literal["kitti", "kitti_tracking", "once", "av2"]
SOURCES: tuple[str, ...] = get_args(Source)
# Work and memory grow with the square of this; real frames hold a few hundred at most.
MAX_BOXES_PER_FRAME = 2000


@dataclass(frozen=True)
class SceneFiles:
    """Where a scene lies; known without opening it."""

    format: str
    name: str
    # The drive that it belongs to; None where the files do not tell.
    drive: str | None
    annotations: tuple[Path, ...]
    # One picture, or a folder of them.
    pictures: Path
    synthetic: bool

    @property
    def source(self) -> str:
        return "synthetic" if self.synthetic else self.format

    @property
    def group(self) -> str:
        return self.drive or f"{self.format}-unknown-drive"

    def read(self, images: bool = True) -> Scene:
        """The scene; without `images`, from its annotations alone."""
        scene = reader(self.format).read_scene(self, images)
        if (most := np.bincount(scene.boxes.frame).max(initial=0)) > MAX_BOXES_PER_FRAME:
            raise InputError(
                f"{self.annotations[0]}: a frame has {most:,} boxes, "
                f"and the limit is {MAX_BOXES_PER_FRAME:,}"
            )
        return scene


class Reader(Protocol):
    find_scenes: Callable[[Path], list[SceneFiles]]
    read_scene: Callable[[SceneFiles, bool], Scene]


def reader(source: str) -> Reader:
    return cast(Reader, import_module(f"{__name__}.{source}"))


def find_scenes(source: str, folder: str | Path) -> list[SceneFiles]:
    """The scenes of `source` in or near `folder`, by name."""
    return sorted(reader(source).find_scenes(Path(folder)), key=lambda scene: scene.name)
