"""Further models of one command, such as debaters, each named in a single option."""

from collections.abc import Collection
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import click

from tbbench_models.backends.choose import open_backend
from tbbench_models.backends.interface import Backend
from tbbench_models.backends.options import ModelArguments

if TYPE_CHECKING:
    from tbbench_models.backends.cache import CachedBackend


class Endpoint(NamedTuple):
    model: str
    base_url: str | None = None
    api_key_env: str | None = None


class EndpointType(click.ParamType[Endpoint]):
    name = "NAME[,URL[,KEY_VARIABLE]]"

    def convert(
        self, value: str, param: click.Parameter | None, ctx: click.Context | None
    ) -> Endpoint:
        parts = [part.strip() for part in value.split(",")]
        if len(parts) > len(Endpoint._fields) or not all(parts):
            self.fail(f"write {self.name}", param, ctx)
        return Endpoint(*parts)


class Endpoints:
    """Opens each model once, behind one cache. All share the main model's tuning, not its key."""

    def __init__(self, main: ModelArguments, cache: Path, loaded: Backend | None = None) -> None:
        """`loaded` is the main model, where the command has opened it already."""
        self._loaded = loaded
        self._arguments = main
        self._main = Endpoint(main["model"], main["base_url"], main["api_key_env"])
        self._cache = cache
        self._backends: dict[Endpoint, CachedBackend] = {}

    @property
    def opened(self) -> Collection["CachedBackend"]:
        return self._backends.values()

    def cached(self, endpoint: Endpoint | None = None) -> Backend:
        """By default, the main model."""
        from tbbench_models.backends.cache import CachedBackend

        endpoint = endpoint or self._main
        if endpoint not in self._backends:
            arguments = self._arguments.copy()
            arguments["model"], arguments["base_url"], arguments["api_key_env"] = endpoint
            loaded = self._loaded if endpoint == self._main else None
            backend = loaded or open_backend(**arguments)
            self._backends[endpoint] = CachedBackend(backend, self._cache)
        return self._backends[endpoint]
