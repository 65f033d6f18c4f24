"""Drives as ONCE sequences: 2 Hz, every second frame labelled, pictures from cam03."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import cv2
import msgspec
import numpy as np
from numpy.typing import NDArray

from tbbench_builders.synthetic.camera import Camera
from tbbench_builders.synthetic.drive import CAMERA_HEIGHT, FRAME_SECONDS, Drive
from tbbench_builders.synthetic.painting import Painter, encode
from tbbench_builders.synthetic.roots import claim, put
from tbbench_builders.synthetic.sight import Boxes

_NAMES = {
    "car": "Car",
    "truck": "Truck",
    "bus": "Bus",
    "pedestrian": "Pedestrian",
    "cyclist": "Cyclist",
}
_CAMERA = Camera(1920, 1020, 1300.0, 945.0, 519.0)
_DISTORTION = (-0.31, 0.10, 0.0003, -0.0004, -0.016)  # k1, k2, p1, p2, k3
# The lidar's axes are left, backward and up, so its x + iy is -i times the vehicle's.
_TO_LIDAR = -1j
_CAMERA_POINT, _CAMERA_UP = -0.14 - 0.37j, -0.30
_CAM_TO_VELO = [
    [-1.0, 0.0, 0.0, _CAMERA_POINT.real],
    [0.0, 0.0, -1.0, _CAMERA_POINT.imag],
    [0.0, -1.0, 0.0, _CAMERA_UP],
    [0.0, 0.0, 0.0, 1.0],
]


def once_sequence(drive: Drive) -> str:
    return f"{drive.number:06d}"


def once_frame_id(drive: Drive, frame: int) -> str:
    """The drive's `still_frames` are labelled; those halfway between them are not."""
    return str(1_616_000_000_000 + drive.number * 20_000 + round(frame * FRAME_SECONDS * 1000))


def once_actors(drive: Drive) -> list[int]:
    """The index in `drive.actors` of each box of a frame: ONCE labels no cones or signs."""
    return [index for index, actor in enumerate(drive.actors) if actor.category in _NAMES]


def write_once(
    drives: Sequence[Drive], root: Path, *, images: bool = True, image_size: int | None = None
) -> None:
    names = [once_sequence(drive) for drive in drives]
    claim(root, names, replacing=[root / "data"])
    camera = _CAMERA.with_long_side(image_size)
    for split, members in (("train", names[::2]), ("val", names[1::2])):
        put(root / "ImageSets" / f"{split}.txt", "".join(f"{name}\n" for name in members))
    for name, drive in zip(names, drives, strict=True):
        folder, frames = root / "data" / name, range(0, drive.frames, drive.still_frames.step // 2)
        put(folder / f"{name}.json", msgspec.json.encode(_sequence(drive, camera, frames)))
        if images:
            wide, lookup = _lens(camera)
            painter = Painter(drive, wide)
            for frame in frames:
                picture = cv2.remap(painter.paint(frame), lookup, None, cv2.INTER_LINEAR)
                path = folder / "cam03" / f"{once_frame_id(drive, frame)}.jpg"
                put(path, encode(picture, ".jpg"))


def _sequence(drive: Drive, camera: Camera, frames: range) -> dict[str, Any]:
    annotations, entries = _annotations(drive, camera), []
    for frame in frames:
        yaw = float(drive.ego.headings[frame]) + np.pi / 2
        lidar = complex(drive.ego.points[frame] - _CAMERA_POINT * np.exp(1j * yaw))
        rotation = [0.0, 0.0, float(np.sin(yaw / 2)), float(np.cos(yaw / 2))]
        entry: dict[str, Any] = {
            "sequence_id": once_sequence(drive),
            "frame_id": once_frame_id(drive, frame),
            "pose": [*rotation, lidar.real, lidar.imag, 0.0],
        }
        if frame in annotations:
            entry["annos"] = annotations[frame]
        entries.append(entry)
    return {
        "meta_info": {
            "weather": "sunny",
            "period": "morning",
            "image_size": [camera.width, camera.height],
            "point_feature_num": 4,
        },
        "calib": {
            "cam03": {
                "cam_to_velo": _CAM_TO_VELO,
                "cam_intrinsic": camera.matrix.tolist(),
                "distortion": _DISTORTION,
            }
        },
        "frames": entries,
    }


def _annotations(drive: Drive, camera: Camera) -> dict[int, dict[str, Any]]:
    actors = [drive.actors[index] for index in once_actors(drive)]
    boxes = Boxes.of(actors, drive.ego)
    centres = boxes.centres * _TO_LIDAR + _CAMERA_POINT
    heights = boxes.sizes[:, 2] / 2 - CAMERA_HEIGHT + _CAMERA_UP
    yaws = np.angle(np.exp(1j * boxes.headings) * _TO_LIDAR)
    # As in the real set, 2D boxes fit an undistorted picture, not the one on disk.
    bounds, cut = camera.bounds(boxes.corners()[:, drive.still_frames])
    bounds[cut == 1] = -1
    return {
        frame: {
            "names": [_NAMES[actor.category] for actor in actors],
            "boxes_3d": np.column_stack(
                [
                    centres[:, frame].real,
                    centres[:, frame].imag,
                    heights,
                    boxes.sizes,
                    yaws[:, frame],
                ]
            ).tolist(),
            "boxes_2d": {"cam03": bounds[:, n].round(2).tolist()},
        }
        for n, frame in enumerate(drive.still_frames)
    }


@cache
def _lens(camera: Camera) -> tuple[Camera, NDArray[np.float32]]:
    """A pinhole camera that sees all that the lens does, and its pixel for each of the lens's."""
    k1, k2, p1, p2, k3 = _DISTORTION
    radii = np.linspace(0, 1.4, 500)
    gains = 1 + k1 * radii**2 + k2 * radii**4 + k3 * radii**6
    rows, columns = np.ogrid[: camera.height, : camera.width]
    rays = seen = (columns - camera.cx + 1j * (rows - camera.cy)) / camera.focal
    # The radial part is inverted by table; the tiny tangential part settles in a few rounds.
    for _ in range(3):
        tangential = 2 * complex(p2, p1) * np.abs(rays) ** 2 + complex(p2, -p1) * rays**2
        radial = seen - tangential
        rays = radial / np.interp(np.abs(radial), radii * gains, gains)
    pixels = np.stack([rays.real, rays.imag], axis=-1) * camera.focal
    centre = 1 - np.floor(pixels.min(axis=(0, 1)))
    width, height = np.ceil(pixels.max(axis=(0, 1)) + centre + 2).astype(int).tolist()
    wide = Camera(width, height, camera.focal, *centre.tolist())
    return wide, (pixels + centre).astype(np.float32)
