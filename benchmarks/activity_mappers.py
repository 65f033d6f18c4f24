"""How well each VPA mapper reads paraphrases of the real CrossTask steps.

    python -m benchmarks.activity_mappers CROSSTASK_DIR [--mapper keywords] [--mistakes]

The paraphrases are model-written and model-labelled. A row's `step` counts from 1 in its task,
and is null for a text that names none of the task's steps.
"""

import json
import time
from pathlib import Path

import click

from tbbench.activity.vpa import Steps
from tbbench.tables import format_table
from tbbench_builders.activity.crosstask import CrossTask
from tbbench_eval.benchmarks.vpa.mapping import StepMapper

PARAPHRASES = Path(__file__).with_name("activity_paraphrases.jsonl")


@click.command()
@click.argument("crosstask", type=Path)
@click.option("--mapper", "mappers", multiple=True, default=["keywords", "sbert"])
@click.option("--mistakes", is_flag=True, help="List the texts that were misread.")
def main(crosstask: Path, mappers: list[str], mistakes: bool) -> None:
    tasks = CrossTask(crosstask).tasks
    steps = Steps({task.title: task.steps for task in tasks.values()})
    cases = []
    for row in map(json.loads, PARAPHRASES.read_text(encoding="utf-8").splitlines()):
        task = tasks[str(row["task_id"])]
        cases.append((task.title, row["text"], row["step"] and task.steps[row["step"] - 1]))

    table = []
    for mapper in mappers:
        start = time.process_time()
        found = StepMapper(steps, mapper).map((goal, text) for goal, text, _ in cases)
        seconds = time.process_time() - start
        named = [(found[goal, text], step) for goal, text, step in cases if step]
        # A step of another goal is in no true plan of this one, so it earns nothing.
        credited = [found[g, text] in steps.goals[g] for g, text, step in cases if not step]
        table.append(
            [
                mapper,
                share([reading == step for reading, step in named]),
                share([reading not in (step, None) for reading, step in named]),
                share([reading is None for reading, _ in named]),
                share(credited),
                f"{seconds:.2f}",
            ]
        )
        for goal, text, step in cases if mistakes else ():
            if found[goal, text] != step:
                print(f"{mapper} | {goal} | {text} | read {found[goal, text]} | is {step}")
    header = ["Mapper", "Right", "Wrong step", "Unmatched", "Non-steps credited", "CPU s"]
    print(format_table(header, table, markdown=True))


def share(outcomes: list[bool]) -> str:
    return f"{sum(outcomes)}/{len(outcomes)} ({sum(outcomes) / len(outcomes):.1%})"


if __name__ == "__main__":
    main()
