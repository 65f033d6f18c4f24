"""The leaderboard as Markdown."""

from collections.abc import Iterator

from tbbench.tables import escape_markdown, format_table
from tbbench.tasks import TASKS
from tbbench_eval.leaderboard import published
from tbbench_eval.leaderboard.boards import GENERATOR, RANK_RULE, Board, Leaderboard, heading


def leaderboard_markdown(leaderboard: Leaderboard) -> str:
    blocks = [f"<!-- {GENERATOR} -->", "# tbbench leaderboard"]
    blocks.append(escape_markdown(RANK_RULE) if leaderboard.boards else "No entry is ranked yet.")
    for board in leaderboard.boards:
        blocks += _board(board)
    if leaderboard.unranked:
        blocks.append("## Not ranked")
        rows = [[entry.name, entry.reasons[0]] for entry in leaderboard.unranked]
        blocks.append(format_table(["Entry", "First reason"], rows, text_columns=2, markdown=True))
    return "\n\n".join([*blocks, *_published()]) + "\n"


def _board(board: Board) -> Iterator[str]:
    yield escape_markdown(" ".join([f"## {board.title}", *(f"({mark})" for mark in board.marks)]))
    yield escape_markdown(" ".join([f"{board.facts}.", *board.cautions]))
    rows = []
    for standing in board.standings:
        headline, *others = standing.figures(board.columns)
        place = [standing.rank_text, standing.range_text]
        names = [*place, standing.metadata.model, standing.name, standing.setup]
        scores = [figure.format(figure.value) for figure in others]
        rows.append([*names, headline.format(headline.value), headline.interval, *scores])
    if board.headline.floor is not None:
        first, *floors = (column.format(column.floor) for column in board.columns)
        rows.append(["", "", "Blind floor", "", "", first, "", *floors])
    first, *headings = map(heading, board.columns)
    header = ["Rank", "Range", "Model", "Entry", "Setup", first, "95% interval", *headings]
    yield format_table(header, rows, text_columns=5, markdown=True)
    warnings = [
        f"Warning for {standing.name}: {warning}"
        for standing in board.standings
        for warning in standing.warnings
    ]
    yield "\n".join(f"- {escape_markdown(line)}" for line in [*board.remarks, *warnings])


def _published() -> Iterator[str]:
    yield "## Published figures"
    yield f"{published.CAVEAT} {published.BASELINE}"
    rows = [
        [entry.model, entry.training, entry.average, *(entry.tasks or [""] * len(TASKS))]
        for entry in published.PUBLISHED
    ]
    header = ["Model", "Setup", "Average", *(task.abbreviation for task in TASKS.values())]
    yield format_table(header, rows, text_columns=2, markdown=True)
    yield f"Source: {published.SOURCE}."
