"""Sentence-BERT embeddings, for the paper's nearest-neighbour mapping."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tbbench.errors import InputError

SBERT_MODEL = "sentence-transformers/all-MiniLM-L6-v2"


class SentenceEmbedder:
    """Embeds each distinct string once. The model loads when the first one needs it."""

    def __init__(self, model: str = SBERT_MODEL) -> None:
        self._name = model
        self._vectors: dict[str, NDArray[np.float32]] = {}

    def embed(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """One unit vector for each text."""
        # Sorted, so that batches, and with them the last digits, do not follow the rows' order.
        if new := sorted(set(texts) - self._vectors.keys()):
            vectors = self._model.encode(
                new, batch_size=128, normalize_embeddings=True, show_progress_bar=False
            )
            self._vectors.update(zip(new, vectors, strict=True))
        return np.array([self._vectors[text] for text in texts])

    def nearest(self, texts: Sequence[str], labels: Sequence[str]) -> list[tuple[int, float]]:
        """For each text, the position of the most similar label and their cosine."""
        if not texts:
            return []
        cosines = self.embed(texts) @ self.embed(labels).T
        return list(zip(cosines.argmax(1).tolist(), cosines.max(1).tolist(), strict=True))

    @cached_property
    def _model(self) -> Any:
        from sentence_transformers import SentenceTransformer

        try:
            return SentenceTransformer(self._name)
        except OSError as error:
            raise InputError(f"the model {self._name} could not be loaded: {error}") from error
