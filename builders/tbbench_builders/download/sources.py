"""Where each source is published, and which of its files a build reads."""

import re
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import httpx
from tqdm import tqdm

from tbbench.command import notice
from tbbench.errors import InputError
from tbbench_builders.download.archive import archive_transfers
from tbbench_builders.download.bucket import list_folder
from tbbench_builders.download.transfer import (
    CONNECTIONS,
    Transfer,
    is_present,
    run_transfers,
    single_file,
)
from tbbench_builders.download.web import fetch, open_client

KITTI_HOST = "https://s3.eu-central-1.amazonaws.com/avg-kitti"
AV2_HOST = "https://argoverse.s3.amazonaws.com"
CROSSTASK_HOST = "https://www.di.ens.fr/~dzhukov/crosstask"
VPA_SPLITS_HOST = (
    "https://raw.githubusercontent.com/facebookresearch/VLaMP/"
    "c321facaccb315eb74888e500f4aa7f67e5b1123/meta_data/crosstask"
)

# archive: the pattern of the members to take
KITTI_ARCHIVES = {
    "kitti": {
        "data_object_label_2.zip": r"training/label_2/\d+\.txt",
        "data_object_calib.zip": r"training/calib/\d+\.txt",
        "devkit_object.zip": r"mapping/train_(?:mapping|rand)\.txt",
        "data_object_image_2.zip": r"training/image_2/\d+\.png",
    },
    "kitti_tracking": {
        "data_tracking_label_2.zip": r"training/label_02/\d+\.txt",
        "data_tracking_calib.zip": r"training/calib/\d+\.txt",
        "data_tracking_oxts.zip": r"training/oxts/\d+\.txt",
        "data_tracking_image_2.zip": r"training/image_02/\d+/\d+\.png",
    },
}
_CROSSTASK_MEMBERS = r"annotations/\d+_[\w-]+\.csv|tasks_\w+\.txt|videos\w*\.csv|readme\.txt"
_VPA_LISTS = ("train.txt", "validation.txt", "test.txt")

_AV2_PREFIX = "datasets/av2"
# The test split has no annotations.
_AV2_SPLITS = ("val", "train")
# folder inside a log: patterns, each of which must match a file there
_AV2_LABELS = {
    "": (r"annotations\.feather", r"city_SE3_egovehicle\.feather"),
    "/calibration": (r"intrinsics\.feather", r"egovehicle_SE3_sensor\.feather"),
    "/map": (r"log_map_archive_[\w-]+\.json",),
}
_AV2_PICTURES = {"/sensors/cameras/ring_front_center": (r"\d+\.jpg",)}


def download_kitti(source: str, folder: Path, mirror: str | None, *, images: bool) -> None:
    """The training half of `source`, a key of `KITTI_ARCHIVES`."""
    with open_client() as client, ExitStack() as archives:
        transfers = []
        for name, wanted in KITTI_ARCHIVES[source].items():
            if images or "image" not in name:
                url = f"{mirror or KITTI_HOST}/{name}"
                transfers += archives.enter_context(archive_transfers(client, url, wanted, folder))
        run_transfers(transfers, folder)


def download_crosstask(folder: Path, splits_folder: Path, mirror: str | None) -> None:
    url = f"{mirror or CROSSTASK_HOST}/crosstask_release.zip"
    with (
        open_client() as client,
        archive_transfers(client, url, _CROSSTASK_MEMBERS, folder) as transfers,
    ):

        def split_lists() -> list[tuple[Path, bytes]]:
            host = mirror or VPA_SPLITS_HOST
            return [(splits_folder / name, fetch(client, f"{host}/{name}")) for name in _VPA_LISTS]

        run_transfers([*transfers, Transfer(len(_VPA_LISTS), 0, split_lists)], folder)


def download_av2(folder: Path, mirror: str | None, *, logs: int, images: bool) -> None:
    """The first `logs` logs by id, validation before training, so a larger number only adds."""
    bucket = mirror or AV2_HOST
    wanted = _AV2_LABELS | (_AV2_PICTURES if images else {})
    folder.mkdir(parents=True, exist_ok=True)
    with open_client() as client, ThreadPoolExecutor(CONNECTIONS) as pool:
        chosen = _av2_logs(client, bucket)[:logs]
        if len(chosen) < logs:
            notice(f"There are only {len(chosen)} labelled logs.")
        listed = pool.map(lambda log: _av2_files(client, bucket, log, wanted), chosen)
        transfers = [
            single_file(client, f"{bucket}/{_AV2_PREFIX}/{name}", folder / name, size)
            for files in tqdm(listed, "Listing", len(chosen), unit="log", disable=None)
            for name, size in files.items()
            if not is_present(folder / name, size)
        ]
        run_transfers(transfers, folder)


def _av2_logs(client: httpx.Client, bucket: str) -> list[str]:
    logs = [
        f"sensor/{split}/{log}"
        for split in _AV2_SPLITS
        for log in sorted(list_folder(client, bucket, f"{_AV2_PREFIX}/sensor/{split}").folders)
        if re.fullmatch(r"[\w-]+", log)
    ]
    if not logs:
        raise InputError(f"{bucket} lists no logs under {_AV2_PREFIX}/sensor/")
    return logs


def _av2_files(
    client: httpx.Client, bucket: str, log: str, wanted: Mapping[str, tuple[str, ...]]
) -> dict[str, int]:
    files: dict[str, int] = {}
    for inner, patterns in wanted.items():
        sizes = list_folder(client, bucket, f"{_AV2_PREFIX}/{log}{inner}").files
        for pattern in patterns:
            names = [name for name in sizes if re.fullmatch(pattern, name)]
            if not names:
                notice(f"The server lacks files that a build needs in {log}{inner}.")
            files |= {f"{log}{inner}/{name}": sizes[name] for name in names}
    return files
