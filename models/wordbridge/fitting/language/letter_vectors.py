"""Learns to predict a word's vector from its letters, by ridge regression on its letter sequences."""

from functools import partial

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn.functional import embedding_bag

from wordbridge.analysis.subwords import sequences
from wordbridge.compute.device import coarse_dtype
from wordbridge.model.arrays import quantized
from wordbridge.model.guessing import LETTERS_POWER
from wordbridge.model.lexicon import FAMILIAR_LETTERS, Subwords

SHORTEST, LONGEST = 3, 6
# Rarer words have noisy vectors, so they cost time and add little.
TRAINING_WORDS = 50_000
BUCKETS_PER_WORD, MAX_BUCKETS = 4, 2**16
RIDGE = 0.5
# Conjugate gradients; more steps only fit the words that are known already.
STEPS = 6
FAMILIAR_BUCKETS_PER_WORD = 16


def learn_letter_vectors(words: list[str], vectors: Tensor) -> Subwords:
    """Returns the vectors of letter sequences whose sums best predict the frequent words' vectors."""
    words, vectors = words[:TRAINING_WORDS], vectors[:TRAINING_WORDS]
    size = min(MAX_BUCKETS, BUCKETS_PER_WORD * len(words))
    found = sequences([word.lower() for word in words], SHORTEST, LONGEST, size)
    buckets, bounds, counts = (torch.from_numpy(part).to(vectors.device) for part in (*found, found.counts))
    used, buckets = buckets.unique(return_inverse=True)
    owners = torch.repeat_interleave(counts)
    weights = counts[owners].float() ** -LETTERS_POWER
    order = buckets.argsort(stable=True)
    firsts = torch.searchsorted(buckets[order], torch.arange(len(used), device=vectors.device))
    to_words, to_buckets = (
        partial(_sums, buckets, weights, bounds[:-1]),
        partial(_sums, owners[order], weights[order], firsts),
    )
    diagonal = weights.new_full((len(used),), RIDGE).index_add(0, buckets, weights.square())[:, None]
    residual = to_buckets(vectors)
    table, direction = torch.zeros_like(residual), residual / diagonal
    energy = residual.flatten() @ direction.flatten()
    for _ in range(STEPS):
        change = to_buckets(to_words(direction)).add_(direction, alpha=RIDGE)
        step = float(energy / (direction.flatten() @ change.flatten()).clamp(min=1e-20))
        table.add_(direction, alpha=step)
        scaled = torch.div(residual.sub_(change, alpha=step), diagonal, out=change)
        before, energy = energy, residual.flatten() @ scaled.flatten()
        direction = scaled.add_(direction, alpha=float(energy / before.clamp(min=1e-20)))
    codes, scales, rows = np.zeros((size, table.shape[1]), np.int8), np.zeros(size, np.float32), used.cpu().numpy()
    codes[rows], scales[rows] = quantized(table.cpu().numpy(), 1)
    return Subwords(codes, SHORTEST, LONGEST, scales)


def _sums(rows: Tensor, weights: Tensor, firsts: Tensor, table: Tensor) -> Tensor:
    """Returns weighted sums of runs of rows. The time goes into reading them, so they are read in the coarse type."""
    coarse = coarse_dtype(table.device)
    return embedding_bag(rows, table.to(coarse), firsts, mode="sum", per_sample_weights=weights.to(coarse)).float()


def familiar_sequences(words: list[str]) -> NDArray[np.bool_]:
    """Returns, by hash, whether the frequent words have each letter sequence."""
    words = words[:TRAINING_WORDS]
    familiar = np.zeros(FAMILIAR_BUCKETS_PER_WORD * len(words), bool)
    familiar[sequences([word.lower() for word in words], *FAMILIAR_LETTERS, len(familiar)).buckets] = True
    return familiar
