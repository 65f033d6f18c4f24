"""Choosing a part of a split."""

import hashlib
from collections import Counter

from tbbench_eval.rows import Rows

# The first of these that a benchmark has is what a part spreads over.
_STRATA = ("task", "goal", "group")


def even_spread(rows: Rows, limit: int | None, seed: int = 0) -> list[int]:
    """Positions of `limit` rows, dealt from the tasks in turn. A larger limit keeps them all."""
    if limit is None or limit >= len(rows):
        return list(range(len(rows)))
    column = next((name for name in _STRATA if name in rows.column_names), "id")
    strata = rows.column(column)
    lots = [hashlib.sha256(f"{seed} {id_}".encode()).digest() for id_ in rows.ids]
    dealt: Counter[str] = Counter()
    order = []
    for position in sorted(range(len(rows)), key=lots.__getitem__):
        dealt[strata[position]] += 1
        order.append((dealt[strata[position]], lots[position], position))
    return sorted(position for *_, position in sorted(order)[:limit])
