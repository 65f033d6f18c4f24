"""Small generated annotations in each source's native layout, for the demo and for tests."""

import json
import pickle
from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import Any

import numpy as np

from tbbench.files import write_file
from tbbench_builders.activity import action_genome, crosstask, lta
from tbbench_builders.folders import SYNTHETIC_MARKER

Files = Iterator[tuple[str, str | bytes]]

_TASKS = {
    "Make Tea": "boil water,add tea,pour water,add sugar,pour milk,stir mixture",
    "Make an Omelette": "crack egg,add salt,whisk mixture,melt butter,add cheese,fold omelette",
    "Pot a Plant": "add gravel,add soil,insert plant,press soil,pour water",
}
_VIDEOS_PER_TASK = {"train": 12, "validation": 3, "test": 5}

_VERBS = [
    *("close", "cut_(trim,_slice,_chop)", "mix", "open", "put_(place,_leave,_drop)"),
    *("take_(pick,_grab,_get)", "turn_off_(turn_off,_switch_off)", "wash"),
]
_NOUNS = [
    *("bowl", "chopping_board", "cup_(cup,_mug,_tumbler)", "drawer", "faucet_(faucet,_tap)"),
    *("knife_(knife,_machete)", "nut_(food)", "nut_(tool)", "onion", "peel"),
]
_CLIPS = {"train": 6, "validation": 4, "test": 2}

# Each object with the predicates that it usually has.
_VIDHOI_HABITS = {
    "person": ["next_to", "watch", "speak_to"],
    "cup": ["hold", "next_to", "lift"],
    "bicycle": ["ride", "above", "push"],
    "dog": ["watch", "pat", "in_front_of", "feed"],
}
_GENOME_HABITS = {
    "chair": (["beneath", "behind"], ["sitting_on", "leaning_on"]),
    "cup/glass/bottle": (["in_front_of"], ["holding", "drinking_from"]),
    "table": (["in_front_of", "on_the_side_of"], ["not_contacting", "touching", "wiping"]),
    "blanket": (["in", "above"], ["covered_by", "holding"]),
}
_HOI_FRAMES = range(15, 255, 30)
_WIDTH, _HEIGHT = 640, 360


def write_activity_sources(root: Path) -> dict[str, Path]:
    """Write one folder for each source under `root`; they are the same on every call."""
    sources = {
        "crosstask": _crosstask(Random(1)),
        "vpa_splits": _vpa_splits(),
        "ego4d": _ego4d(Random(2)),
        "vidhoi": _vidhoi(Random(3)),
        "action_genome": _action_genome(Random(4)),
    }
    for source, files in sources.items():
        for name, content in [(SYNTHETIC_MARKER, ""), *files]:
            write_file(root / source / name, content)
    return {source: root / source for source in sources}


def _videos(split: str, task: int) -> list[str]:
    return [f"{split}_{task}{number:02}" for number in range(_VIDEOS_PER_TASK[split])]


def _crosstask(random: Random) -> Files:
    listing = ""
    for task, (title, steps) in enumerate(_TASKS.items(), start=1):
        count = steps.count(",") + 1
        listing += f"{task}\n{title}\nhttps://example.org/{task}\n{count}\n{steps}\n\n"
        for video in (video for split in crosstask.SPLITS for video in _videos(split, task)):
            # People skip some steps and repeat others.
            repeats = random.choices((0, 1, 2), (1, 7, 1), k=count)
            taken = [step for step, times in enumerate(repeats, start=1) for _ in range(times)]
            starts = [10 * index + random.uniform(0, 4) for index in range(len(taken))]
            lines = (f"{s},{t:.2f},{t + 5:.2f}\n" for s, t in zip(taken, starts, strict=True))
            yield f"annotations/{task}_{video}.csv", "".join(lines)
    yield "tasks_primary.txt", listing


def _vpa_splits() -> Files:
    for split in crosstask.SPLITS:
        videos = (video for task in range(1, len(_TASKS) + 1) for video in _videos(split, task))
        yield f"{split}.txt", "\n".join(videos) + "\n"


