"""Drives as KITTI tracking sequences, numbered by position. A track id is an actor's index."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from tbbench_builders.synthetic.drive import FRAME_SECONDS, Drive
from tbbench_builders.synthetic.kitti_labels import (
    IMU,
    Label,
    calibration,
    kitti_camera,
    labels,
    numbers,
)
from tbbench_builders.synthetic.painting import Painter, encode
from tbbench_builders.synthetic.roots import claim, put

_EARTH_RADIUS = 6_378_137.0
# Latitude and longitude, in radians, and altitude of the world's origin.
_LATITUDE, _LONGITUDE, _ALTITUDE = 0.855, 0.147, 112.0


def write_kitti_tracking(
    drives: Sequence[Drive], root: Path, *, images: bool = True, image_size: int | None = None
) -> None:
    camera, training = kitti_camera(images, image_size), root / "training"
    claim(root, range(len(drives)), replacing=[training])
    calib = calibration(camera, ("R_rect", "Tr_velo_cam", "Tr_imu_velo"))
    for position, drive in enumerate(drives):
        name, frames = f"{position:04d}", range(drive.frames)
        rows = (
            _line(frame, label)
            for frame, found in enumerate(labels(drive, camera, frames))
            for label in found
        )
        put(training / "label_02" / f"{name}.txt", "".join(rows))
        put(training / "calib" / f"{name}.txt", "".join(f"{line}  \n" for line in calib))
        put(training / "oxts" / f"{name}.txt", _oxts(drive))
        if images:
            painter, folder = Painter(drive, camera), training / "image_02" / name
            for frame in frames:
                put(folder / f"{frame:06d}.png", encode(painter.paint(frame), ".png"))


def _line(frame: int, label: Label) -> str:
    if label.ignored:
        values = [-10, *label.bounds, -1000, -1000, -1000, -10, -1, -1, -1]
        return f"{frame} -1 DontCare -1 -1 {numbers(values, '.6f')}\n"
    level = (label.truncation > 0.01) + (label.truncation > 0.5)
    values = [label.alpha, *label.bounds, *label.box]
    return (
        f"{frame} {label.actor} {label.type} {level} {label.occlusion} {numbers(values, '.6f')}\n"
    )


def _oxts(drive: Drive) -> str:
    """The IMU's positions, through a Mercator projection that is true at the first of them."""
    noses = np.exp(1j * drive.ego.headings)
    points = drive.ego.points + noses * complex(*IMU[:2])
    first_latitude = _LATITUDE + points[0].imag / _EARTH_RADIUS
    radius = _EARTH_RADIUS * np.cos(first_latitude)
    north = np.arcsinh(np.tan(first_latitude)) + (points.imag - points[0].imag) / radius
    velocity = np.gradient(points, FRAME_SECONDS)
    own_velocity = velocity / noses

    rows = np.zeros((drive.frames, 25))
    rows[:, 0] = np.degrees(np.arctan(np.sinh(north)))
    rows[:, 1] = np.degrees(_LONGITUDE + points.real / radius)
    rows[:, 2] = _ALTITUDE
    rows[:, 5] = np.angle(noses)
    rows[:, 6:10] = np.transpose(
        [velocity.imag, velocity.real, own_velocity.real, own_velocity.imag]
    )
    rows[:, [13, 16]] = 9.81
    rows[:, [19, 22]] = np.gradient(drive.ego.headings, FRAME_SECONDS)[:, None]
    return "".join(f"{numbers(row, '.14g')} 4 10 4 4 0 \n" for row in rows.tolist())
