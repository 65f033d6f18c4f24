"""The command-line options that choose a back end."""

import json
from typing import Any, TypedDict

import click

from tbbench_models.backends.choose import (
    DEFAULT_CONCURRENCY,
    DEFAULT_RETRIES,
    DEFAULT_TIMEOUT_SECONDS,
)
from tbbench_models.options import Decorator, NumberRange, option_group

_LONGEST_TIMEOUT_SECONDS = 86_400


class ModelArguments(TypedDict):
    """The arguments of `open_backend`."""

    model: str
    base_url: str | None
    api_key_env: str | None
    concurrency: int
    retries: int
    timeout: float
    batch_size: int | None
    dtype: str
    processor_options: dict[str, object]


def _parse_settings(
    context: click.Context, option: click.Parameter, settings: tuple[str, ...]
) -> dict[str, object]:
    pairs = [setting.partition("=") for setting in settings]
    try:
        return {name: json.loads(value) for name, _, value in pairs}
    except json.JSONDecodeError as error:
        raise click.BadParameter("write NAME=JSON, such as do_image_splitting=true") from error


def model_options(default_model: str | None = None) -> Decorator:
    """Add `--model` and its companions; the command gets one `model: ModelArguments`."""
    named: dict[str, Any] = {"default": default_model} if default_model else {"required": True}
    options = [
        click.option(
            "--model",
            metavar="NAME",
            help="A Hugging Face model or folder, an OpenAI model, or a server's model.",
            **named,
        ),
        click.option(
            "--base-url", metavar="URL", help="An OpenAI-compatible server, ending in /v1."
        ),
        click.option(
            "--api-key-env", metavar="VARIABLE", help="The variable that holds the server's key."
        ),
        click.option(
            "--concurrency",
            type=click.IntRange(1, 1000),
            default=DEFAULT_CONCURRENCY,
            help="Server: requests in flight.",
        ),
        click.option(
            "--retries",
            type=click.IntRange(0),
            default=DEFAULT_RETRIES,
            help="Server: further tries of a request.",
        ),
        click.option(
            "--timeout",
            type=NumberRange(0, _LONGEST_TIMEOUT_SECONDS, min_open=True),
            default=DEFAULT_TIMEOUT_SECONDS,
            help="Server: seconds to wait for an answer.",
        ),
        click.option(
            "--batch-size", type=click.IntRange(1), help="Local model: requests in a batch."
        ),
        click.option(
            "--dtype",
            type=click.Choice(["auto", "bfloat16", "float16", "float32"]),
            default="auto",
            help="Local model: precision.",
        ),
        click.option(
            "--processor-option",
            "processor_options",
            metavar="NAME=JSON",
            multiple=True,
            callback=_parse_settings,
            help="Local model: a setting of its image processor.",
        ),
    ]
    return option_group("model", options, ModelArguments.__annotations__, dict)
