"""Calling `tbbench-eval`, and writing what it reads."""

import json

from click.testing import CliRunner

from tbbench_eval.cli import main


def write_jsonl(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records), encoding="utf-8")
    return path


def answered(rows, answer=lambda row: row["answer"]):
    return [{"id": row["id"], "prediction": answer(row)} for row in rows]


def run_eval(*arguments, **keywords):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False, **keywords)


def eval_json(*arguments, **keywords):
    result = run_eval(*arguments, "--json", **keywords)
    assert result.exit_code == 0, result.stderr
    return json.loads(result.stdout)


def eval_error(*arguments):
    result = run_eval(*arguments)
    assert (result.exit_code, result.stdout) == (2, "")
    return result.stderr
