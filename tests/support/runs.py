"""Calling `tbbench run` in-process."""

from tests.support.commands import tbbench


def run_command(dataset, out, *arguments, model="mock", server=None):
    address = ["--base-url", server.url] if server else []
    words = ["run", "--model", model, *address, "--dataset", dataset, "--out", out, *arguments]
    return tbbench(*words)
