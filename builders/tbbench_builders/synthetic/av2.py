"""Drives as Argoverse 2 sensor logs: `<root>/sensor/val/<log id>/`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any
from uuid import UUID, uuid5

import msgspec
import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from pyarrow import feather

from tbbench_builders.synthetic.camera import Camera
from tbbench_builders.synthetic.drive import CAMERA_HEIGHT, FRAME_SECONDS, Drive
from tbbench_builders.synthetic.lanes import lane_segments
from tbbench_builders.synthetic.painting import Painter, encode
from tbbench_builders.synthetic.roads import Floats, Points
from tbbench_builders.synthetic.roots import claim, put
from tbbench_builders.synthetic.sight import Boxes

_CAMERA_NAME = "ring_front_center"
_CAMERA = Camera(1550, 2048, 1776.0, 778.0, 1013.5)
_CAMERA_AHEAD, _CAMERA_ABOVE = 1.64, 1.40
_ORIGIN_HEIGHT = CAMERA_HEIGHT - _CAMERA_ABOVE
_ROAD_ALTITUDE = 12.0
_FRAME_NS = round(FRAME_SECONDS * 1e9)
_CATEGORIES = {
    "car": "REGULAR_VEHICLE",
    "truck": "BOX_TRUCK",
    "bus": "BUS",
    "pedestrian": "PEDESTRIAN",
    "cyclist": "BICYCLIST",
    "cone": "CONSTRUCTION_CONE",
    "sign": "SIGN",
}

Stamps = NDArray[np.int64]


def av2_timestamps(drive: Drive) -> list[int]:
    """Each frame's label timestamp, in nanoseconds."""
    jitter = np.random.default_rng([drive.seed % 2**64, 2]).integers(-1500, 1500, drive.frames)
    start = 315_970_000_000_000_001 + drive.number * 20 * 10**9
    return [start + frame * _FRAME_NS + 1000 * us for frame, us in enumerate(jitter.tolist())]


def av2_tracks(drive: Drive) -> list[str]:
    """Each actor's `track_uuid`."""
    log = UUID(drive.name)
    return [str(uuid5(log, str(index))) for index in range(len(drive.actors))]


def write_av2(
    drives: Sequence[Drive], root: Path, *, images: bool = True, image_size: int | None = None
) -> None:
    """Add a log a drive to those in `root`, with a picture about 10 ms before each frame."""
    logs = [root / "sensor" / "val" / drive.name for drive in drives]
    claim(root, logs, replacing=logs)
    camera = _CAMERA.with_long_side(image_size)
    for drive, log in zip(drives, logs, strict=True):
        labelled = np.array(av2_timestamps(drive))
        pictured = labelled - 9_000_003 - np.arange(drive.frames) * 370_001 % 4_000_000
        posed = np.unique(np.concatenate([labelled, labelled + 1, pictured, pictured + 50_000_000]))
        _write_table(log / "annotations.feather", _annotations(drive, labelled))
        _write_table(log / "city_SE3_egovehicle.feather", _poses(drive, labelled, posed))
        _write_calibration(log / "calibration", camera)
        name = f"log_map_archive_{drive.name}____SYN_city_{drive.number:05d}.json"
        put(log / "map" / name, msgspec.json.encode(_map(drive)))
        if images:
            painter, folder = Painter(drive, camera), log / "sensors" / "cameras" / _CAMERA_NAME
            frames = _at(pictured, labelled, np.arange(drive.frames, dtype=np.float64))
            for stamp, frame in zip(pictured, frames, strict=True):
                put(folder / f"{stamp}.jpg", encode(painter.paint(frame), ".jpg"))


