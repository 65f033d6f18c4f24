"""Calling `tbbench-eval`, and writing what it reads."""

import json

from tbbench_eval.cli import main
from tests.support.commands import invoke


def answered(rows, answer=lambda row: row["answer"]):
    return [{"id": row["id"], "prediction": answer(row)} for row in rows]


def run_eval(*arguments, **keywords):
    return invoke(main, *arguments, **keywords)


def eval_json(*arguments, **keywords):
    result = run_eval(*arguments, "--json", **keywords)
    assert result.exit_code == 0, result.stderr
    return json.loads(result.stdout)


def eval_error(*arguments):
    result = run_eval(*arguments)
    assert (result.exit_code, result.stdout) == (2, "")
    return result.stderr
