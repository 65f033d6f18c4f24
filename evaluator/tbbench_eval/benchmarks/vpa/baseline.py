"""The blind VPA baseline: the commonest continuation, given the goal alone."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence


class GoalPrior:
    def __init__(self, goals: Iterable[str], futures: Iterable[Sequence[str]]) -> None:
        self._futures: defaultdict[str, Counter[tuple[str, ...]]] = defaultdict(Counter)
        for goal, future in zip(goals, futures, strict=True):
            self._futures[goal][tuple(future)] += 1

    def plan(self, goal: str, horizon: int, opening: Sequence[str] = ()) -> list[str]:
        """The commonest `horizon` steps that begin with `opening`. Ties go alphabetically."""
        plans: Counter[tuple[str, ...]] = Counter()
        for future, count in self._futures[goal].items():
            if len(future) >= horizon and future[: len(opening)] == tuple(opening):
                plans[future[:horizon]] += count
        return list(max(sorted(plans), key=plans.__getitem__, default=opening))
