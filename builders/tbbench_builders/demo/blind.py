"""Predictions from a baseline that sees no picture."""

import json
from pathlib import Path
from typing import Any

from tbbench import tasks
from tbbench.dataset.reader import Split
from tbbench.files import write_file
from tbbench_eval.benchmarks import load_benchmark
from tbbench_eval.rows import SplitRows

# The commonest labels of the paper's Table 7, and plausible numbers.
_GUESSES = {
    tasks.RELATIVE_DISTANCE: "About 20 meters.",
    tasks.SPATIAL: "It is in front.",
    tasks.ORIENTATION: "They have a similar orientation.",
    tasks.ORIENTATION_ANGLE: "Roughly 0 degrees.",
    tasks.LANE_TO_EGO: "It is in the oncoming traffic lane.",
    tasks.LANE_CHANGE: "It keeps its lane.",
    tasks.OTHER_TURN: "It goes straight.",
    tasks.EGO_TURN: "Our car goes straight.",
    tasks.EGO_TRAVERSE: "Our car has driven 10 meters.",
}


def write_blind_predictions(split: Split, path: Path) -> None:
    if split.config.benchmark == "driving":
        rows = split.read(["task", "question", "choices"]).to_pylist()
        predictions = [_GUESSES[tasks.kind_of(**row)] for row in rows]
    else:
        activity: Any = load_benchmark(SplitRows(split))
        predictions = activity.blind_predictions()
    ids = split.read(["id"])["id"].to_pylist()
    lines = (
        json.dumps({"id": row_id, "prediction": prediction}) + "\n"
        for row_id, prediction in zip(ids, predictions, strict=True)
    )
    write_file(path, "".join(lines))
