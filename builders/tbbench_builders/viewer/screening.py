"""Rejecting rows, in the list that the next build of the folder reads."""

import os
from pathlib import Path

import msgspec
from filelock import FileLock

from tbbench.dataset.writer import WORK_FOLDER
from tbbench.errors import InputError
from tbbench_builders.pipeline.manifest import RowId
from tbbench_builders.pipeline.rejections import REJECTIONS_NAME, read_rejections, write_rejections

_LOCK_WAIT_SECONDS = 10


class RejectionList:
    """Every call reads the file afresh, since another viewer may have it open too."""

    def __init__(self, folder: Path, *, downloaded: bool) -> None:
        self.path = folder / REJECTIONS_NAME
        self._folder, self._downloaded = folder, downloaded

    def read(self) -> set[str]:
        return read_rejections(self.path)

    def refusal(self, row_id: str) -> str | None:
        """Why this row cannot be rejected, if it cannot."""
        try:
            msgspec.convert(row_id, RowId)
        except msgspec.ValidationError:
            return "Only the driving rows that tbbench builds can be rejected."
        if self._downloaded:
            return "This dataset comes from the Hub; only rows of a local folder can be rejected."
        if not os.access(self._folder, os.W_OK):
            return f"{self._folder} is read-only, so rejections cannot be saved."
        return None

    def mark(self, row_id: str, rejected: bool) -> None:
        if reason := self.refusal(row_id):
            raise InputError(reason)
        try:
            with FileLock(self._folder / WORK_FOLDER / "rejections.lock", _LOCK_WAIT_SECONDS):
                others = self.read() - {row_id}
                # Through a link, so that several folders can share one list.
                write_rejections(self.path.resolve(), others | {row_id} if rejected else others)
        except OSError as error:
            raise InputError(f"{self.path} could not be saved: {error}") from error
