"""The terms of each source, by the name that it has in `ConfigInfo.sources`."""

from collections.abc import Iterable

_KITTI = (
    "KITTI (Geiger, Lenz and Urtasun): CC BY-NC-SA 3.0, non-commercial use only. "
    "https://www.cvlibs.net/datasets/kitti/"
)

LICENCES = {
    "kitti": _KITTI,
    "kitti_tracking": _KITTI,
    "av2": "Argoverse 2 (Argo AI): CC BY-NC-SA 4.0, non-commercial use only. "
    "https://www.argoverse.org/about.html#terms-of-use",
    "once": "ONCE (Huawei): CC BY-NC-SA 4.0 with further terms: non-commercial use only, and "
    "neither the data nor modified pictures may be passed on. "
    "https://once-for-auto-driving.github.io/terms_of_use.html",
    "official": "The TB-Bench authors' release holds pictures from KITTI, ONCE and Argoverse 2, "
    "and their terms apply: non-commercial use only, and ONCE pictures may not be passed on.",
    "crosstask": "CrossTask (Zhukov et al.): the annotations state no licence. "
    "https://github.com/DmZhukov/CrossTask The VPA split lists (Meta): CC BY-NC 4.0, "
    "non-commercial use only. https://github.com/facebookresearch/VLaMP",
    "ego4d": "Ego4D: the Ego4D licence agreement; the data may not be passed on. "
    "https://ego4d-data.org",
    "vidhoi": "VidHOI (Chiou et al.), from VidOR: see https://github.com/coldmanck/VidHOI",
    "action_genome": "Action Genome (Ji et al.), from Charades: see https://www.actiongenome.org",
}


def licences_of(sources: Iterable[str]) -> list[str]:
    """One statement for each of `sources` that has terms, without repeats."""
    return list(dict.fromkeys(LICENCES[source] for source in sources if source in LICENCES))
