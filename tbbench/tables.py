"""Tables for terminals and for Markdown."""

import re
from collections.abc import Iterable, Sequence

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]+")
# An underscore inside a word is inert, and labels are full of them.
_MARKUP = re.compile(r"[\\`*\[\]<>|&~!]|(?<![^\W_])_|_(?![^\W_])")


def printable(text: object) -> str:
    """`text` on one line, without the control characters that a terminal would obey."""
    return _CONTROL.sub(" ", str(text))


def escape_markdown(text: object) -> str:
    """`text` as Markdown that shows it literally."""
    return _MARKUP.sub(r"\\\g<0>", printable(text))


def format_table(
    header: Sequence[str],
    rows: Iterable[Sequence[object]],
    *,
    text_columns: int = 1,
    markdown: bool = False,
) -> str:
    """Lay out cells as given: the first `text_columns` flush left, the figures flush right."""
    from tabulate import tabulate  # slow to import, and JSON output needs none

    clean = escape_markdown if markdown else printable
    cells = [[clean(cell) for cell in row] for row in rows]
    alignment = ["left"] * text_columns + ["right"] * (len(header) - text_columns)
    return tabulate(
        cells,
        [clean(name) for name in header],
        tablefmt="pipe" if markdown else "simple",
        disable_numparse=True,
        colalign=alignment if cells else None,
    )
