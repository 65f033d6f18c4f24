"""What `check` and `leaderboard` both take."""

import click

dataset_option = click.option(
    "--dataset",
    "datasets",
    multiple=True,
    default=["tbbench"],
    metavar="DIR_OR_HUB_ID",
    help="The truth; may be repeated. Each entry finds its split by its digest.",
)
