"""The share of rows whose sentence `--augment` replaces, with one row for every pattern.

python -m benchmarks.augmentation --model HuggingFaceTB/SmolLM2-135M-Instruct --cache DIR
"""

import json
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from typing import Any

import click
import pyarrow as pa

from tbbench.dataset.schema import DRIVING
from tbbench.tasks import EGO_NAMES, TASKS
from tbbench_builders.augment import Augmenter
from tbbench_models.backends import open_backend
from tbbench_models.backends.options import ModelArguments, model_options

PAIRS = [
    ("Entity #1", "Entity #2"),
    ("Entity #2", "Entity #1"),
    *(("Entity #1", ego) for ego in EGO_NAMES),
]


def every_pattern() -> Iterator[dict[str, Any]]:
    for task in TASKS.values():
        for kind in task.kinds:
            questions = {
                template.format(target=target, reference=reference, viewpoint=reference)
                for template in kind.templates
                for target, reference in (PAIRS if task.frames == 1 else PAIRS[:1])
            }
            answers = kind.labels or [kind.format_number(8.05)]
            for question, answer in product(sorted(questions), answers):
                yield {
                    "id": f"{question} {answer}",
                    "task": task.name,
                    "question": question,
                    "choices": kind.labels,
                    "answer": answer,
                    "value": 8.05 if kind.unit else None,
                    "answer_text": "",
                }


@click.command()
@model_options()
@click.option("--cache", type=click.Path(file_okay=False, path_type=Path), required=True)
def main(model: ModelArguments, cache: Path) -> None:
    augmenter = Augmenter(open_backend(**model), cache)
    rows = augmenter.rewrite(pa.Table.from_pylist(list(every_pattern()), DRIVING.schema))
    for row in rows.to_pylist():
        if row["answer_text"]:
            click.echo(f"{row['answer']}: {row['answer_text']}", err=True)
    click.echo(json.dumps(augmenter.summary(), indent=2))


if __name__ == "__main__":
    main()
