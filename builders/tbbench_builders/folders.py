"""Finding a source's files in the folder that a user names."""

from collections.abc import Callable
from pathlib import Path

from tbbench.errors import InputError

SYNTHETIC_MARKER = "SYNTHETIC"
_LEVELS_DOWN = 4


def visible(folder: Path, pattern: str = "*") -> list[Path]:
    """Sorted entries of `folder`, without hidden files and the litter that macOS leaves."""
    return sorted(
        path
        for path in folder.glob(pattern)
        if not path.name.startswith(".") and path.name != "__MACOSX"
    )


def find_roots(folder: Path, is_root: Callable[[Path], bool], expected: str) -> list[Path]:
    """The nearest folders that `is_root` accepts: `folder`, those below it, or its parent."""
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder; expected {expected}")
    roots: dict[Path, Path] = {}
    level = [folder.absolute()]
    for _ in range(_LEVELS_DOWN + 1):
        below = []
        for candidate in level:
            if is_root(candidate):
                roots.setdefault(candidate.resolve(), candidate)
            else:
                below += [path for path in visible(candidate, "*/") if path.is_dir()]
        level = below
    if roots:
        return sorted(roots.values())
    if is_root(parent := folder.resolve().parent):
        return [parent]
    raise InputError(f"{folder} does not hold the data; expected {expected}")


def find_root(folder: Path, is_root: Callable[[Path], bool], expected: str) -> Path:
    """As `find_roots`, for a source of which there is one copy."""
    first, *others = find_roots(folder, is_root, expected)
    if others:
        raise InputError(f"{folder} holds the data twice, in {first} and {others[0]}; name one")
    return first


def is_synthetic(root: Path) -> bool:
    """Whether `root` lies in a folder that the generator marked as its own."""
    return any((folder / SYNTHETIC_MARKER).is_file() for folder in (root, *root.parents[:3]))
