"""How near `tbbench run` comes to the rate that its concurrency allows, at 200 ms latency.

    python -m benchmarks.run_throughput [--per-task 250] [--concurrency 8 16 32 64]

The rows have TB-Bench's mix of 1 and 8 frames, of about 90 KB each. "Asking" runs from the first
request to the last reply; "whole" adds start-up and scoring. The baseline is the usual script: a
thread pool over the official client's `chat.completions.create`, with nothing scored.
"""

import argparse
import io
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from PIL import Image

from benchmarks.timing import children_cpu
from tbbench.tables import format_table
from tests.support.chat_server import chat_server
from tests.support.datasets import driving_rows, write_driving_dataset

LATENCY = 0.2

BASELINE = """
import base64, json, sys
from concurrent.futures import ThreadPoolExecutor
import openai, pyarrow.parquet as pq
url, dataset, out, concurrency = sys.argv[1:]
client = openai.OpenAI(base_url=url, api_key="none")
def ask(row):
    texts = [base64.b64encode(image["bytes"]).decode() for image in row["images"]]
    urls = [f"data:image/jpeg;base64,{text}" for text in texts]
    content = [{"type": "image_url", "image_url": {"url": url}} for url in urls]
    content.append({"type": "text", "text": row["question"]})
    messages = [{"role": "user", "content": content}]
    reply = client.chat.completions.create(model="m", messages=messages)
    return {"id": row["id"], "prediction": reply.choices[0].message.content}
with ThreadPoolExecutor(int(concurrency)) as pool, open(out, "w") as stream:
    for answer in pool.map(ask, pq.read_table(dataset + "/data/default").to_pylist()):
        print(json.dumps(answer), file=stream)
"""


def write_dataset(folder: Path, per_task: int) -> int:
    noise = np.random.default_rng(0).integers(0, 256, (60, 100, 3), np.uint8)
    picture = io.BytesIO()
    Image.fromarray(noise).resize((1024, 576)).save(picture, "JPEG", quality=55)
    rows = driving_rows(per_task, images=False)
    for row in rows:
        # A tail of its own keeps Parquet from storing the picture only once.
        tails = (f"{row['id']} {frame}".encode() for frame in row["frames"])
        row["images"] = [{"bytes": picture.getvalue() + tail, "path": None} for tail in tails]
    write_driving_dataset(folder, rows)
    return len(rows)


def tbbench_run(url: str, dataset: Path, out: Path, concurrency: int) -> list[object]:
    options = {"base-url": url, "dataset": dataset, "out": out, "concurrency": concurrency}
    words = [f"--{name}={value}" for name, value in options.items()]
    return ["from tbbench.cli import main; main()", "run", "--model=m", *words]


def thread_pool(url: str, dataset: Path, out: Path, concurrency: int) -> list[object]:
    return [BASELINE, url, dataset, out, concurrency]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--per-task", type=int, default=250)
    parser.add_argument("--concurrency", type=int, nargs="+", default=[8, 16, 32, 64])
    arguments = parser.parse_args()
    results = []
    with tempfile.TemporaryDirectory() as scratch:
        dataset = Path(scratch, "tbbench")
        rows = write_dataset(dataset, arguments.per_task)
        for concurrency in arguments.concurrency:
            for program in (tbbench_run, thread_pool):
                out = Path(scratch, f"{program.__name__}-{concurrency}.jsonl")
                with chat_server(lambda call: call.body.clear() or "A", LATENCY) as server:
                    words = map(str, program(server.url, dataset, out, concurrency))
                    start, cpu = time.monotonic(), children_cpu()
                    subprocess.run([sys.executable, "-c", *words], check=True, capture_output=True)
                    whole, cpu = time.monotonic() - start, children_cpu() - cpu
                assert len(server.calls) == len(out.read_text().splitlines()) == rows
                asking = server.calls[-1].time + LATENCY - server.calls[0].time
                ideal = rows * LATENCY / concurrency
                shares = f"{ideal / asking:.1%}", f"{ideal / whole:.1%}"
                results.append([program.__name__, concurrency, rows, *shares, f"{cpu:.1f}"])
    print(format_table(["Program", "Concurrency", "Rows", "Asking", "Whole", "CPU s"], results))


if __name__ == "__main__":
    main()
