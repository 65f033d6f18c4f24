"""Joining predictions to rows and finding every fault in them. No true answer is needed."""

from dataclasses import dataclass
from typing import Any

from tbbench_eval.benchmarks import load_benchmark
from tbbench_eval.benchmarks.base import Benchmark
from tbbench_eval.faults import Fault
from tbbench_eval.predictions import Failure, Predictions
from tbbench_eval.rows import Rows
from tbbench_eval.run_record import RunRecord


@dataclass(frozen=True)
class Examination:
    name: str
    record: RunRecord | None
    benchmark: Benchmark[Any]
    # The size of the whole split, of which the rows may be a part.
    total: int
    # For each row, its prediction; None where it is missing or its request failed.
    values: list[Any]
    readings: Any
    # The errors of failed requests, by id.
    failures: dict[str, str]
    faults: list[Fault]

    @property
    def rows(self) -> Rows:
        return self.benchmark.rows

    @property
    def missing_ids(self) -> list[str]:
        return [
            row_id
            for row_id, value in zip(self.rows.ids, self.values, strict=True)
            if value is None and row_id not in self.failures
        ]


def examine(
    predictions: Predictions, rows: Rows, *, subset: bool = False, **options: Any
) -> Examination:
    """With `subset`, only rows that have a prediction or were part of the recorded run are kept."""
    entries, failures, faults = _join(predictions, rows)
    record, total = predictions.record, len(rows)
    if subset:
        asked = {*failures, *(record.ids if record and record.ids else ())}
        kept = [at for at, row_id in enumerate(rows.ids) if entries[at] >= 0 or row_id in asked]
        if len(kept) < len(rows):
            rows, entries = rows.part(kept), [entries[at] for at in kept]
    values = [predictions.values[entry] if entry >= 0 else None for entry in entries]

    def reject(at: int, reason: str) -> None:
        line = predictions.lines[entries[at]]
        faults.append(Fault("invalid prediction for", reason, line, rows.ids[at]))

    benchmark = load_benchmark(rows, **options)
    readings = benchmark.read(values, reject)
    return Examination(
        predictions.name, record, benchmark, total, values, readings, failures, faults
    )


def _join(predictions: Predictions, rows: Rows) -> tuple[list[int], dict[str, str], list[Fault]]:
    """For each row the entry that answers it or -1, then the failures and the faults."""
    faults = list(predictions.faults)
    record = predictions.record
    if record and rows.digest and record.digest != rows.digest:
        detail = (
            f"these answers are to {record.config}/{record.split} with digest {record.digest}, "
            f"but {rows.name} has digest {rows.digest}"
        )
        faults.append(Fault("wrong dataset version", detail))

    position = dict(zip(rows.ids, range(len(rows)), strict=True))
    faulted = {fault.id for fault in faults}
    entries = [-1] * len(rows)
    failures = dict(record.failures) if record else {}
    lines = predictions.lines
    for entry, (row_id, value) in enumerate(zip(predictions.ids, predictions.values, strict=True)):
        at = position.get(row_id)
        if at is None:
            if row_id not in faulted:
                faults.append(Fault("unknown id", f"not in {rows.name}", lines[entry], row_id))
        elif type(value) is Failure:
            failures[row_id] = value.error
        elif entries[at] >= 0:
            first = f"first on line {lines[entries[at]]}"
            faults.append(Fault("duplicate id", first, lines[entry], row_id))
        else:
            entries[at] = entry
    # A request that failed and then succeeded is simply answered.
    failures = {
        row_id: error
        for row_id, error in failures.items()
        if row_id in position and entries[position[row_id]] < 0
    }
    return entries, failures, faults
