"""Matches two texts' terms by the words that stand near them (after Wang, 2023).

Anchors are pairs of frequent words that are taken to translate each other. A term's counts beside the anchors mean
the same in both languages, and matching words by those counts gives more anchors.
"""

import math
from dataclasses import dataclass, replace
from typing import ClassVar, Self

import numpy as np
import torch
from scipy import sparse
from torch import Tensor
from torch.nn.functional import normalize

from wordbridge.fitting.data import InputSpace, Source, TrainingData
from wordbridge.fitting.seeds.induction import INDUCED_SHARE
from wordbridge.fitting.tensors import Both
from wordbridge.maps.induction import match, without_seed_words
from wordbridge.model.evidence.contexts import CONTEXTS
from wordbridge.texts.contexts import positive_pmi

# The anchors hardly change after this number of rounds.
ROUNDS = 6
DIMENSIONS = 384
_AXES_TERMS, _BLOCK = 5000, 4096


@dataclass(frozen=True)
class Contexts(Source):
    """Adds a space in which each term is placed by its contexts.

    Seeds are only anchors, and no word counts as its own context, so a seed can still be held out afterwards.
    """

    name: str = CONTEXTS
    reads_spaces: ClassVar[bool] = True

    def prepare(self, data: TrainingData) -> tuple[TrainingData, Self]:
        """Adds the space of contexts, and takes the surest pairs in that space as the first pairs."""
        data.progress.note("auto chose to match the terms by their contexts, spellings and parts.")
        counts = [own for language in data.languages if (own := language.context_counts) is not None]
        anchors = _anchors(data, counts).cpu().numpy()
        tables = [
            [table[:, anchors[:, side]] for table in (own.sqrt(), positive_pmi(own))] for side, own in enumerate(counts)
        ]
        x, z = _embedded(tables, data.device)
        pairs = _surest(torch.cat([x, _hints(data, 0)], 1), torch.cat([z, _hints(data, 1)], 1))
        return replace(data, first_pairs=pairs).with_space(self.name, InputSpace((x, z), self.weights)), self


def _hints(data: TrainingData, side: int) -> Tensor:
    """Returns the terms' weighted vectors in the spaces that can be compared before there is any map."""
    spaces = [space for space in data.spaces.values() if space.weights.anchors]
    return torch.cat([space.weights.anchors**0.5 * space.vectors[side] for space in spaces], 1)


def _anchors(data: TrainingData, counts: list[sparse.csr_array]) -> Tensor:
    """Returns pairs of context words: the seeds, and those that rounds of matching add to them."""
    seeds = data.seeds_with(data.trusted).pairs
    words = [np.unique(own.indices).astype(np.int64) for own in counts]
    rows = [torch.from_numpy(own).to(seeds.device) for own in words]
    tables = [
        torch.from_numpy(own[kept][:, kept].sqrt().toarray()).to(seeds.device)
        for own, kept in zip(counts, words, strict=True)
    ]
    hints = [_hints(data, side)[kept] for side, kept in enumerate(rows)]
    seeds = seeds[torch.isin(seeds[:, 0], rows[0]) & torch.isin(seeds[:, 1], rows[1])]
    seeds = torch.stack([torch.searchsorted(rows[side], seeds[:, side].contiguous()) for side in (0, 1)], 1)
    anchors = torch.cat([seeds, without_seed_words(seeds, _surest(*hints))])
    for _ in data.progress.track("matching contexts", range(ROUNDS)):
        x, z = (torch.cat([_centred(tables[side][:, anchors[:, side]]), hints[side]], 1) for side in (0, 1))
        anchors = torch.cat([seeds, without_seed_words(seeds, match(x, z).mutual())])
    return torch.stack([rows[side][anchors[:, side]] for side in (0, 1)], 1)


def _surest(x: Tensor, z: Tensor) -> Tensor:
    pairs = match(x, z).mutual()
    return pairs[: math.ceil(INDUCED_SHARE * len(pairs))]


def _centred(vectors: Tensor) -> Tensor:
    vectors = normalize(vectors)
    return normalize(vectors - vectors.mean(0))


def _embedded(tables: list[list[sparse.csr_array]], device: torch.device) -> list[Tensor]:
    """Returns each side's tables, centred and set side by side, on the axes that both languages use most."""

    def unit(table: sparse.csr_array, first: int, size: int) -> Tensor:
        return normalize(torch.from_numpy(table[first : first + size].toarray()).to(device))

    starts = [range(0, own[0].shape[0], _BLOCK) for own in tables]
    means = [
        [torch.stack([unit(table, first, _BLOCK).sum(0) for first in firsts]).sum(0) / table.shape[0] for table in own]
        for own, firsts in zip(tables, starts, strict=True)
    ]

    def joined(side: int, first: int, size: int) -> Tensor:
        centred = (unit(table, first, size) - mean for table, mean in zip(tables[side], means[side], strict=True))
        return torch.cat(list(map(normalize, centred)), 1)

    axes = principal_axes((joined(0, 0, _AXES_TERMS), joined(1, 0, _AXES_TERMS)))
    return [torch.cat([normalize(joined(side, first, _BLOCK) @ axes) for first in starts[side]]) for side in (0, 1)]


def principal_axes(sides: Both) -> Tensor:
    """Returns the axes that both languages' frequent terms use most: (dimensions, axes)."""
    frequent = torch.cat([own[:_AXES_TERMS] for own in sides])
    return torch.svd_lowrank(frequent, min(DIMENSIONS, *frequent.shape))[2]
