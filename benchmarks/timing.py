"""The clocks that the benchmarks share."""

import resource
import time

import numpy as np


def children_cpu() -> float:
    """CPU seconds of the child processes that have ended."""
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def best_of(repeats, work):
    """The fewest CPU seconds that `work` takes, its child processes included, and its result."""
    times = []
    for _ in range(repeats):
        start = time.process_time() + children_cpu()
        result = work()
        times.append(time.process_time() + children_cpu() - start)
    return min(times), result


def comparison(name, repeats, baseline, ours):
    """A table row, after checking that both give the same scores."""
    (slow, expected), (fast, found) = best_of(repeats, baseline), best_of(repeats, ours)
    np.testing.assert_allclose(found, expected, atol=1e-9)
    return [name, f"{slow:.3f}", f"{fast:.3f}", f"{slow / fast:.1f}x"]
