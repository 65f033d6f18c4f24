"""The geometry of the HTML report's charts; the template draws them."""

from typing import Any, NamedTuple

import numpy as np

from tbbench.tasks import spoken
from tbbench_eval.benchmarks.base import Confusion, Errors

_WHISKER_REACH = 1.5
_MAX_OUTLIERS = 200
# One wild answer must not squeeze the box into a line; what lies beyond sits on the edge.
_AXIS_REACH = 6


class Matrix(NamedTuple):
    title: str
    columns: list[str]
    # Each true label with its total, and its count and share for each reading.
    rows: list[tuple[str, int, list[tuple[int, float]]]]


class BoxPlot(NamedTuple):
    """Places run from 0 to 100 along the axis."""

    title: str
    caption: str
    # Whisker, quartile, median, quartile, whisker.
    box: list[float]
    outliers: list[float]
    ticks: list[tuple[float, str]]


def matrix(chart: Confusion) -> Matrix:
    labels = [spoken(label) for label in chart.labels]
    rows = [
        (label, sum(counts), [(count, count / max(sum(counts), 1)) for count in counts])
        for label, counts in zip(labels, chart.counts, strict=True)
    ]
    return Matrix(chart.title, [*labels, "no reading"], rows)


def box_plot(chart: Errors) -> BoxPlot:
    errors = np.sort(chart.values)
    lower, median, upper = np.quantile(errors, [0.25, 0.5, 0.75])
    spread = upper - lower
    inside = (errors >= lower - _WHISKER_REACH * spread) & (
        errors <= upper + _WHISKER_REACH * spread
    )
    outliers = errors[~inside]
    reach = max(_AXIS_REACH * spread, 15)
    ticks = _ticks(min(max(errors[0], lower - reach), 0), max(min(errors[-1], upper + reach), 0))

    def place(values: Any) -> list[float]:
        places: list[float] = np.interp(values, ticks[[0, -1]], [0, 100]).round(2).tolist()
        return places

    beyond = np.count_nonzero((errors < ticks[0]) | (errors > ticks[-1]))
    caption = (
        f"Reading minus truth in {chart.unit}, {len(errors):,} answers: median {median:.1f}, "
        f"quartiles {lower:.1f} and {upper:.1f}"
        + (f"; {beyond:,} beyond the axis." if beyond else ".")
    )
    shown = np.linspace(0, len(outliers) - 1, min(len(outliers), _MAX_OUTLIERS)).astype(int)
    return BoxPlot(
        chart.title,
        caption,
        place([errors[inside][0], lower, median, upper, errors[inside][-1]]),
        place(outliers[shown]),
        list(zip(place(ticks), [f"{tick + 0:g}" for tick in ticks], strict=True)),
    )


def _ticks(low: float, high: float) -> Any:
    """Round numbers that span the range."""
    low, high = min(low, -1), max(high, 1)
    rough = (high - low) / 7
    power = 10 ** np.floor(np.log10(rough))
    step = next(size * power for size in (1, 2, 5, 10) if size * power >= rough)
    return np.arange(np.floor(low / step), np.ceil(high / step) + 1) * step
