"""Success rate, accuracy, IoU and edit distance of plans, as VLaMP defines them."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tbbench_eval.benchmarks.steps.edit_distance import Labels, match_masks, prefix_distances

PADDING = 0


class PlanScores(NamedTuple):
    """Each is (N, K): one value for each row and candidate."""

    success: NDArray[np.bool_]
    # Mean accuracy is right positions over counted ones; padding on both sides is not counted.
    right: NDArray[np.intp]
    counted: NDArray[np.intp]
    iou: NDArray[np.float64]
    edit_distance: NDArray[np.float64]


def score_plans(truth: Labels, candidates: Labels) -> PlanScores:
    """Compare (N, Z) true steps with (N, K, Z) predicted ones."""
    true = np.broadcast_to(truth[:, None, :], candidates.shape)
    equal = candidates == true
    counted = (candidates != PADDING) | (true != PADDING)
    union = _distinct(np.concatenate([true, candidates], axis=-1))
    intersection = _distinct(true) + _distinct(candidates) - union
    # Every id beyond the truth's is equally wrong, and the match table stays narrow.
    masks = match_masks(truth, np.minimum(candidates, truth.max(initial=0) + 1))
    return PlanScores(
        success=equal.all(axis=-1),
        right=(equal & counted).sum(axis=-1),
        counted=counted.sum(axis=-1),
        iou=intersection / np.maximum(union, 1),
        edit_distance=prefix_distances(masks)[-1].T / truth.shape[1],
    )


def _distinct(steps: Labels) -> NDArray[np.intp]:
    """The size of each set of steps, without padding."""
    return np.asarray(np.count_nonzero(np.diff(np.sort(steps), prepend=PADDING), axis=-1))
