"""The files of the static site."""

import json
from pathlib import Path

from tbbench.errors import InputError
from tbbench.files import write_file
from tbbench.pages import render_page
from tbbench.tasks import TASKS
from tbbench_eval.leaderboard import published
from tbbench_eval.leaderboard.boards import GENERATOR, RANK_RULE, Leaderboard, heading
from tbbench_eval.leaderboard.markdown import leaderboard_markdown

PAGE, JSON, MARKDOWN = "index.html", "leaderboard.json", "leaderboard.md"


def require_free(out: Path) -> None:
    """Refuse to replace a file that is not part of an earlier site."""
    for path in (out / name for name in (PAGE, JSON, MARKDOWN)):
        if path.exists() and not _is_ours(path):
            raise InputError(f"{path} is not part of a leaderboard; choose another --out")


def write_site(leaderboard: Leaderboard, out: Path) -> None:
    page = render_page(
        "tbbench_eval.leaderboard",
        "leaderboard.html",
        leaderboard=leaderboard,
        heading=heading,
        published=published,
        tasks=TASKS.values(),
        rank_rule=RANK_RULE,
        generator=GENERATOR,
        downloads={"JSON": JSON, "Markdown": MARKDOWN},
    )
    contents = {
        PAGE: page,
        JSON: json.dumps(leaderboard.to_dict(), indent=1) + "\n",
        MARKDOWN: leaderboard_markdown(leaderboard),
    }
    for name, content in contents.items():
        write_file(out / name, content)


def _is_ours(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as stream:
        start = stream.read(4096)
    marks = (f"<title>{GENERATOR}<", f"<!-- {GENERATOR} -->", f'"generator": "{GENERATOR}"')
    return any(mark.encode() in start for mark in marks)
