"""`tbbench build` as a function: sources in, a dataset folder out."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from tbbench.command import notice
from tbbench.dataset.reader import DEFAULT_DATASET, open_dataset
from tbbench.dataset.writer import DatasetWriter, writing
from tbbench.errors import InputError
from tbbench.files import write_file
from tbbench.tables import escape_markdown
from tbbench_builders.outcome import BuiltConfig
from tbbench_builders.sources import SOURCES

if TYPE_CHECKING:
    from tbbench_builders.rules import Rule
    from tbbench_models.backends import Backend

ACTIVITY_SOURCES = ("crosstask", "vpa_splits", "ego4d", "vidhoi", "action_genome")


@dataclass(frozen=True)
class DrivingOptions:
    # Built-in names or TOML files; none means `tb-bench`.
    recipes: Sequence[str] = ()
    manifest: Path | None = None
    images: bool = True
    image_size: int | None = None
    seed: int = 0
    jobs: int | None = None
    executor: Literal["local", "ray"] = "local"
    augment_with: "Backend | None" = None
    extra_rules: Sequence["Rule"] = ()


def build(
    sources: Mapping[str, str | Path],
    out: str | Path = DEFAULT_DATASET,
    driving: DrivingOptions | None = None,
    vpa_rule: str = "vlamp",
) -> list[BuiltConfig]:
    """Build every config that `sources` support, and publish them together.

    Unreadable files do not stop it: each config lists them in its `losses`.
    """
    folders = {name: Path(folder).absolute() for name, folder in sources.items()}
    options = driving or DrivingOptions()
    _check_sources(folders, options)
    plan = None
    if drives := {name: folder for name, folder in folders.items() if name in SOURCES}:
        from tbbench_builders.pipeline.driving import DrivingBuild  # needs the `build` extra

        plan = DrivingBuild(drives, options)
    with writing(Path(out)) as writer:
        built = _stage_activities(writer, folders, vpa_rule) + (plan.stage(writer) if plan else [])
        writer.commit({config.name: (config.info, _section(config, folders)) for config in built})
        for config in built:
            for name, content in config.files.items():
                write_file(writer.folder / name, content)
        if plan:
            plan.tidy(writer)
            _warn_of_shared_drives(writer.folder)
    return built


def _check_sources(folders: Mapping[str, Path], options: DrivingOptions) -> None:
    known = (*SOURCES, *ACTIVITY_SOURCES)
    if not folders or not folders.keys() <= set(known):
        raise InputError(f"name at least one source: {_flags(known)}")
    if ("crosstask" in folders) != ("vpa_splits" in folders):
        raise InputError("--crosstask and --vpa-splits go together")
    if (options.manifest or options.augment_with) and not folders.keys() & set(SOURCES):
        raise InputError(f"--manifest and --augment need a driving source: {_flags(SOURCES)}")


def _flags(sources: Sequence[str]) -> str:
    return ", ".join(f"--{name.replace('_', '-')}" for name in sources)


def _stage_activities(
    writer: DatasetWriter, folders: Mapping[str, Path], vpa_rule: str
) -> list[BuiltConfig]:
    if not folders.keys() & set(ACTIVITY_SOURCES):
        return []
    from tbbench_builders.activity import hoi, lta, vpa

    built = []
    if "crosstask" in folders:
        built.append(vpa.build_vpa(writer, folders["crosstask"], folders["vpa_splits"], vpa_rule))
    if "ego4d" in folders:
        built.append(lta.build_lta(writer, folders["ego4d"]))
    if folders.keys() & {"vidhoi", "action_genome"}:
        built.append(hoi.build_hoi(writer, folders.get("vidhoi"), folders.get("action_genome")))
    return built


def _section(config: BuiltConfig, folders: Mapping[str, Path]) -> str:
    """The config's section with its losses. A card gets published, so paths lose their start."""
    lines = []
    for loss in config.losses:
        for folder in sorted(folders.values(), reverse=True):
            loss = loss.replace(f"{folder}/", "").replace(f"{folder.resolve().parent}/", "")
        lines.append(f"- {escape_markdown(loss)}")
    losses = ["### Losses", "These files could not be read:", "\n".join(lines)] if lines else []
    return "\n\n".join([config.section, *losses])


def _warn_of_shared_drives(folder: Path) -> None:
    """The three paper recipes cannot overlap; a recipe with `drives = "all"` can."""
    splits = [s for s in open_dataset(folder).splits() if s.config.benchmark == "driving"]
    tests, others = [s for s in splits if s.name == "test"], [s for s in splits if s.name != "test"]
    for test, other in product(tests, others):
        try:
            first, second = (set(s.read(["group"])["group"].to_pylist()) for s in (test, other))
        except InputError as error:  # of an older config; the new ones are published and sound
            notice(f"Warning: cannot check for shared drives, since {error}")
            continue
        if shared := (first & second) - {None, ""}:
            notice(
                f"Warning: {test.config_name}/test and {other.config_name}/{other.name} share "
                f"{len(shared):,} drives. Do not train on one and test on the other."
            )
