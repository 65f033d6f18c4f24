"""What all the writers do to the folder that they write into."""

import shutil
from collections.abc import Iterable
from pathlib import Path

from tbbench.errors import InputError
from tbbench_builders.folders import SYNTHETIC_MARKER


def claim(root: Path, scene_names: Iterable[object], replacing: Iterable[Path]) -> None:
    """Mark `root` as synthetic, unless that would mix with other files or lose a scene.

    The folders in `replacing` are removed: old pictures must not end up beside new labels.
    """
    names = list(scene_names)
    if len(set(names)) < len(names):
        raise InputError("two drives have the same name; write them into different folders")
    if (
        root.exists()
        and not (root / SYNTHETIC_MARKER).exists()
        and (root.is_file() or any(root.iterdir()))
    ):
        raise InputError(f"{root} holds other files; synthetic drives need a folder of their own")
    put(root / SYNTHETIC_MARKER, "")
    for folder in filter(Path.exists, replacing):
        shutil.rmtree(folder)


def put(path: Path, content: str | bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
