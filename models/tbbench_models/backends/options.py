"""The command-line options that choose a back end."""

import functools
import json
from collections.abc import Callable
from typing import Any, TypedDict

import click

from tbbench_models.backends.choose import (
    DEFAULT_CONCURRENCY,
    DEFAULT_RETRIES,
    DEFAULT_TIMEOUT_SECONDS,
)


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


def model_options(
    default_model: str | None = None, *, prefix: str = ""
) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Add `--{prefix}model` and its companions; the command gets one `model: ModelArguments`."""

    def option(flag: str, name: str | None = None, **settings: Any) -> Any:
        return click.option(f"--{prefix}{flag}", name or flag.replace("-", "_"), **settings)

    options = [
        option(
            "model",
            metavar="NAME",
            help="A Hugging Face model or folder, an OpenAI model, or a server's model.",
            **({"default": default_model} if default_model else {"required": True}),
        ),
        option("base-url", metavar="URL", help="An OpenAI-compatible server, ending in /v1."),
        option("api-key-env", metavar="VARIABLE", help="The variable that holds the server's key."),
        option(
            "concurrency",
            type=click.IntRange(1, 1000),
            default=DEFAULT_CONCURRENCY,
            help="Server: requests in flight.",
        ),
        option(
            "retries",
            type=click.IntRange(0),
            default=DEFAULT_RETRIES,
            help="Server: further tries of a request.",
        ),
        option(
            "timeout",
            type=click.FloatRange(0, min_open=True),
            default=DEFAULT_TIMEOUT_SECONDS,
            help="Server: seconds to wait for an answer.",
        ),
        option("batch-size", type=click.IntRange(1), help="Local model: requests in a batch."),
        option(
            "dtype",
            type=click.Choice(["auto", "bfloat16", "float16", "float32"]),
            default="auto",
            help="Local model: precision.",
        ),
        option(
            "processor-option",
            "processor_options",
            metavar="NAME=JSON",
            multiple=True,
            callback=_parse_settings,
            help="Local model: a setting of its image processor.",
        ),
    ]

    def decorate(function: Callable[..., Any]) -> Callable[..., Any]:
        @functools.wraps(function)
        def gather(*arguments: Any, **values: Any) -> Any:
            model = {name: values.pop(name) for name in ModelArguments.__annotations__}
            return function(*arguments, model=model, **values)

        for add in reversed(options):
            add(gather)
        return gather

    return decorate
