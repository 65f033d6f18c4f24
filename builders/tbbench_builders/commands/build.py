"""`tbbench build`."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any, Literal

import click

from tbbench.command import notice
from tbbench_models.backends.options import ModelArguments, model_options

_AUGMENT_MODEL = "microsoft/Phi-3-medium-4k-instruct"
_SOURCES = {
    "kitti": "KITTI object.",
    "kitti-tracking": "KITTI tracking.",
    "once": "ONCE.",
    "av2": "Argoverse 2 sensor logs.",
    "crosstask": "CrossTask annotations, for config vpa.",
    "vpa-splits": "The VPA video lists; goes with --crosstask.",
    "ego4d": "Ego4D fho_lta files, for config lta.",
    "vidhoi": "VidHOI annotations, for config hoi.",
    "action-genome": "Action Genome annotations, for config hoi.",
}


def _source_options(function: Callable[..., Any]) -> Callable[..., Any]:
    for name, description in reversed(_SOURCES.items()):
        click.option(f"--{name}", metavar="DIR", help=description)(function)
    return function


@click.command("build")
@_source_options
@click.option(
    "--recipe",
    "recipes",
    metavar="NAME|FILE",
    multiple=True,
    help="tb-bench (the default), tb-100k, tb-250k, all, or a TOML file. May be repeated.",
)
@click.option(
    "--manifest", type=click.Path(path_type=Path), help="Rebuild exactly this manifest's rows."
)
@click.option("--out", metavar="DIR", default="tbbench", help="The dataset folder.")
@click.option("--no-images", is_flag=True, help="Build from the annotations alone.")
@click.option(
    "--image-size",
    type=click.IntRange(16, 8192),
    help="The most pixels on a picture's long side.  [default: 1024, or the manifest's]",
)
@click.option("--seed", type=int, default=0, help="Changes which rows are chosen, nothing else.")
@click.option("--jobs", type=click.IntRange(1, 4096), help="Workers.  [default: every core]")
@click.option("--executor", type=click.Choice(["local", "ray"]), default="local")
@click.option(
    "--vpa-rule",
    type=click.Choice(["vlamp", "paper"]),
    default="vlamp",
    help="How VPA samples are cut: as VLaMP's code does, or as the paper's text says.",
)
@click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
@click.option("--augment", is_flag=True, help="Let a language model word the answer sentences.")
@model_options(_AUGMENT_MODEL)
def command(
    *,
    recipes: tuple[str, ...],
    manifest: Path | None,
    out: str,
    no_images: bool,
    image_size: int | None,
    seed: int,
    jobs: int | None,
    executor: Literal["local", "ray"],
    vpa_rule: str,
    as_json: bool,
    augment: bool,
    model: ModelArguments,
    **sources: str | None,
) -> None:
    """Turn source data into a dataset folder. An interrupted build continues when run again.

    --model and the options after it choose the model for --augment.
    """
    from tbbench.tables import printable
    from tbbench_builders.build import DrivingOptions, build
    from tbbench_models.backends import open_backend

    if not augment and (model["model"] != _AUGMENT_MODEL or model["base_url"]):
        raise click.UsageError("--model and --base-url go with --augment")
    options = DrivingOptions(
        recipes=recipes,
        manifest=manifest,
        images=not no_images,
        image_size=image_size,
        seed=seed,
        jobs=jobs,
        executor=executor,
        augment_with=open_backend(**model) if augment else None,
    )
    named = {name: folder for name, folder in sources.items() if folder is not None}
    built = build(named, out, options, vpa_rule)
    losses = list(dict.fromkeys(loss for config in built for loss in config.losses))
    splits = [
        {"config": config.name, "split": name, "rows": split.rows, "digest": split.digest}
        for config in built
        for name, split in config.info.splits.items()
    ]
    if as_json:
        totals = {
            name: sum(getattr(config, name) for config in built)
            for name in ("rows", "scenes", "reused")
        }
        click.echo(json.dumps({**totals, "out": out, "splits": splits, "losses": losses}, indent=2))
    else:
        for split in splits:
            click.echo(
                "{out}: {config}/{split}, {rows:,} rows, digest {digest}".format(out=out, **split)
            )
    if losses:
        heading = f"Error: the dataset lacks what these {len(losses):,} faults cost; see its card:"
        notice("\n  ".join([heading, *map(printable, losses)]))
        raise SystemExit(2)
