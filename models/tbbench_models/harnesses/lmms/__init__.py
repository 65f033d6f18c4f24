"""The lmms-eval tasks. `python -m tbbench_models.harnesses.lmms` prints their `--include_path`."""
