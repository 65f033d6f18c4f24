"""The auxiliary loss of Eqs. 2 and 3: pull a detector's triplet features to CLIP's text."""

from collections.abc import Sequence
from typing import Literal

import torch
from torch import Tensor, nn

from tbbench.tasks import spoken

PAPER_LOSS_WEIGHTS = {"vidhoi": 0.05, "action_genome": 1.5}
_BATCH = 256


def triplet_sentence(predicate: str, thing: str) -> str:
    """The paper's template."""
    article = "an" if thing.lower().startswith(tuple("aeiou")) else "a"
    return f"A scene of a person {spoken(predicate)} {article} {spoken(thing)}"


@torch.no_grad()
def embed_triplets(
    triplets: Sequence[tuple[str, str]], model: str = "openai/clip-vit-base-patch32"
) -> Tensor:
    """CLIP's text embedding of each (predicate, object), to work out once before training."""
    import transformers

    tokenizer = transformers.AutoTokenizer.from_pretrained(model)
    clip = transformers.AutoModel.from_pretrained(model).eval()
    sentences = [triplet_sentence(*triplet) for triplet in triplets]
    batches = (
        tokenizer(sentences[at : at + _BATCH], padding="max_length", return_tensors="pt")
        for at in range(0, len(sentences), _BATCH)
    )
    return torch.cat([clip.get_text_features(**batch).pooler_output for batch in batches])


class TripletEmbeddingLoss(nn.Module):
    """The term that Eq. 3 adds to the detector's loss. Give its parameters to the optimiser.

    `feature_size` is the width of the human, interaction and object features together.
    """

    def __init__(
        self,
        feature_size: int,
        text_size: int = 512,
        *,
        weight: float = PAPER_LOSS_WEIGHTS["vidhoi"],
        distance: Literal["l1", "cosine"] = "l1",
    ) -> None:
        super().__init__()
        if distance not in ("l1", "cosine"):
            raise ValueError(f"distance is 'l1' or 'cosine', not {distance!r}")
        self.loss_weight = weight
        self.distance = distance
        self.mlp = nn.Sequential(
            nn.Linear(feature_size, text_size), nn.ReLU(), nn.Linear(text_size, text_size)
        )

    def forward(
        self, human: Tensor, interaction: Tensor, thing: Tensor, pairs: Tensor, text: Tensor
    ) -> Tensor:
        """The features have a row for each pair; `pairs` and `text` one for each true triplet.

        `pairs` holds the triplet's row in the features, so a pair counts once for each of its
        true predicates, and not at all without one.
        """
        fused = self.mlp(torch.cat([human, interaction, thing], dim=-1)[pairs])
        if fused.shape != text.shape:
            raise ValueError(f"text has shape {[*text.shape]}; these pairs need {[*fused.shape]}")
        if self.distance == "cosine":
            distances = -torch.cosine_similarity(fused, text.detach(), dim=-1)
        else:
            distances = (fused - text.detach()).abs().sum(dim=-1)
        return self.loss_weight * distances.sum()
