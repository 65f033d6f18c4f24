"""The margins that stand in for the paper's manual screening. A recipe may change any."""

from typing import Annotated

import msgspec

_Share = Annotated[float, msgspec.Meta(ge=0, le=1)]
_Amount = Annotated[float, msgspec.Meta(ge=0, le=1e6)]


class Screening(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    min_in_frame: _Share = 0.7
    # Height in a picture whose long side is 1024 pixels.
    min_pixels: _Amount = 20
    max_hidden: _Share = 0.4
    min_lidar_points: _Amount = 10
    # Of a clip's eight frames; the last must be one of them.
    min_clear_frames: _Amount = 6
    # Two centres closer than this have no meaningful bearing.
    min_separation_meters: _Amount = 1.0
    min_travel_meters: _Amount = 2.0
    bearing_margin_degrees: _Amount = 3
    heading_margin_degrees: _Amount = 5
    turn_margin_degrees: _Amount = 5
    # From a vehicle's centre to the nearer lane line, for it to be in a lane.
    lane_margin_meters: _Amount = 0.6
    # From its centre to the line that it crosses, at both ends of a lane change.
    crossing_margin_meters: _Amount = 0.3
    # Sideways movement within a lane that still counts as keeping it.
    max_drift_meters: _Amount = 0.5
