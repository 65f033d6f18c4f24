"""Reading VidHOI's `{train,val}_frame_annots.json`."""

from collections.abc import Iterator
from itertools import groupby
from operator import attrgetter
from pathlib import Path

import msgspec

from tbbench.activity.hoi import PredicateGroup
from tbbench.errors import InputError
from tbbench_builders.activity.staging import Row, source_name
from tbbench_builders.folders import find_root, visible
from tbbench_builders.parsing import read_json

_FILE_STEMS = {"train": "train_frame_annots", "validation": "val_frame_annots"}


class _Box(msgspec.Struct, gc=False):
    xmin: float
    ymin: float
    xmax: float
    ymax: float


class _Triplet(msgspec.Struct, gc=False):
    video_id: str | int
    frame_id: str | int
    width: int
    height: int
    person_id: int
    object_id: int
    person_box: _Box
    object_box: _Box
    object_class: int
    action_class: int


class VidHoi:
    name = "vidhoi"

    def __init__(self, folder: Path) -> None:
        self._root = find_root(
            folder,
            lambda path: any(visible(path, f"{stem}*.json") for stem in _FILE_STEMS.values()),
            "VidHOI's train_frame_annots.json or val_frame_annots.json",
        )
        self._objects = read_json(self._root / "obj_categories.json", list[str])
        self._predicates = read_json(self._root / "pred_categories.json", list[str])
        self.groups = [PredicateGroup("relation", self._predicates)]
        self.source = source_name(self._root, self.name)

    def frames(self, split: str) -> Iterator[Row]:
        path = self._file(split)
        if path is None:
            return
        triplets = read_json(path, list[_Triplet])
        for index, triplet in enumerate(triplets):
            if not (
                0 <= triplet.object_class < len(self._objects)
                and 0 <= triplet.action_class < len(self._predicates)
                and str(triplet.frame_id).isdecimal()
            ):
                raise InputError(
                    f"{path}, entry {index}: frame_id is no number, or object_class or "
                    "action_class is not in the class lists"
                )
            triplet.video_id, triplet.frame_id = str(triplet.video_id), int(triplet.frame_id)
        key = attrgetter("video_id", "frame_id")
        for _, frame in groupby(sorted(triplets, key=key), key):
            yield self._frame(list(frame))

    def _file(self, split: str) -> Path | None:
        """The split's file; an excerpt such as `train_frame_annots.first100.json` can stand in."""
        if split not in _FILE_STEMS:
            return None
        if (whole := self._root / f"{_FILE_STEMS[split]}.json").exists():
            return whole
        excerpts = visible(self._root, f"{_FILE_STEMS[split]}*.json")
        if len(excerpts) > 1:
            raise InputError(f"{excerpts[0]} and {excerpts[1]} are both split {split}; keep one")
        return excerpts[0] if excerpts else None

    def _frame(self, triplets: list[_Triplet]) -> Row:
        entities = {}
        for triplet in triplets:
            entities[triplet.object_id] = self._objects[triplet.object_class], triplet.object_box
        for triplet in triplets:
            entities[triplet.person_id] = self._objects[0], triplet.person_box
        # In order of track, since the order of appearance would hint at the true pairs.
        position = {track: index for index, track in enumerate(sorted(entities))}
        relations = {
            (position[t.person_id], position[t.object_id], t.action_class) for t in triplets
        }
        first = triplets[0]
        return {
            "objects": [entities[track][0] for track in position],
            "boxes": [msgspec.structs.astuple(entities[track][1]) for track in position],
            "tracks": list(map(str, position)),
            "triplets": [(s, o, self._predicates[p]) for s, o, p in sorted(relations)],
            "video_id": first.video_id,
            "frame": first.frame_id,
            "width": first.width,
            "height": first.height,
        }
