"""Running one function over many scenes, here or on a Ray cluster, with results in order."""

import os
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor
from dataclasses import dataclass
from typing import Any, Literal, TypeVar

from tqdm import tqdm

T = TypeVar("T")
R = TypeVar("R")

# Starting workers costs about this long, so shorter work is done without them.
_SECONDS_BEFORE_WORKERS = 1.0
_MAX_BATCH = 32
_PRIVATE_RAY = {
    # Despite its name, this makes Ray listen on loopback only, on every system.
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
    "RAY_USAGE_STATS_ENABLED": "0",
    # Ray asks cloud metadata services where it runs even so; a dead proxy stops that.
    "http_proxy": "http://127.0.0.1:9",
    "no_proxy": "127.0.0.1,localhost",
}


@dataclass(frozen=True)
class Executor:
    kind: Literal["local", "ray"] = "local"
    # None: every core, once there proves to be enough work.
    jobs: int | None = None

    def map(self, function: Callable[[T], R], items: Sequence[T], title: str) -> Iterator[R]:
        run = self._on_ray if self.kind == "ray" else self._locally
        yield from tqdm(run(function, items), title, len(items), unit="scene", disable=None)

    def _locally(self, function: Callable[[T], R], items: Sequence[T]) -> Iterator[R]:
        done, started = 0, time.monotonic()
        while done < len(items) and self._alone(done, len(items), time.monotonic() - started):
            yield function(items[done])
            done += 1
        if done < len(items):
            yield from self._on_workers(function, items[done:])

    def _on_workers(self, function: Callable[[T], R], items: Sequence[T]) -> Iterator[R]:
        from joblib.externals.loky import cpu_count, get_reusable_executor

        jobs = min(self.jobs or cpu_count(), len(items))
        pool = get_reusable_executor(jobs, initializer=_end_with, initargs=(os.getpid(),))
        try:
            yield from _in_order(
                lambda batch: pool.submit(_run_batch, function, batch),
                lambda future: future.result(),
                items,
                jobs,
            )
        except BrokenExecutor as error:
            raise ChildProcessError(
                "a worker was killed, perhaps for lack of memory; run the same command again to "
                "continue, with fewer --jobs if it happens again"
            ) from error
        except BaseException:
            # Queued scenes would be written after the build has let go of the folder.
            pool.shutdown(kill_workers=True)
            raise

    def _alone(self, done: int, total: int, seconds: float) -> bool:
        if self.jobs:
            return self.jobs == 1
        remaining = seconds * (total - done) / max(done, 1)
        return seconds < _SECONDS_BEFORE_WORKERS or remaining < 3 * _SECONDS_BEFORE_WORKERS

    def _on_ray(self, function: Callable[[T], R], items: Sequence[T]) -> Iterator[R]:
        ray = _connect_to_ray()
        remote, shared = ray.remote(_run_batch), ray.put(function)
        jobs = self.jobs or max(1, int(ray.cluster_resources().get("CPU", 1)))
        yield from _in_order(lambda batch: remote.remote(shared, batch), ray.get, items, jobs)


def _connect_to_ray() -> Any:
    """Join the cluster that RAY_ADDRESS names, or start one that stays on this machine."""
    from unittest.mock import patch

    private = "RAY_ADDRESS" not in os.environ
    with patch.dict(os.environ, _PRIVATE_RAY if private else {}):
        import ray

        if not ray.is_initialized():
            ray.init("local" if private else None, include_dashboard=False, log_to_driver=False)
    return ray


def _in_order(
    submit: Callable[[Sequence[T]], Any],
    wait: Callable[[Any], list[R]],
    items: Sequence[T],
    jobs: int,
) -> Iterator[R]:
    """Only a few batches are in flight, so that results never pile up in memory."""
    size = max(1, min(_MAX_BATCH, len(items) // (64 * jobs)))
    pending: deque[Any] = deque()
    for start in range(0, len(items), size):
        pending.append(submit(items[start : start + size]))
        # No more than loky's queue takes, or killing its workers ends in a KeyError.
        if len(pending) > 2 * jobs:
            yield from wait(pending.popleft())
    while pending:
        yield from wait(pending.popleft())


def _run_batch(function: Callable[[T], R], batch: Sequence[T]) -> list[R]:
    return [function(item) for item in batch]


def _end_with(parent: int) -> None:
    """A worker must not outlive a killed build, and write into the next one's folder."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to act on

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.1)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
