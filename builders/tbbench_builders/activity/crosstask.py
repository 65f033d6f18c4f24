"""Reading CrossTask's step annotations, and VLaMP's lists of videos."""

import math
import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path

from tbbench.errors import InputError
from tbbench_builders.folders import find_root, visible
from tbbench_builders.parsing import read_text

SPLITS = ("train", "validation", "test")
_TASK_LIST = "tasks_primary.txt"
_LINES_PER_TASK = 5
_FIELD = re.compile(r'[^,;\s"]+')


@dataclass(frozen=True)
class Task:
    title: str
    steps: list[str]


@dataclass(frozen=True)
class Segment:
    step: str
    start_seconds: float


class CrossTask:
    def __init__(self, folder: Path) -> None:
        self.root = find_root(
            folder,
            lambda path: (path / _TASK_LIST).is_file() and (path / "annotations").is_dir(),
            f"CrossTask's {_TASK_LIST} and annotations/",
        )
        self.tasks = _read_tasks(self.root / _TASK_LIST)
        self._files: dict[str, list[Path]] = {}
        for path in visible(self.root / "annotations", "*_*.csv"):
            # Video ids can hold underscores; task ids cannot.
            self._files.setdefault(path.stem.partition("_")[2], []).append(path)

    def video(self, video_id: str) -> tuple[Task, list[Segment]]:
        """A video's task and steps, in file order as the benchmark takes them."""
        paths = self._files.get(video_id, [])
        if len(paths) != 1:
            raise InputError(
                f"{self.root / 'annotations'} has {len(paths) or 'no'} files for video {video_id}"
            )
        [path] = paths
        task = self.tasks.get(path.stem.partition("_")[0])
        if task is None:
            raise InputError(f"{path}: its task is not in {_TASK_LIST}")
        segments = []
        for number, line in enumerate(read_text(path).splitlines(), start=1):
            if _FIELD.search(line):
                try:
                    segments.append(_segment(line, task))
                except ValueError as error:
                    raise InputError(
                        f"{path}, line {number}: expected step (1-{len(task.steps)}),start,end "
                        f"but found {line[:60]!r}"
                    ) from error
        if not segments:
            raise InputError(f"{path} is empty")
        return task, segments


def read_split_lists(folder: Path) -> dict[str, list[str]]:
    """The video ids of each split that has a list."""
    root = find_root(
        folder,
        lambda path: any((path / f"{split}.txt").is_file() for split in SPLITS),
        "VLaMP's train.txt, validation.txt and test.txt",
    )
    lists = {
        split: sorted(set(read_text(path).split()))
        for split in SPLITS
        if (path := root / f"{split}.txt").is_file()
    }
    split_of: dict[str, str] = {}
    for split, videos in lists.items():
        if not videos:
            raise InputError(f"{root / split}.txt lists no video")
        for video in videos:
            if split_of.setdefault(video, split) != split:
                raise InputError(
                    f"{root}: video {video} is in both {split_of[video]}.txt and {split}.txt"
                )
    return lists


def _segment(line: str, task: Task) -> Segment:
    step, start, end = map(float, _FIELD.findall(line))
    if step not in range(1, len(task.steps) + 1) or not math.isfinite(start + end):
        raise ValueError(line)
    return Segment(task.steps[int(step) - 1], start)


def _read_tasks(path: Path) -> dict[str, Task]:
    lines = [
        (number, unicodedata.normalize("NFKC", line).strip())
        for number, line in enumerate(read_text(path).splitlines(), start=1)
        if line.strip()
    ]
    if not lines:
        raise InputError(f"{path} is empty")
    tasks = {}
    for start in range(0, len(lines), _LINES_PER_TASK):
        match [text for _, text in lines[start : start + _LINES_PER_TASK]]:
            case [task_id, title, _, count, steps] if count == str(steps.count(",") + 1):
                tasks[task_id] = Task(title, [step.strip() for step in steps.split(",")])
            case _:
                raise InputError(
                    f"{path}, line {lines[start][0]}: expected a task's id, title, URL, "
                    "step count and that many comma-separated steps, on five lines"
                )
    return tasks
