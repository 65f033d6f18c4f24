"""`tbbench-eval` as a process of its own, without the costs that only a library has to bear."""

import os
import sys

from tbbench_eval.cli import main

# Arrow loads these if it can. Only local files are read, and None marks a module as absent.
_CLOUD_FILE_SYSTEMS = ("pyarrow._azurefs", "pyarrow._gcsfs", "pyarrow._hdfs", "pyarrow._s3fs")


def run() -> None:
    sys.modules.update(dict.fromkeys(_CLOUD_FILE_SYSTEMS))  # type: ignore[arg-type]
    try:
        main(prog_name="tbbench-eval")
    except SystemExit as ending:
        if ending.code:
            raise
        # Every output is closed, so the interpreter's teardown would only free memory.
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(0)


if __name__ == "__main__":
    run()
