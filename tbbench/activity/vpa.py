"""Visual planning for assistance (VPA): given a goal and the steps so far, name the next ones."""

import pyarrow as pa

from tbbench.activity.vocabulary import Vocabulary
from tbbench.dataset.schema import STRINGS, RowFormat

END = "<end>"
HORIZONS = (1, 3, 4)
HORIZON = max(HORIZONS)

VPA = RowFormat(
    benchmark="vpa",
    schema=pa.schema(
        [
            ("id", pa.string()),
            ("goal", pa.string()),
            ("history", STRINGS),
            ("future", STRINGS),
            ("video_id", pa.string()),
            ("history_end", pa.float64()),
            ("source", pa.string()),
            ("group", pa.string()),
        ]
    ),
    digest_columns=("id", "goal", "history", "future"),
    answer_columns=("future",),
)


class Steps(Vocabulary):
    """The steps of each goal. A step's class is its text, which goals can share."""

    goals: dict[str, list[str]]

    @property
    def classes(self) -> list[str]:
        return sorted({step for steps in self.goals.values() for step in steps})
