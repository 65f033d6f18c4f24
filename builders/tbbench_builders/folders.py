"""Finding a source's files in the folder that a user names."""

import os
from collections.abc import Callable
from pathlib import Path

from tbbench.command import notice
from tbbench.errors import InputError
from tbbench.tables import printable

SYNTHETIC_MARKER = "SYNTHETIC"
_LEVELS_DOWN = 4
_LITTER = ("__MACOSX", "lost+found")

IsRoot = Callable[[Path], bool]


def opens(folder: Path) -> bool:
    """Whether it is a folder that this user may list and enter."""
    return os.access(folder, os.R_OK | os.X_OK) and folder.is_dir()


def visible(folder: Path, pattern: str = "*") -> list[Path]:
    """Sorted entries of `folder`, without hidden files and the litter that systems leave."""
    paths = folder.glob(pattern) if opens(folder) else ()
    return sorted(p for p in paths if not p.name.startswith(".") and p.name not in _LITTER)


def find_root(folder: Path, is_root: IsRoot, expected: str) -> Path:
    """The one folder that `is_root` accepts: `folder`, one below it, or its parent."""
    (first, *others), _ = _search(folder, is_root, expected)
    if others:
        raise InputError(f"{folder} holds the data twice, in {first} and {others[0]}; name one")
    return first


def find_scene_folders(folder: Path, is_scene: IsRoot, expected: str) -> list[Path]:
    """As `find_root`, for a source with a folder for each scene.

    One that cannot be opened but lies among scenes counts too, so that its loss is recorded.
    """
    # A scene is named after its folder, and must not take the name of a link or of `..`.
    scenes, closed = _search(folder.resolve() if folder.is_dir() else folder, is_scene, expected)
    parents = {scene.parent for scene in scenes}
    for path in closed:
        if path.parent in parents:
            scenes.append(path)
        else:
            notice(f"Passed over {printable(path)}, which cannot be opened.")
    return scenes


def is_synthetic(root: Path) -> bool:
    """Whether `root` lies in a folder that the generator marked as its own."""
    folders = filter(opens, (root, *root.parents[:3]))
    return any((folder / SYNTHETIC_MARKER).is_file() for folder in folders)


def _may_be_folder(path: Path) -> bool:
    return not os.access(path, os.F_OK) or path.is_dir()


def _search(folder: Path, is_root: IsRoot, expected: str) -> tuple[list[Path], list[Path]]:
    """The nearest roots, and the folders and links on the way that cannot be opened."""
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder; expected {expected}")
    roots: dict[Path, Path] = {}
    closed = []
    level = [folder.absolute()]
    for _ in range(_LEVELS_DOWN + 1):
        below = []
        for candidate in level:
            if not opens(candidate):
                closed.append(candidate)
            elif is_root(candidate):
                roots.setdefault(candidate.resolve(), candidate)
            else:
                below += [path for path in visible(candidate) if _may_be_folder(path)]
        level = below
    if roots:
        return sorted(roots.values()), closed
    if is_root(parent := folder.resolve().parent):
        return [parent], []
    hint = f"; {closed[0]} cannot be opened" if closed else ""
    raise InputError(f"{folder} does not hold the data; expected {expected}{hint}")
