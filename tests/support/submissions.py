"""Leaderboard submissions of a chosen quality, and the commands that take them."""

import json
from random import Random

from click.testing import CliRunner

from tbbench.cli import main
from tbbench.dataset.reader import open_dataset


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
    path.parent.mkdir(parents=True, exist_ok=True)
    lines = (json.dumps({"id": key, "prediction": value}) for key, value in predictions.items())
    path.write_text("".join(f"{line}\n" for line in lines))
    return path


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


def tbbench(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def check(*arguments):
    """The entries that `tbbench check --json` reports; its status has to agree with them."""
    result = tbbench("check", *arguments, "--json")
    assert result.exit_code in (0, 1), result.output
    entries = json.loads(result.stdout)["entries"]
    assert result.exit_code == any(entry["faults"] for entry in entries)
    return entries


def kinds(findings):
    return {finding["kind"] for finding in findings}
