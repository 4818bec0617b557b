"""One language's embeddings in the spaces that it shares with the other. A space has the name of its source."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from wordbridge.model.arrays import Floats, Rows, listed_dots, quantized
from wordbridge.model.projection import Projection
from wordbridge.store.bundle import Array, stored

MAIN = "vectors"  # The served map of the languages' own vectors. Every model has it.
FORMS = "forms"  # The mean of a lemma's forms in the main space. It has a row for each family, not for each word.
# This many rows stay in the processor's cache once their bytes have been widened.
_WIDENED_ROWS = 512


@stored("matrix", "lengths")
@dataclass(frozen=True)
class Tuning:
    """A second linear map of a space, trained on the seeds. `lengths` are the rows' lengths under this map."""

    matrix: Array
    lengths: Array


@stored("vectors", "projection", "tuning", "hubness", "scales")
@dataclass(frozen=True)
class Embeddings:
    """One language's words in one shared space."""

    vectors: Array  # Of unit length, once multiplied by any `scales`. The methods below do that.
    projection: Projection | None = None  # Maps a new word into the space. None if only known words have a vector.
    tuning: Tuning | None = None
    hubness: Array | None = None  # Each word's r-term, in a space that no seed moves.
    scales: Array | None = None  # For each dimension, where the vectors are kept at one byte a value.

    def compact(self) -> Self:
        """Returns the embeddings in a quarter of the memory. A cosine moves by about 0.001."""
        vectors, scales = quantized(self.vectors, 0)
        return replace(self, vectors=vectors, scales=scales)

    def take(self, places: Rows) -> Floats:
        """Returns these rows: (*places.shape, dimensions)."""
        return self.vectors[places] if self.scales is None else self.vectors[places] * self.scales

    def listed_dots(self, probes: Floats, places: Rows) -> Floats:
        """Returns `probes[i, p] @ take(places[i, j])`, by p, i and j."""
        return listed_dots(probes if self.scales is None else probes * self.scales, self.vectors, places)

    def dots(self, probes: Floats, count: int) -> Floats:
        """Returns the probes' inner products with the first rows: (probes, count)."""
        if self.scales is None:
            return probes @ self.vectors[:count].T
        probes, dots = probes * self.scales, np.empty((len(probes), count), np.float32)
        for first in range(0, count, _WIDENED_ROWS):
            part = slice(first, min(first + _WIDENED_ROWS, count))
            np.matmul(probes, self.vectors[part].astype(np.float32).T, out=dots[:, part])
        return dots


@stored("rows", "scores", "support", "weights")
@dataclass(frozen=True)
class Rivals:
    """For each word, a column of the nearest words of the other language. The arrays are (rivals, words)."""

    rows: Array
    scores: Array  # Each rival's CSLS with the word.
    support: Array  # What the other spaces add to each score.
    weights: dict[str, float]  # The weight of each of the other spaces.
