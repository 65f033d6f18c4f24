"""The driving configs of one build: what to build, checked before any work starts."""

import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from tbbench.command import notice
from tbbench.dataset.card import Card, read_card
from tbbench.dataset.writer import DatasetWriter
from tbbench.errors import InputError
from tbbench_builders.outcome import BuiltConfig
from tbbench_builders.pipeline.config import ConfigBuilder
from tbbench_builders.pipeline.executors import Executor
from tbbench_builders.pipeline.manifest import read_manifest
from tbbench_builders.pipeline.rejections import REJECTIONS_NAME, read_rejections
from tbbench_builders.pipeline.scene_work import RENDERED_FOLDER, SceneWork, code_fingerprint
from tbbench_builders.pipeline.scenes import find_all_scenes
from tbbench_builders.pipeline.selection import label_names
from tbbench_builders.recipes import Recipe, load_recipe
from tbbench_builders.rules import RULES, Rule

if TYPE_CHECKING:
    from tbbench_builders.build import DrivingOptions

DEFAULT_RECIPE = "tb-bench"
DEFAULT_IMAGE_SIZE = 1024
_ACTIVITY_CONFIGS = ("vpa", "lta", "hoi")


class DrivingBuild:
    def __init__(self, folders: Mapping[str, Path], options: "DrivingOptions") -> None:
        self._options = options
        self._rules = (*RULES, *options.extra_rules)
        if len({rule.kind.name for rule in self._rules}) < len(self._rules):
            raise InputError(
                "two rules ask the same kind of question; give yours a task of its own"
            )
        if options.manifest and options.recipes:
            raise InputError("a manifest holds its own recipe; leave out --recipe")
        self._manifest = read_manifest(options.manifest) if options.manifest else None
        if self._manifest:
            self._recipes, usual_size = [self._manifest.recipe], self._manifest.image_size
        else:
            self._recipes = [load_recipe(name) for name in options.recipes or [DEFAULT_RECIPE]]
            usual_size = DEFAULT_IMAGE_SIZE
        self._image_size = (options.image_size or usual_size) if options.images else None
        _check_recipes(self._recipes, self._rules)
        self._scenes = find_all_scenes(folders)

    def stage(self, writer: DatasetWriter) -> list[BuiltConfig]:
        _check_replaced(self._recipes, writer.folder)
        options, code = self._options, code_fingerprint(self._rules)
        rejected = read_rejections(writer.folder / REJECTIONS_NAME)
        if rejected and self._manifest:
            notice(f"A manifest fixes its rows, so {REJECTIONS_NAME} does not apply.")
        built = []
        for recipe in self._recipes:
            work = SceneWork(writer.work.absolute(), recipe, self._rules, self._image_size, code)
            builder = ConfigBuilder(writer, work, Executor(options.executor, options.jobs))
            if options.augment_with:
                from tbbench_builders.augment import Augmenter

                builder.augmenter = Augmenter(options.augment_with, writer.work)
            if self._manifest:
                built.append(builder.from_manifest(self._scenes, self._manifest))
            else:
                built.append(builder.from_recipe(self._scenes, options.seed, rejected))
        return built

    def tidy(self, writer: DatasetWriter) -> None:
        """Once published, the rendered work only doubles the dataset's size."""
        for recipe in self._recipes:
            shutil.rmtree(writer.work / RENDERED_FOLDER / recipe.config, ignore_errors=True)


def _check_replaced(recipes: Sequence[Recipe], folder: Path) -> None:
    """A training recipe that names no `config` must not take the benchmark's place."""
    present = (read_card(folder) or Card()).configs
    for recipe in recipes:
        if (old := present.get(recipe.config)) and recipe.split not in old.splits:
            raise InputError(
                f"split {recipe.split!r} would replace {', '.join(old.splits)} of config "
                f"{recipe.config!r} in {folder}; give the recipe another `config`, or choose "
                "another --out"
            )


def _check_recipes(recipes: Sequence[Recipe], rules: Sequence[Rule]) -> None:
    labels: dict[str, list[str]] = {}
    for rule in rules:
        labels.setdefault(rule.kind.task, []).extend(label_names(rule))
    taken = set(_ACTIVITY_CONFIGS)
    for recipe in recipes:
        if recipe.config in taken:
            raise InputError(f"config {recipe.config!r} is taken; give the recipe another `config`")
        taken.add(recipe.config)
        if recipe.split == "all":
            raise InputError("`datasets` cannot load a split called 'all'; choose another `split`")
        for task, entry in (recipe.tasks or {}).items():
            if task not in labels:
                raise InputError(f"the recipe names task {task!r}; there are {', '.join(labels)}")
            for label in set(entry.counts or ()) - set(labels[task]):
                raise InputError(
                    f"the recipe names label {label!r} of {task}; it has {', '.join(labels[task])}"
                )
