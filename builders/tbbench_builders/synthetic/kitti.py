"""Drives as the KITTI object set: a few frames of each, and the devkit's mapping to drives."""

from collections.abc import Sequence
from pathlib import Path

from tbbench_builders.synthetic.drive import Drive
from tbbench_builders.synthetic.kitti_labels import (
    Label,
    calibration,
    kitti_camera,
    labels,
    numbers,
)
from tbbench_builders.synthetic.painting import Painter, encode
from tbbench_builders.synthetic.roots import claim, put


def kitti_stem(drive: Drive, frame: int) -> str:
    """The file stem of one of the drive's `still_frames`."""
    return f"{drive.number:05d}{drive.still_frames.index(frame)}"


def kitti_drive_name(drive: Drive) -> str:
    return f"2000_01_01_drive_{drive.number:04d}_sync"


def kitti_actors(drive: Drive, frame: int) -> list[int]:
    """The index in `drive.actors` of each line of a frame's label file, before its `DontCare`s."""
    (found,) = labels(drive, kitti_camera(False, None), range(frame, frame + 1))
    return [label.actor for label in found if not label.ignored]


def write_kitti(
    drives: Sequence[Drive], root: Path, *, images: bool = True, image_size: int | None = None
) -> None:
    camera, training = kitti_camera(images, image_size), root / "training"
    claim(root, (drive.number for drive in drives), replacing=[training])
    calib = "\n".join(calibration(camera, ("R0_rect:", "Tr_velo_to_cam:", "Tr_imu_to_velo:")))
    origins = {}
    for drive in drives:
        painter = Painter(drive, camera) if images else None
        frames = drive.still_frames
        for frame, found in zip(frames, labels(drive, camera, frames), strict=True):
            stem = kitti_stem(drive, frame)
            origins[int(stem)] = f"2000_01_01 {kitti_drive_name(drive)} {frame:010d}\n"
            put(training / "calib" / f"{stem}.txt", calib + "\n\n")
            put(training / "label_2" / f"{stem}.txt", "".join(map(_line, found)))
            if painter:
                put(training / "image_2" / f"{stem}.png", encode(painter.paint(frame), ".png"))
    _write_mapping(root / "mapping", origins)


def _line(label: Label) -> str:
    bounds = numbers(label.bounds, ".2f")
    if label.ignored:
        return f"DontCare -1 -1 -10 {bounds} -1 -1 -1 -1000 -1000 -1000 -10\n"
    state = f"{label.truncation:.2f} {label.occlusion} {label.alpha:.2f}"
    return f"{label.type} {state} {bounds} {numbers(label.box, '.2f')}\n"


def _write_mapping(folder: Path, origins: dict[int, str]) -> None:
    """Frame n is on line `rand[n]`. Lines run backwards, so that skipping `rand` goes wrong."""
    order = sorted(origins, reverse=True)
    lines = {stem: line for line, stem in enumerate(order, 1)}
    # Numbers that no frame has still need an entry.
    rand = (lines.get(stem, 1) for stem in range(max(origins, default=0) + 1))
    put(folder / "train_rand.txt", ",".join(map(str, rand)) + "\n")
    put(folder / "train_mapping.txt", "".join(origins[stem] for stem in order))
