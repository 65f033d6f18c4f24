"""`tbbench-eval` as a process of its own."""

import os
import sys

from tbbench_eval.cli import main


def run() -> None:
    """After a success, skip the interpreter's teardown: a twentieth of a run on the benchmark."""
    try:
        main(prog_name="tbbench-eval")
    except SystemExit as ending:
        if ending.code:
            raise
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(0)


if __name__ == "__main__":
    run()
