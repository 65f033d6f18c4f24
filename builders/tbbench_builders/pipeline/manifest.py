"""Manifests: a config's ids and answers, enough to rebuild it from one's own sources."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Annotated, Any

import msgspec
import numpy as np

from tbbench.errors import InputError
from tbbench_builders.parsing import read_versioned
from tbbench_builders.pipeline.candidates import Candidates, key_of
from tbbench_builders.pipeline.hashing import Hashes
from tbbench_builders.recipes import Recipe
from tbbench_builders.rules import Rule
from tbbench_builders.sources import SceneFiles

FORMAT_VERSION = 1
_FAULTS_SHOWN = 30

RowId = Annotated[str, msgspec.Meta(pattern=r"^\S+-[0-9a-f]{16}\Z")]


class ManifestScene(msgspec.Struct):
    layout: str
    scene: str
    group: str
    answers: dict[RowId, str]


class Manifest(msgspec.Struct):
    format: int
    digest: str
    # The long side of the pictures; null for a build without them.
    image_size: Annotated[int, msgspec.Meta(ge=16, le=8192)] | None
    recipe: Recipe
    scenes: list[ManifestScene]

    def encode(self) -> bytes:
        return msgspec.json.format(msgspec.json.encode(self), indent=1) + b"\n"


def manifest_name(config: str) -> str:
    return "manifest.json" if config == "default" else f"manifest-{config}.json"


def read_manifest(path: Path) -> Manifest:
    return read_versioned(path, Manifest, FORMAT_VERSION)


class ManifestMatcher:
    """Stands in for selection: takes exactly the manifest's rows, or names what is missing."""

    def __init__(self, manifest: Manifest, rules: Sequence[Rule]) -> None:
        self._rules = rules
        self._wanted = {(scene.layout, scene.scene): scene for scene in manifest.scenes}

    def entry(self, files: SceneFiles) -> ManifestScene | None:
        return self._wanted.get((files.format, files.name))

    def select(
        self, scenes: Iterable[tuple[int, SceneFiles, Candidates]], losses: list[str]
    ) -> dict[int, Hashes]:
        chosen, faults = {}, []
        unmet = dict(self._wanted)
        for number, files, candidates in scenes:
            entry = unmet.pop((files.format, files.name))
            keys = np.array([key_of(row_id) for row_id in entry.answers], np.uint64)
            found = {int(row["key"]): row for row in candidates[np.isin(candidates["key"], keys)]}
            place = f"{files.format} scene {files.name}"
            if absent := [row_id for row_id in entry.answers if key_of(row_id) not in found]:
                faults.append(
                    f"{place} does not give {len(absent)} of its rows, such as {absent[0]}: "
                    f"its labels differ, or pictures are missing at {files.pictures}"
                )
            for row_id, answer in entry.answers.items():
                row = found.get(key_of(row_id))
                if row is not None and (own := self._answer(row)) != answer:
                    faults.append(f"{place} gives {own} for {row_id}, not {answer}")
            if len(keys):
                chosen[number] = keys
        faults = [
            *losses,
            *(f"{layout} scene {name} is missing or unreadable" for layout, name in unmet),
            *faults,
        ]
        if faults:
            more = [f"and {len(faults) - _FAULTS_SHOWN} more"] * (len(faults) > _FAULTS_SHOWN)
            heading = "these sources do not give the manifest's rows:"
            raise InputError("\n  ".join([heading, *faults[:_FAULTS_SHOWN], *more]))
        return chosen

    def _answer(self, row: Any) -> str:
        kind = self._rules[int(row["rule"])].kind
        return kind.format_number(row["value"]) if kind.unit else kind.labels[int(row["label"])]
