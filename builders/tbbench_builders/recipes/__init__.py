"""Recipes: which drives, sources and how many of each label go into a config."""

import tomllib
from pathlib import Path
from typing import Annotated, Literal

import msgspec

from tbbench.errors import InputError
from tbbench.versions import Versioned, require_known
from tbbench_builders.parsing import blaming, read_text
from tbbench_builders.screening import Screening
from tbbench_builders.sources import Source

FORMAT_VERSION = 1
# Stands where a label would for the answers that are numbers.
NUMBER = "number"
_BUILT_IN = {path.stem: path for path in sorted(Path(__file__).parent.glob("*.toml"))}

_Count = Annotated[int, msgspec.Meta(ge=0, le=10**9)]


class TaskRecipe(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    # None: every source that can support the task.
    sources: tuple[Source, ...] | None = None
    # Rows for each label; a label left out gets none. None: every question.
    counts: dict[str, _Count] | None = None


class Recipe(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    format: int = FORMAT_VERSION
    config: Annotated[str, msgspec.Meta(pattern=r"^[A-Za-z0-9][\w.-]{0,63}\Z")] = "default"
    split: Annotated[str, msgspec.Meta(pattern=r"^[A-Za-z]\w{0,63}\Z")] = "test"
    # None: the test drives for split `test`, the training drives for any other.
    drives: Literal["test", "train", "all"] | None = None
    # An event is one run of frames in which a question keeps its label.
    max_per_event: Annotated[int, msgspec.Meta(ge=1, le=10**9)] | None = None
    min_gap_seconds: Annotated[float, msgspec.Meta(ge=0, le=1e6)] = 0
    screening: Screening = Screening()
    # None: every task.
    tasks: dict[str, TaskRecipe] | None = None

    @property
    def side(self) -> str:
        return self.drives or ("test" if self.split == "test" else "train")

    def asks(self, task: str, source: str) -> bool:
        if self.tasks is None:
            return True
        entry = self.tasks.get(task)
        return entry is not None and (entry.sources is None or source in entry.sources)

    def quota(self, task: str, label: str) -> int | None:
        """How many rows of a label are wanted; None for all that there are."""
        if self.tasks is None:
            return None
        counts = self.tasks[task].counts if task in self.tasks else {}
        return None if counts is None else counts.get(label, 0)


def recipe_path(name: str) -> Path:
    path = _BUILT_IN.get(name, Path(name))
    if not path.is_file():
        raise InputError(f"no recipe {name!r}: name a TOML file, or one of {', '.join(_BUILT_IN)}")
    return path


def load_recipe(name: str) -> Recipe:
    """A built-in recipe by its name, or a TOML file."""
    path = recipe_path(name)
    with blaming(path):
        content = tomllib.loads(read_text(path))
        require_known(msgspec.convert(content, Versioned).format, FORMAT_VERSION, path)
        return msgspec.convert(content, Recipe)
