"""Calibration and label rows, as KITTI's object and tracking sets share them.

The drive's camera is camera 2, the one that takes the pictures. Labels are in the frame of
camera 0, which sits 6 cm to its right.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from scipy.spatial.transform import Rotation

from tbbench_builders.synthetic.camera import TO_OPTICAL, Camera
from tbbench_builders.synthetic.drive import CAMERA_HEIGHT, Drive
from tbbench_builders.synthetic.roads import Floats
from tbbench_builders.synthetic.sight import Boxes

# KITTI has no class for a bus.
_TYPES = {
    "car": "Car",
    "truck": "Truck",
    "bus": "Truck",
    "pedestrian": "Pedestrian",
    "cyclist": "Cyclist",
    "cone": "Misc",
    "sign": "Misc",
}
_CAMERA = Camera(1242, 375, 721.5, 609.6, 172.9)
# Where camera 0 is from each camera: right, down, forward.
_CAMERA_0 = np.array([[0, 0, 0], [-0.54, 0, 0], [0.06, 0, 0.003], [-0.47, 0, 0.003]])
# Where the IMU and the lidar are from the drive's camera: forward, left, up.
IMU = np.array([-1.08, -0.32, -0.72])
_LIDAR = np.array([-0.27, -0.06, 0.08])
_LABELLED_METERS = 60.0


@dataclass(frozen=True)
class Label:
    """An actor in view. One that is too far away has only a 2D box, as `DontCare`."""

    actor: int
    type: str
    truncation: float
    occlusion: int
    alpha: float
    bounds: list[float]
    box: list[float]  # height, width, length, x, y, z, rotation_y

    @property
    def ignored(self) -> bool:
        return self.type == "DontCare"


def kitti_camera(images: bool, image_size: int | None) -> Camera:
    """Only a KITTI picture tells its size, so without pictures the size stays the real one."""
    return _CAMERA.with_long_side(image_size if images else None)


def calibration(camera: Camera, keys: tuple[str, str, str]) -> list[str]:
    """Lines for the four cameras, then for `keys`: rectification, lidar to camera, IMU to lidar."""
    rectify = Rotation.from_rotvec([0.004, -0.007, -0.01]).as_matrix()
    lidar = np.column_stack([TO_OPTICAL, TO_OPTICAL @ _LIDAR - _CAMERA_0[2]])
    matrices = [camera.matrix @ np.column_stack([np.eye(3), shift]) for shift in _CAMERA_0]
    matrices += [rectify, rectify.T @ lidar, np.column_stack([np.eye(3), IMU - _LIDAR])]
    return [
        f"{key} {numbers(matrix.ravel(), '.12e')}"
        for key, matrix in zip(("P0:", "P1:", "P2:", "P3:", *keys), matrices, strict=True)
    ]


def numbers(values: Iterable[float], style: str) -> str:
    return " ".join(format(value, style) for value in values)


def labels(drive: Drive, camera: Camera, frames: range) -> Iterator[list[Label]]:
    """For each frame, the actors in view, those that are ignored last."""
    boxes = Boxes.of(drive.actors, drive.ego)
    corners = boxes.corners()[:, frames]
    # Who is in view must not depend on how the picture's size was rounded.
    bounds, truncations = camera.bounds(corners)[0], _CAMERA.bounds(corners)[1]
    occlusions = np.digitize(boxes.hidden()[:, frames], [0.1, 0.5])
    centres = boxes.centres[:, frames]
    x, z = -centres.imag - _CAMERA_0[2, 0], centres.real - _CAMERA_0[2, 2]
    rotations = _wrapped(-boxes.headings[:, frames] - np.pi / 2)
    alphas = _wrapped(rotations - np.arctan2(x, z))
    for n in range(len(frames)):
        found = []
        for index in np.flatnonzero(truncations[:, n] < 0.98).tolist():
            actor, at = drive.actors[index], (index, n)
            found.append(
                Label(
                    index,
                    _TYPES[actor.category] if abs(centres[at]) < _LABELLED_METERS else "DontCare",
                    float(truncations[at]),
                    int(occlusions[at]),
                    float(alphas[at]),
                    bounds[at].tolist(),
                    [*actor.size[::-1], x[at], CAMERA_HEIGHT, z[at], rotations[at]],
                )
            )
        yield sorted(found, key=lambda label: label.ignored)


def _wrapped(angles: Floats) -> Floats:
    return np.asarray(np.angle(np.exp(1j * angles)))
