"""A minimal Argoverse 2 log, written from the format's description and not by our generator.

Places are (metres along the road, metres to the left of the ego's lane), one of each a frame.
"""

import json
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pyarrow as pa
from pyarrow import feather
from scipy.spatial.transform import Rotation

WIDTH = 3.5
FRAMES = 41
SECONDS = np.arange(FRAMES) / 10
_CAMERA = {"sensor_name": ["ring_front_center"]}


@dataclass(frozen=True)
class Road:
    """Lanes -1, 0 and 1 run the ego's way, and lane 2 against it."""

    # Where each lane's segments end, by lane; a single list serves all.
    cuts: object = (-20, 200)
    # Sides whose neighbour links the map has.
    links: tuple = ("left", "right")
    # Which of the segments beside it a link names.
    link_to: int = 0
    # Positive bends to the left.
    radius: float = 1e9
    point_spacing: float = 1000
    slope_degrees: float = 0

    def point(self, along, left):
        angle, reach = along / self.radius, self.radius - left
        x, y = reach * np.sin(angle), left + 2 * reach * np.sin(angle / 2) ** 2
        return np.stack(np.broadcast_arrays(x, y, 0.0), axis=-1).round(6)

    def segments(self, lane):
        cuts = self.cuts[lane] if isinstance(self.cuts, dict) else self.cuts
        return {1000 * (lane + 2) + n: span for n, span in enumerate(pairwise(cuts))}

    def neighbor(self, side, lane, start, end):
        if side not in self.links or not -1 <= lane <= 2:
            return None
        beside = [n for n, (a, b) in self.segments(lane).items() if a < end and b > start]
        return beside[self.link_to] if beside else None

    def lane_segments(self):
        for lane in range(-1, 3):
            way, segments = -1 if lane == 2 else 1, self.segments(lane)
            for number, (start, end) in segments.items():
                along = np.linspace(start, end, 2 + int((end - start) / self.point_spacing))[::way]
                segment = {"id": number, "is_intersection": False, "lane_type": "VEHICLE"}
                segment["successors"] = [number + way]
                for side, sign in (("left", way), ("right", -way)):
                    line = self.tilt.apply(self.point(along, (lane + sign / 2) * WIDTH)).tolist()
                    points = [dict(zip("xyz", point, strict=True)) for point in line]
                    segment[f"{side}_lane_boundary"] = points
                    segment[f"{side}_neighbor_id"] = self.neighbor(side, lane + sign, start, end)
                yield segment

    @property
    def tilt(self):
        return Rotation.from_euler("y", -self.slope_degrees, degrees=True)

    def poses(self, along, left):
        points = self.point(along, left)
        dx, dy, _ = np.gradient(points, axis=0, edge_order=2).T
        yaw = Rotation.from_euler("z", np.arctan2(dy, dx)[:, None])
        return self.tilt * yaw, self.tilt.apply(points)


def _pose_columns(rotation, position):
    names = ("qx", "qy", "qz", "qw", "tx_m", "ty_m", "tz_m")
    return dict(zip(names, np.column_stack([rotation.as_quat(), position]).T, strict=True))


def write_log(log, road, car, lidar_points=200):
    """The ego keeps lane 0 at 10 m/s, and has pose rows only at the labels' times."""
    times = 315_969_904_359_876_000 + np.arange(FRAMES) * 100_000_000
    ego_rotation, ego_position = road.poses(10 * SECONDS, 0)
    rotation, position = road.poses(*car)
    to_ego = ego_rotation.inv()
    in_ego_frame = to_ego.apply(position - ego_position) + np.array([0, 0, 0.4])
    box = {"track_uuid": "car", "category": "REGULAR_VEHICLE", "num_interior_pts": lidar_points}
    box |= {"length_m": 4.5, "width_m": 1.9, "height_m": 1.7}
    lens = {"fx_px": 1776.0, "fy_px": 1776.0, "cx_px": 775.0, "cy_px": 1024.0}
    lens |= {"width_px": 1550, "height_px": 2048}
    mount = _pose_columns(Rotation.from_quat([[-0.5, 0.5, -0.5, 0.5]]), [[1.64, 0, 1.4]])
    tables = {
        "annotations": {
            "timestamp_ns": times,
            **{name: np.broadcast_to(value, FRAMES).tolist() for name, value in box.items()},
            **_pose_columns(to_ego * rotation, in_ego_frame),
        },
        "city_SE3_egovehicle": {"timestamp_ns": times, **_pose_columns(ego_rotation, ego_position)},
        "calibration/intrinsics": _CAMERA | {name: [value] for name, value in lens.items()},
        "calibration/egovehicle_SE3_sensor": _CAMERA | mount,
    }
    for folder in ("calibration", "map"):
        (log / folder).mkdir(parents=True)
    for name, columns in tables.items():
        feather.write_feather(pa.table(columns), log / f"{name}.feather")
    segments = {segment["id"]: segment for segment in road.lane_segments()}
    (log / "map/log_map_archive_0.json").write_text(json.dumps({"lane_segments": segments}))
    return log
