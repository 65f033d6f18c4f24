"""Calling the commands in-process. An exception that would reach the user fails the test."""

from click.testing import CliRunner

from tbbench.cli import main


def invoke(command, *arguments, **keywords):
    return CliRunner().invoke(
        command, list(map(str, arguments)), catch_exceptions=False, **keywords
    )


def tbbench(*arguments, **keywords):
    return invoke(main, *arguments, **keywords)
