"""Ranks that separate two entries only where a paired test does."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from tbbench_eval.benchmarks.base import Metric
from tbbench_eval.comparison import SIGNIFICANCE
from tbbench_eval.report.figures import applying, pick
from tbbench_eval.statistics import Codes, holm, mean, paired_p


def tied_ranks(metrics: Sequence[Metric], groups: Codes | None) -> list[int]:
    """For one metric of each entry, best first: one plus the entries that are significantly better.

    Each entry's tests are Holm-adjusted together. An erratic entry may be too noisy to tell from
    the leader; it still ranks no better than a score that is at least as good.
    """
    covered = applying(metrics[0])
    strata, groups = pick(metrics[0].strata, covered), pick(groups, covered)
    values = [metric.values[covered] for metric in metrics]
    p = np.ones((len(values), len(values)))
    for a, b in combinations(range(len(values)), 2):
        p[a, b] = p[b, a] = paired_p(values[a] - values[b], strata, groups)
    ranks = [
        1 + sum(each < SIGNIFICANCE for each in holm(np.delete(p[at], at).tolist())[:at])
        for at in range(len(values))
    ]
    scores = [round(mean(each, strata), 12) for each in values]
    last_with = {score: at for at, score in enumerate(scores)}
    return [max(ranks[: last_with[score] + 1]) for score in scores]
