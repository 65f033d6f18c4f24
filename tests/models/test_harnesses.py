"""Runs the real harnesses, where they are installed, against a local server."""

import json
import os
import subprocess
import sys
import zlib
from importlib.util import find_spec
from pathlib import Path

import datasets
import pytest

from tbbench.tasks import TASKS
from tbbench_eval import evaluate
from tbbench_models.harnesses import lmms
from tests.support.chat_server import chat_server
from tests.support.datasets import driving_rows, write_driving_dataset
from tests.support.runs import run_command
from tests.support.shared import CHECKOUT

ANSWERS = [
    "A",
    "It could be A.\n\nFinal answer: B",
    "C.",
    "I cannot tell.",
]


def needs(module):
    return pytest.mark.skipif(not find_spec(module), reason=f"{module} is not installed")


def answer(call):
    """Depends on the prompt alone, so equal scores need equal prompts."""
    lot = zlib.crc32(f"{call.text} {len(call.images)}".encode())
    if "Options:" in call.text:
        return ANSWERS[lot % len(ANSWERS)]
    return f"About {5 + lot % 20} {'degrees' if 'degrees' in call.text else 'meters'}."


def shown(calls):
    return sorted((call.text, len(call.images)) for call in calls)


@pytest.fixture(scope="module")
def uneven(tmp_path_factory):
    """Tasks of unequal size, where the mean of tasks is not the mean of rows."""
    return write_driving_dataset(tmp_path_factory.mktemp("data") / "tbbench", driving_rows(6)[5:])


@pytest.fixture(params=["sample", "uneven-blind"])
def case(request, uneven):
    return (CHECKOUT / "tbbench", False) if request.param == "sample" else (uneven, True)


def through(harness, dataset, blind, folder, **variables):
    """Run a harness and `tbbench run`; return the report of the latter."""
    with chat_server(answer) as server:
        run_command(dataset, folder / "preds.jsonl", *["--blind"] * blind, server=server)
        ours, server.calls = server.calls, []
        address = {"OPENAI_BASE_URL": server.url, "OPENAI_API_BASE": server.url}
        variables = {**os.environ, **address, "OPENAI_API_KEY": "none", **variables}
        subprocess.run([sys.executable, "-m", *harness], cwd=folder, env=variables, check=True)
    assert shown(server.calls) == shown(ours)
    report = evaluate(folder / "preds.jsonl", dataset).to_dict()
    assert 0 < report["average"] < 100
    return report


def scores(report):
    tasks = {name: task["accuracy"] for name, task in report["tasks"].items()}
    return pytest.approx({"average": report["average"], **tasks}, abs=0.01)


@needs("inspect_ai")
def test_inspect_gives_our_scores(case, tmp_path):
    dataset, blind = case
    words = ["inspect_ai", "eval", "tbbench/driving", "--model", "openai-api/openai/mock"]
    words += ["-T", f"dataset={dataset}", "-T", f"blind={blind}", "--log-format", "json"]
    report = through([*words, "--display", "none"], dataset, blind, tmp_path)
    [log] = (tmp_path / "logs").glob("*_driving_*.json")
    metrics = json.loads(log.read_text())["results"]["scores"][0]["metrics"]
    assert {name: 100 * metric["value"] for name, metric in metrics.items()} == scores(report)
    assert evaluate(log, dataset).to_dict()["tasks"] == report["tasks"]


@needs("lmms_eval")
def test_lmms_eval_gives_our_scores(case, tmp_path):
    dataset, blind = case
    task = "tbbench_blind" if blind else "tbbench"
    words = ["lmms_eval", "--model", "openai", "--model_args", "model_version=mock"]
    words += ["--include_path", Path(lmms.__file__).parent, "--tasks", task]
    words += ["--log_samples", "--output_path", "logs"]
    cache = {"HF_HOME": str(tmp_path / "cache")}
    report = through(words, dataset, blind, tmp_path, TBBENCH_DATASET=str(dataset), **cache)
    [results] = (tmp_path / "logs").rglob("*_results.json")
    metrics = json.loads(results.read_text())["results"][task]
    assert {name: metrics[f"{name},none"] for name in ["average", *TASKS]} == scores(report)
    [log] = (tmp_path / "logs").rglob("*_samples_*.jsonl")
    assert evaluate(log, dataset).to_dict()["tasks"] == report["tasks"]


def test_the_lmms_hooks_give_our_scores_without_the_harness(uneven, tmp_path, monkeypatch):
    monkeypatch.setenv("TBBENCH_DATASET", str(uneven))
    from tbbench_models.harnesses.lmms import hooks

    variant = {"options": True, "blind": False}
    loaded = datasets.load_dataset(hooks.DATASET_PATH, split="test", cache_dir=tmp_path)
    docs = list(hooks.process_docs(loaded))
    assert {doc["task"] for doc in docs[:8]} == set(TASKS)
    with chat_server(answer) as server:
        run_command(uneven, tmp_path / "preds.jsonl", server=server)
    asked = [(hooks.doc_to_text(d, variant), len(hooks.doc_to_visual(d, variant))) for d in docs]
    assert sorted(asked) == shown(server.calls)
    answers = {(call.text, len(call.images)): answer(call) for call in server.calls}
    results = [hooks.process_results(d, [answers[key]]) for d, key in zip(docs, asked, strict=True)]
    assert {
        name: hooks.mean_of_tasks([result[name] for result in results if name in result])
        for name in ["average", *TASKS]
    } == scores(evaluate(tmp_path / "preds.jsonl", uneven).to_dict())
