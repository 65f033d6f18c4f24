"""Building blocks of the commands' options."""

import functools
import math
from collections.abc import Callable, Collection, Sequence
from typing import Any

import click

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]


class NumberRange(click.FloatRange):
    """`click.FloatRange` lets NaN through."""

    def convert(
        self, value: Any, param: click.Parameter | None, ctx: click.Context | None
    ) -> float:
        if math.isnan(number := super().convert(value, param, ctx)):
            self.fail("nan is not a number", param, ctx)
        return number


def option_group(
    argument: str,
    options: Sequence[Decorator],
    names: Collection[str],
    build: Callable[[dict[str, Any]], object],
) -> Decorator:
    """Add `options`; the command gets one `argument`, built from the values of `names`."""

    def decorate(function: Callable[..., Any]) -> Callable[..., Any]:
        @functools.wraps(function)
        def gather(*arguments: Any, **values: Any) -> Any:
            given = {name: values.pop(name) for name in names if name in values}
            return function(*arguments, **{argument: build(given)}, **values)

        for add in reversed(options):
            add(gather)
        return gather

    return decorate
