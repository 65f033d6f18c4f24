"""Calling `tbbench run` in-process."""

import json

from click.testing import CliRunner

from tbbench.cli import main


def run_command(dataset, out, *arguments, model="mock", server=None):
    address = ["--base-url", server.url] if server else []
    words = ["run", "--model", model, *address, "--dataset", dataset, "--out", out, *arguments]
    return CliRunner().invoke(main, list(map(str, words)), catch_exceptions=False)


def read_lines(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8-sig").splitlines()]
