"""Keeping a number of requests in flight."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from queue import Empty, SimpleQueue
from threading import Thread

from tbbench.errors import InputError
from tbbench_models.backends.interface import Reply, Request

# How long a run that has to stop waits for the next of the answers that it has paid for.
_DRAIN_SECONDS = 2.0


def ask_concurrently(
    ask: Callable[[Request], Reply], requests: Iterable[Request], concurrency: int
) -> Iterator[tuple[int, Reply]]:
    """A request keeps its place until its reply is taken, so a kill loses `concurrency` at most."""
    waiting: SimpleQueue[tuple[int, Request] | None] = SimpleQueue()
    finished: SimpleQueue[tuple[int, Reply | Exception]] = SimpleQueue()
    running = workers = 0

    def work() -> None:
        for position, request in iter(waiting.get, None):
            try:
                finished.put((position, ask(request)))
            except Exception as error:
                finished.put((position, error))

    def collect(until: int) -> Iterator[tuple[int, Reply]]:
        nonlocal running
        while running > until or not finished.empty():
            position, outcome = finished.get()
            running -= 1
            if isinstance(outcome, Exception):
                raise outcome
            yield position, outcome

    try:
        for job in enumerate(requests):
            yield from collect(until=concurrency - 1)
            running += 1
            waiting.put(job)
            if workers < running:
                workers += 1
                # Daemons, unlike an executor's threads, let Ctrl-C end a long wait at once.
                Thread(target=work, daemon=True).start()
        yield from collect(until=0)
    except (InputError, KeyboardInterrupt):
        with suppress(Empty):
            for _ in range(running):
                position, outcome = finished.get(timeout=_DRAIN_SECONDS)
                if isinstance(outcome, Reply):
                    yield position, outcome
        raise
    finally:
        for _ in range(workers):
            waiting.put(None)
