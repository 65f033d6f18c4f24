"""Row formats: the columns of a benchmark, and which of them name it or give it away."""

import json
from dataclasses import dataclass

import pyarrow as pa

IMAGES = pa.list_(pa.struct([("bytes", pa.binary()), ("path", pa.string())]))
STRINGS = pa.list_(pa.string())


@dataclass(frozen=True)
class RowFormat:
    benchmark: str
    schema: pa.Schema
    digest_columns: tuple[str, ...]
    # An answer-free copy of the dataset leaves these out.
    answer_columns: tuple[str, ...]


def with_image_feature(schema: pa.Schema) -> pa.Schema:
    """Mark the `images` column so that `datasets` decodes it into pictures."""
    features = {"images": {"feature": {"_type": "Image"}, "_type": "List"}}
    return schema.with_metadata({"huggingface": json.dumps({"info": {"features": features}})})


DRIVING = RowFormat(
    benchmark="driving",
    schema=with_image_feature(
        pa.schema(
            [
                ("id", pa.string()),
                ("task", pa.string()),
                ("images", IMAGES),
                ("question", pa.string()),
                ("choices", STRINGS),
                ("answer", pa.string()),
                ("value", pa.float64()),
                ("answer_text", pa.string()),
                ("source", pa.string()),
                ("scene", pa.string()),
                ("frames", STRINGS),
                ("group", pa.string()),
                ("target_category", pa.string()),
                ("reference_category", pa.string()),
                ("target", pa.string()),
                ("reference", pa.string()),
                ("camera_distance", pa.float64()),
            ]
        )
    ),
    digest_columns=("id", "question", "choices", "answer"),
    # With the public source labels, a scene's frames and track ids are as good as the answer.
    answer_columns=(
        "answer",
        "value",
        "answer_text",
        "camera_distance",
        "scene",
        "frames",
        "target",
        "reference",
    ),
)
