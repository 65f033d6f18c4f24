"""A 250,000-row build on generated logs, and a tenth of it: time, peak memory and disk.

    python -m benchmarks.build_scale SCRATCH_FOLDER [JOBS]

The recipe is tb-250k with every task taken from Argoverse 2 layouts. Generating the logs is not
timed, and they are kept in the scratch folder for the next run.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from tbbench_builders.recipes import recipe_path
from tbbench_builders.synthetic import generate_drive, write_av2

IMAGE_SIZE = 96
LOGS = 600
# These logs are short of oncoming traffic; the other labels make up for it.
SURPLUS = 1.025


def write_log(root, seed):
    write_av2([generate_drive(seed)], root, image_size=IMAGE_SIZE)


def generate(root, count):
    if len(list(root.glob("sensor/*/*"))) < count:
        write_log(root, 0)
        with ProcessPoolExecutor() as pool:
            list(pool.map(partial(write_log, root), range(1, count)))


def measure(scratch, divisor, jobs):
    logs, out, recipe = (scratch / f"{name}-{divisor}" for name in ("av2", "out", "recipe"))
    generate(logs, LOGS // divisor)
    text = re.sub(r"sources = .*", "", recipe_path("tb-250k").read_text())
    text = re.sub(
        r"(counts\.\w+ = )(\d+)", lambda m: m[1] + str(round(int(m[2]) * SURPLUS / divisor)), text
    )
    recipe.write_text('drives = "all"\n' + text)
    shutil.rmtree(out, ignore_errors=True)
    command = [Path(sys.executable).with_name("tbbench"), "build", "--av2", logs, "--out", out]
    command += ["--recipe", recipe, "--jobs", jobs, "--json"]
    started = time.monotonic()
    process = subprocess.Popen(command, stdout=subprocess.PIPE)
    summary = json.load(process.stdout)
    *_, usage = os.wait4(process.pid, 0)
    seconds = time.monotonic() - started

    def megabytes(folder):
        return sum(path.stat().st_size for path in (out / folder).rglob("*")) / 1e6

    print(
        f"{summary['scenes']} logs, {summary['rows']:,} rows: {seconds:.0f} s, "
        f"{usage.ru_maxrss / 1e3:.0f} MB in the largest process, {megabytes('data'):,.0f} MB of "
        f"dataset, {megabytes('.tbbench'):,.0f} MB of saved work"
    )


if __name__ == "__main__":
    for part in (10, 1):
        measure(Path(sys.argv[1]), part, sys.argv[2] if len(sys.argv) > 2 else "1")
