"""Command-line options that belong to one benchmark. Each benchmark holds their defaults."""

import click

BENCHMARK_OPTIONS = [
    click.Option(
        ["--protocol"],
        type=click.Choice(["default", "paper"]),
        help="driving: 'paper' is the authors' released scorer, faults included.",
    ),
]
