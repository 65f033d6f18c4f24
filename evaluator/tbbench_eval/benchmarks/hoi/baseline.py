"""The blind HOI baseline: how often each predicate holds for each class of object."""

import numpy as np
from numpy.typing import NDArray

from tbbench.activity.hoi import PERSON
from tbbench_eval.benchmarks.hoi.frames import Entities, Floats, ScoredPairs, Triplets


class FrequencyPrior:
    def __init__(self, entities: Entities, truth: Triplets, predicate_count: int) -> None:
        class_count = len(entities.class_names)
        counts = np.bincount(
            entities.classes[truth.objects] * predicate_count + truth.predicates,
            minlength=class_count * predicate_count,
        ).reshape(class_count, predicate_count)
        _, firsts = np.unique(entities.pair_keys(truth.subjects, truth.objects), return_index=True)
        pairs = np.bincount(entities.classes[truth.objects[firsts]], minlength=class_count)
        self._overall: Floats = counts.sum(axis=0) / max(1, len(firsts))
        self._by_class = {
            name: counts[code] / pairs[code]
            for code, name in enumerate(entities.class_names)
            if pairs[code]
        }

    def predict(self, entities: Entities, frames: NDArray[np.bool_]) -> ScoredPairs:
        """Scores for every person with every other entity, in the chosen frames."""
        names = entities.class_names
        is_person = np.array([name == PERSON for name in names])[entities.classes]
        subjects, objects = entities.others_in_frame(
            np.flatnonzero(is_person & frames[entities.frames])
        )
        table = np.array([self._by_class.get(name, self._overall) for name in names])
        return ScoredPairs(subjects, objects, table[entities.classes[objects]])