def _write_table(path: Path, columns: dict[str, Any]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    feather.write_feather(pa.table(columns), path)


def _at(stamps: Stamps, labelled: Stamps, values: Floats) -> Floats:
    """Per-frame values at other times, carried on in a straight line at both ends."""
    first = (np.searchsorted(labelled, stamps, side="right") - 1).clip(0, len(labelled) - 2)
    share = (stamps - labelled[first]) / np.diff(labelled)[first]
    return np.asarray(values[first] + share * np.diff(values)[first])


def _rigid(points: Points, heights: Floats, yaws: Floats) -> dict[str, Floats]:
    # Half of a yaw from 0 to 2 pi makes qw negative for half of all headings.
    half, zero = yaws % (2 * np.pi) / 2, np.zeros(len(yaws))
    return {
        "qw": np.cos(half), "qx": zero, "qy": zero, "qz": np.sin(half),
        "tx_m": points.real, "ty_m": points.imag, "tz_m": heights,
    }  # fmt: skip


def _annotations(drive: Drive, labelled: Stamps) -> dict[str, Any]:
    boxes = Boxes.of(drive.actors, drive.ego)
    sizes = np.tile(boxes.sizes, (drive.frames, 1))
    centres = boxes.centres.T.ravel()
    lidar_points = 30_000 * sizes[:, 1] * sizes[:, 2] / np.abs(centres) ** 2
    return {
        "timestamp_ns": labelled.repeat(len(drive.actors)),
        "track_uuid": av2_tracks(drive) * drive.frames,
        "category": [_CATEGORIES[actor.category] for actor in drive.actors] * drive.frames,
        **dict(zip(("length_m", "width_m", "height_m"), sizes.T, strict=True)),
        **_rigid(
            centres + _CAMERA_AHEAD, sizes[:, 2] / 2 - _ORIGIN_HEIGHT, boxes.headings.T.ravel()
        ),
        "num_interior_pts": (lidar_points * (1 - boxes.hidden().T.ravel())).astype(np.int64),
    }


def _poses(drive: Drive, labelled: Stamps, stamps: Stamps) -> dict[str, Any]:
    x, y, yaws = (_at(stamps, labelled, v) for v in (*drive.ego.positions.T, drive.ego.headings))
    origins = x + 1j * y - _CAMERA_AHEAD * np.exp(1j * yaws)
    heights = np.full(len(stamps), _ROAD_ALTITUDE + _ORIGIN_HEIGHT)
    return {"timestamp_ns": stamps, **_rigid(origins, heights, yaws)}


def _write_calibration(folder: Path, camera: Camera) -> None:
    mount = {
        "sensor_name": _CAMERA_NAME, "qw": 0.5, "qx": -0.5, "qy": 0.5, "qz": -0.5,
        "tx_m": _CAMERA_AHEAD, "ty_m": 0.0, "tz_m": _CAMERA_ABOVE,
    }  # fmt: skip
    # As in the real logs, k1 to k3 are not zero although the pictures have no distortion.
    lens = {
        "sensor_name": _CAMERA_NAME, "fx_px": camera.focal, "fy_px": camera.focal,
        "cx_px": camera.cx, "cy_px": camera.cy, "k1": -0.24, "k2": -0.21, "k3": 0.33,
        "height_px": np.uint16(camera.height), "width_px": np.uint16(camera.width),
    }  # fmt: skip
    for name, row in (("egovehicle_SE3_sensor", mount), ("intrinsics", lens)):
        _write_table(folder / f"{name}.feather", {key: [value] for key, value in row.items()})


def _map(drive: Drive) -> dict[str, Any]:
    segments = lane_segments(drive)
    lanes: dict[str, dict[str, Any]] = {}
    for segment in segments:
        lane = lanes[str(segment.id)] = {
            "id": segment.id,
            "is_intersection": segment.in_junction,
            "lane_type": "VEHICLE",
            "successors": segment.successors,
            "predecessors": [],
        }
        for name, side in (("left", segment.left), ("right", segment.right)):
            lane[f"{name}_lane_boundary"] = [
                {"x": point.real, "y": point.imag, "z": _ROAD_ALTITUDE}
                for point in side.boundary.round(2).tolist()
            ]
            lane[f"{name}_lane_mark_type"] = side.marking
            lane[f"{name}_neighbor_id"] = side.neighbour
    # Real maps lack about half of their back links.
    for segment in segments[::2]:
        for successor in map(str, segment.successors):
            if successor in lanes:
                lanes[successor]["predecessors"].append(segment.id)
    return {"pedestrian_crossings": {}, "lane_segments": lanes, "drivable_areas": {}}