def _ego4d(random: Random) -> Files:
    def action() -> tuple[int, int]:
        return random.randrange(len(_VERBS)), random.randrange(len(_NOUNS))

    yield lta.TAXONOMY_FILE, json.dumps({"verbs": _VERBS, "nouns": _NOUNS})
    for split, name in lta.SPLIT_FILES.items():
        rows = []
        for clip in range(_CLIPS[split]):
            routine = [action() for _ in range(random.randint(3, 6))]
            for index in range(random.randint(32, 40)):
                verb, noun = routine[index % len(routine)] if random.random() < 0.7 else action()
                row = {
                    "video_uid": f"{split}-video-{clip}",
                    "clip_uid": f"{split}-clip-{clip}",
                    "action_idx": index,
                    "action_clip_start_sec": 3.0 * index,
                    "action_clip_end_sec": 3.0 * index + 8,
                }
                if split != "test":
                    row |= {"verb": _VERBS[verb], "verb_label": verb}
                    row |= {"noun": _NOUNS[noun], "noun_label": noun}
                rows.append(row)
        yield name, json.dumps({"version": "2.0", "split": split, "clips": rows})


def _corners(random: Random) -> list[int]:
    left, top = random.randrange(_WIDTH - 160), random.randrange(_HEIGHT - 160)
    return [left, top, left + random.randint(30, 160), top + random.randint(30, 160)]


def _some(random: Random, usual: list[str]) -> list[str]:
    return random.sample(usual, random.randint(1, min(2, len(usual))))


def _vidhoi(random: Random) -> Files:
    objects = list(_VIDHOI_HABITS)
    predicates = sorted({name for usual in _VIDHOI_HABITS.values() for name in usual})
    yield "obj_categories.json", json.dumps(objects)
    yield "pred_categories.json", json.dumps(predicates)
    for split, videos in (("train", range(1000, 1008)), ("val", range(2000, 2004))):
        rows = []
        for video in videos:
            classes = ["person", *random.sample(objects, 3)]
            for frame in _HOI_FRAMES:
                rare = random.choice(predicates)
                edges = ("xmin", "ymin", "xmax", "ymax")
                boxes = [dict(zip(edges, _corners(random), strict=True)) for _ in classes]
                rows += [
                    {
                        "video_folder": "0000",
                        "video_id": str(video),
                        "frame_id": f"{frame:06}",
                        "video_fps": 30,
                        "height": _HEIGHT,
                        "width": _WIDTH,
                        "middle_frame_timestamp": frame // 30 + 1,
                        "person_box": boxes[0],
                        "object_box": boxes[track],
                        "person_id": 0,
                        "object_id": track,
                        "object_class": objects.index(classes[track]),
                        "action_class": predicates.index(predicate),
                    }
                    for track in range(1, len(classes))
                    for predicate in _some(random, [*_VIDHOI_HABITS[classes[track]], rare])
                ]
        yield f"{split}_frame_annots.json", json.dumps(rows)


def _action_genome(random: Random) -> Files:
    people: dict[str, Any] = {}
    objects: dict[str, Any] = {}
    for video in range(12):
        classes = random.sample(list(_GENOME_HABITS), 3)
        for frame in _HOI_FRAMES:
            key = f"V{video:04}.mp4/{frame:06}.png"
            box = np.array([_corners(random)], np.float32)
            people[key] = {"bbox": box, "bbox_size": (_WIDTH, _HEIGHT)}
            objects[key] = []
            for name in classes:
                left, top, right, bottom = _corners(random)
                spatial, contacting = _GENOME_HABITS[name]
                attention = random.choice(action_genome.GROUPS[0].predicates)
                objects[key].append(
                    {
                        "class": name,
                        "bbox": (left, top, right - left, bottom - top),
                        "attention_relationship": [attention],
                        "spatial_relationship": _some(random, spatial),
                        "contacting_relationship": _some(random, contacting),
                        "visible": random.random() < 0.9,
                        "metadata": {"tag": key, "set": "train" if video < 8 else "test"},
                    }
                )
    yield f"annotations/{action_genome.PERSON_FILE}", pickle.dumps(people)
    yield f"annotations/{action_genome.OBJECT_FILE}", pickle.dumps(objects)
