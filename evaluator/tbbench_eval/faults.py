"""Faults in a predictions file, collected so that one message can name them all."""

from collections.abc import Iterable
from typing import NamedTuple

from tbbench.errors import InputError
from tbbench.tables import printable

_NAMED_PER_KIND = 20


class Fault(NamedTuple):
    # What kind of fault it is, such as "duplicate id".
    kind: str
    detail: str
    line: int | None = None
    id: str | None = None

    def __str__(self) -> str:
        place = f"line {self.line}: " if self.line else ""
        subject = "" if self.id is None else f" {self.id[:120]!r}"
        detail = f": {printable(self.detail[:300])}" if self.detail else ""
        return f"{place}{self.kind}{subject}{detail}"


def list_faults(faults: Iterable[Fault]) -> list[str]:
    """One line for each fault, kind by kind; a long run of one kind ends in a count."""
    by_kind: dict[str, list[Fault]] = {}
    for fault in faults:
        by_kind.setdefault(fault.kind, []).append(fault)
    lines: list[str] = []
    for kind, found in by_kind.items():
        lines += map(str, found[:_NAMED_PER_KIND])
        if rest := found[_NAMED_PER_KIND:]:
            last = f", up to line {rest[-1].line}" if rest[-1].line else ""
            lines.append(f"and {len(rest):,} more of the kind '{kind}'{last}")
    return lines


class PredictionsError(InputError):
    """Predictions that cannot be scored; `faults` holds every reason."""

    def __init__(self, name: str, faults: list[Fault]) -> None:
        super().__init__("\n  ".join([f"{name} cannot be scored:", *list_faults(faults)]))
        self.faults = faults
