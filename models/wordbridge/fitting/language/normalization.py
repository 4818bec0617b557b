"""Normalises a language and picks the words that a method is fitted on."""

from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import normalize

from wordbridge import limits
from wordbridge.fitting.tensors import as_array
from wordbridge.maps.problem import project
from wordbridge.model.projection import Projection
from wordbridge.store.language import Language

ITERATIVE_ROUNDS = 5
_BLOCK = 2**13


class Normalized:
    """A language under the run's normalisation, read a block at a time."""

    def __init__(self, language: Language, normalization: str, seed_rows: list[int], device: torch.device) -> None:
        self.language, self._device = language, device
        self._block = _BLOCK if device.type == "cpu" else 16 * _BLOCK
        self.frequent = count = min(len(language.words), limits.EXACT_WORDS)
        rare_seeds = sorted({row for row in seed_rows if row >= count})
        self.rows = torch.cat([torch.arange(count), torch.tensor(rare_seeds, dtype=torch.long)]).to(device)
        self.words = language.words.first(count) + [language.words[row] for row in rare_seeds]
        # Each step is a mean to subtract, or None for scaling to unit length.
        self.steps: list[Tensor | None] = []
        for step in _steps(normalization):
            total = None if step == "unit" else torch.stack([block.sum(0) for block in self.blocks()]).sum(0)
            self.steps.append(None if total is None else total / len(language.words))

    @property
    def projection(self) -> Projection:
        """The same normalisation, as a projection for new words."""
        return Projection([None if mean is None else as_array(mean) for mean in self.steps], [])

    def working_vectors(self) -> Tensor:
        """Returns the vectors of `words`: (words, dimensions)."""
        vectors = torch.empty(len(self.rows), self.language.manifest.dimensions, device=self._device)
        for rows, out in zip(self.rows.cpu().split(self._block), vectors.split(self._block), strict=True):
            out.copy_(self._read(rows.numpy()))
        return vectors

    def places(self, rows: Tensor) -> Tensor:
        """Returns where rows of the language stand among `words`."""
        return torch.searchsorted(self.rows, rows.contiguous())

    def embed(self, projection: nn.Module) -> Tensor:
        """Returns the whole vocabulary in the shared space: (vocabulary, dimensions)."""
        width = project(projection, self._read(slice(1))).shape[1]
        embeddings = torch.empty(len(self.language.words), width, device=self._device)
        for block, out in zip(self.blocks(), embeddings.split(self._block), strict=True):
            out.copy_(project(projection, block))
        return embeddings

    def blocks(self) -> Iterator[Tensor]:
        for first in range(0, len(self.language.words), self._block):
            yield self._read(slice(first, first + self._block))

    def _read(self, rows: slice | np.ndarray) -> Tensor:
        vectors = torch.from_numpy(self.language.raw_vectors(rows)).to(self._device)
        for mean in self.steps:
            if mean is None:
                normalize(vectors, out=vectors)
            else:
                vectors.sub_(mean)
        return vectors


def _steps(normalization: str) -> list[str]:
    named = {"none": [], "iterative": ["unit", "center"] * ITERATIVE_ROUNDS + ["unit"]}
    return named.get(normalization, normalization.split(","))


def centered(vectors: Tensor) -> tuple[Tensor, Projection]:
    """Scales, centres and scales vectors again, in place. Returns them, and the same steps for a new vector."""
    mean = normalize(vectors, out=vectors).mean(0)
    return normalize(vectors.sub_(mean), out=vectors), Projection([None, as_array(mean), None], [])
