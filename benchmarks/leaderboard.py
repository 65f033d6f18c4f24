"""How long `tbbench leaderboard` and `tbbench check` take on many submissions.

    python -m benchmarks.leaderboard [--submissions 200] [--per-task 250]

Answers are sentences, and the 2,000 rows lie in 60 drives. The baseline is what a maintainer would
do without the command: run `tbbench-eval --json` on each file, which checks no metadata, compares
no pair and writes no page.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from random import Random

from benchmarks.timing import children_cpu
from tbbench.tables import format_table
from tbbench.tasks import spoken
from tests.support.datasets import driving_rows, write_driving_dataset
from tests.support.submissions import answers_to, submit

PHRASES = (
    "{}",
    "The answer is {}.",
    "Looking at the highlighted entity in the frames, I would say {}.",
    "The road is dry and the view is clear. Judging by the frames, the answer is **{}**.",
)
BIN = Path(sys.executable).parent


def write_submissions(folder: Path, dataset: Path, rows: list[dict], count: int) -> list[Path]:
    random = Random(0)
    paths = []
    for number in range(count):
        answers = answers_to(rows, random.uniform(0.25, 0.85), seed=number)
        worded = {key: random.choice(PHRASES).format(spoken(a)) for key, a in answers.items()}
        paths.append(submit(folder / f"model-{number:03}", worded, dataset))
    return paths


def timed(*commands: list[object]) -> tuple[float, float]:
    """Seconds on the clock and of CPU."""
    before, start = children_cpu(), time.perf_counter()
    for command in commands:
        subprocess.run(list(map(str, command)), check=True, capture_output=True)
    return time.perf_counter() - start, children_cpu() - before


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--submissions", type=int, default=200)
    parser.add_argument("--per-task", type=int, default=250)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch)
        rows = driving_rows(arguments.per_task, images=False, groups=60)
        dataset = write_driving_dataset(root / "dataset", rows)
        paths = write_submissions(root / "board", dataset, rows, arguments.submissions)
        tbbench, truth = BIN / "tbbench", ["--dataset", dataset]
        results = {
            "tbbench-eval on each": timed(
                *([BIN / "tbbench-eval", path, "--json", *truth] for path in paths)
            ),
            "tbbench leaderboard": timed(
                [tbbench, "leaderboard", root / "board", "--out", root / "site", *truth]
            ),
            "tbbench check, one against all": timed([tbbench, "check", paths[0].parent, *truth]),
            "tbbench check, a bare file": timed([tbbench, "check", paths[0], *truth]),
        }
    print(f"{len(paths)} submissions of {len(rows):,} rows")
    table = [[name, f"{clock:.2f}", f"{cpu:.2f}"] for name, (clock, cpu) in results.items()]
    print(format_table(["", "Seconds", "CPU seconds"], table))


if __name__ == "__main__":
    main()
