import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest

from tbbench.errors import InputError
from tbbench_models.backends import Backend, Identity, Reply, Request
from tbbench_models.backends.cache import CachedBackend


class Echo(Backend):
    def __init__(self, model="echo"):
        self.identity, self.seen = Identity(model), []

    def stream(self, requests):
        for position, request in reversed(list(enumerate(requests))):
            self.seen.append(request.text)
            yield position, Reply(error="no") if request.text == "!" else Reply((request.text,))


def test_each_distinct_request_is_asked_once_and_failures_again(tmp_path):
    model = Echo()
    for texts in ("abab!", "b!ca"):
        cached = CachedBackend(model, tmp_path / "new folder" / "cache")
        replies = cached.ask(map(Request, texts))
        assert "".join("!" if reply.error else reply.text for reply in replies) == texts
    assert sorted(model.seen) == list("!!abc")
    assert (cached.asked, cached.reused) == (2, 2)


def test_another_model_or_setting_is_another_request(tmp_path):
    plain = Request("q")
    changes = {"images": (b"x",), "system": "s", "max_tokens": 3, "temperature": 1.0, "seed": 1}
    requests = [plain, *(replace(plain, **{name: value}) for name, value in changes.items())]
    for model in (Echo("one"), Echo("two")):
        CachedBackend(model, tmp_path / "cache").ask(requests)
        assert len(model.seen) == len(requests)


def test_a_foreign_or_newer_file_is_refused_and_kept(tmp_path):
    notes = tmp_path / "notes"
    notes.write_text("my notes, " * 100)
    with pytest.raises(InputError, match="cannot be used"):
        CachedBackend(Echo(), notes).ask([Request("q")])
    assert notes.read_text() == "my notes, " * 100
    with closing(sqlite3.connect(tmp_path / "newer")) as database:
        database.execute("PRAGMA user_version = 99")
    with pytest.raises(InputError, match="newer tbbench"):
        CachedBackend(Echo(), tmp_path / "newer").ask([Request("q")])


def test_another_programs_database_is_refused_and_kept(tmp_path):
    with closing(sqlite3.connect(tmp_path / "mine.db")) as database:
        database.execute("CREATE TABLE experiments (name)")
    before = (tmp_path / "mine.db").read_bytes()
    with pytest.raises(InputError, match="another program's"):
        CachedBackend(Echo(), tmp_path / "mine.db").ask([Request("q")])
    assert (tmp_path / "mine.db").read_bytes() == before
