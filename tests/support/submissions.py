"""Leaderboard submissions of a chosen quality, and the commands that take them."""

import json
from random import Random

from tbbench.dataset.reader import open_dataset
from tests.support.commands import tbbench
from tests.support.jsonl import write_jsonl


def answers_to(rows, accuracy=1.0, seed=0):
    """Predictions by id: each is right with this chance, and else another label or number."""
    random = Random(seed)

    def wrong(row):
        if row["choices"]:
            return random.choice([label for label in row["choices"] if label != row["answer"]])
        unit = row["answer"].split()[1]
        far = row["value"] * 2 + 5 if unit == "meters" else (row["value"] + 60) % 120
        return f"{far + random.random():.2f} {unit}"

    return {row["id"]: row["answer"] if random.random() < accuracy else wrong(row) for row in rows}


def write_predictions(path, predictions):
    records = ({"id": key, "prediction": value} for key, value in predictions.items())
    return write_jsonl(path, records)


def submit(folder, predictions, dataset, answering=(), **metadata):
    """Write a complete submission to the split `answering`; return its predictions file."""
    stated = {
        "model": folder.name,
        "training": "zero-shot",
        "prompt_mode": "options",
        "digest": open_dataset(dataset).split(*answering).info.digest,
    }
    path = write_predictions(folder / "preds.jsonl", predictions)
    (folder / "preds.jsonl.submission.json").write_text(json.dumps(stated | metadata))
    return path


def check(*arguments):
    """The entries that `tbbench check --json` reports; its status has to agree with them."""
    result = tbbench("check", *arguments, "--json")
    assert result.exit_code in (0, 1), result.output
    entries = json.loads(result.stdout)["entries"]
    assert result.exit_code == any(entry["faults"] for entry in entries)
    return entries


def kinds(findings):
    return {finding["kind"] for finding in findings}
