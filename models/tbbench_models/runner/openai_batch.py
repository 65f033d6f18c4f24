"""Files for OpenAI's Batch API: the open questions go out, and its results come back in."""

import glob
import json
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Any

import msgspec

from tbbench.errors import InputError
from tbbench.files import replacing
from tbbench.tables import printable
from tbbench_models.backends import Identity, Reply
from tbbench_models.backends.chat import CHAT_PATH, chat_body, check_address, read_completion
from tbbench_models.lines import read_lines
from tbbench_models.runner.journal import Journal
from tbbench_models.runner.run import Run

MAX_REQUESTS = 50_000


class _Response(msgspec.Struct):
    status_code: int = 200
    body: Any = None


class _Result(msgspec.Struct):
    custom_id: str
    response: _Response | None
    error: Any = None

    @property
    def reply(self) -> Reply:
        body = json.dumps(self.response.body if self.response else self.error)
        if self.response is None or self.response.status_code >= 300:
            return Reply(error=printable(body))
        return read_completion(body)


def identity(model: str, base_url: str | None) -> Identity:
    """As a live run would have it, so that either kind of run can finish the other."""
    address = base_url or "https://api.openai.com/v1"
    check_address(address)
    return Identity(model, endpoint=address)


def write_requests(run: Run, journal: Journal, max_bytes: int) -> list[Path]:
    """Write the open questions beside the predictions, in place of the last such files."""
    folder, stem = journal.path.parent, f"{journal.path.name}.batch-"
    paths = []
    with ExitStack() as finished_together:
        for number, lines in groupby(_numbered_lines(run, journal, max_bytes), itemgetter(0)):
            paths.append(folder / f"{stem}{number:04}.jsonl")
            with finished_together.enter_context(replacing(paths[-1])).open("wb") as stream:
                stream.writelines(line for _, line in lines)
    for stale in set(folder.glob(f"{glob.escape(stem)}{'[0-9]' * 4}.jsonl")) - set(paths):
        stale.unlink()
    return paths


def _numbered_lines(run: Run, journal: Journal, max_bytes: int) -> Iterator[tuple[int, bytes]]:
    """Each request's line, with the number of the file that has room for it."""
    number, size, count = 1, 0, 0
    for position, request in run.questioner.requests(run.unanswered(journal)):
        id_ = run.rows.ids[position]
        body = chat_body(run.identity.model, request, "max_completion_tokens")
        row = {"custom_id": id_, "method": "POST", "url": f"/v1{CHAT_PATH}", "body": body}
        line = msgspec.json.encode(row) + b"\n"
        if len(line) > max_bytes:
            raise InputError(f"the request for {id_} alone is over {max_bytes:,} bytes")
        if size + len(line) > max_bytes or count == MAX_REQUESTS:
            number, size, count = number + 1, 0, 0
        size, count = size + len(line), count + 1
        yield number, line


def read_results(run: Run, journal: Journal, paths: Sequence[Path]) -> None:
    """Store the answers and failures in Batch output and error files, or nothing on a fault."""
    asked = set(journal.record.ids or run.rows.ids)
    results = [result for path in paths for result in _results(path, asked)]
    for result in results:
        if result.custom_id not in journal.answered:
            run.store(journal, result.custom_id, result.reply)


def _results(path: Path, asked: set[str]) -> Iterator[_Result]:
    for number, line in enumerate(read_lines(path), start=1):
        if not line.strip():
            continue
        try:
            result = msgspec.convert(json.loads(line), _Result)
        except (ValueError, RecursionError) as error:
            raise InputError(f"{path}, line {number} is no Batch result: {error}") from error
        if result.custom_id not in asked:
            raise InputError(f"{path}, line {number}: this run did not ask {result.custom_id!r}")
        yield result
