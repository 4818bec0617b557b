"""Matches two texts' terms by the words that stand near them (after Wang, 2023).

Anchors are pairs of frequent words that are taken to translate each other. A term's counts beside the anchors mean
the same in both languages, and matching words by those counts gives more anchors.
"""

import math

import numpy as np
import torch
from scipy import sparse
from torch import Tensor
from torch.nn.functional import embedding_bag, normalize

from wordbridge.fitting.inducing import INDUCED_SHARE, blended, closed_forms
from wordbridge.fitting.material import Material, Materials, Source, with_space
from wordbridge.maps.induction import beside_seeds, match
from wordbridge.model.arrays import NO_ROW
from wordbridge.model.spaces import CONTEXTS, ENCODER, LETTERS, PARTS
from wordbridge.progress import Progress
from wordbridge.store import terms
from wordbridge.texts.contexts import positive_pmi

# The anchors hardly change after so many rounds.
ROUNDS = 6
# What spelling and the encoder count for, beside the contexts, while anchors are sought.
HINTS = {LETTERS: 0.3, ENCODER: 1.0}
DIMENSIONS = 384
_AXES_TERMS, _BLOCK = 5000, 4096


def with_contexts(materials: Materials, seeds: Tensor, progress: Progress) -> tuple[Materials, Tensor]:
    """Adds the spaces of contexts and of parts. Also returns the pairs that they make surest.

    Seeds are only anchors, and no word counts as its own context, so a seed can still be held out afterwards.
    """
    counts = [_counts(material) for material in materials]
    anchors = _anchors(materials, counts, seeds, progress).cpu().numpy()
    placed = _placed(
        [[one[:, anchors[:, side]] for one in (own.sqrt(), positive_pmi(own))] for side, own in enumerate(counts)],
        seeds.device,
    )
    pairs = _surest(*(torch.cat([own, _hints(one)], 1) for own, one in zip(placed, materials, strict=True)))
    materials = with_space(materials, CONTEXTS, list(map(Source, placed)))
    words = blended(materials, closed_forms(materials, pairs), max(map(len, placed)))
    axes = _axes(words)
    composed = [_composed(normalize(own @ axes), material) for own, material in zip(words, materials, strict=True)]
    return with_space(materials, PARTS, list(map(Source, composed))), pairs


def _counts(material: Material) -> sparse.csr_array:
    return sparse.csr_array(sparse.load_npz(material.normalized.language.version.folder / terms.CONTEXTS))


def _hints(material: Material) -> Tensor:
    sources = material.sources
    return torch.cat([weight**0.5 * sources[name].vectors for name, weight in HINTS.items() if name in sources], 1)


def _anchors(materials: Materials, counts: list[sparse.csr_array], seeds: Tensor, progress: Progress) -> Tensor:
    words = [np.unique(own.indices).astype(np.int64) for own in counts]
    rows = [torch.from_numpy(own).to(seeds.device) for own in words]
    tables = [
        torch.from_numpy(own[kept][:, kept].sqrt().toarray()).to(seeds.device)
        for own, kept in zip(counts, words, strict=True)
    ]
    hints = [_hints(material)[kept] for material, kept in zip(materials, rows, strict=True)]
    seeds = seeds[torch.isin(seeds[:, 0], rows[0]) & torch.isin(seeds[:, 1], rows[1])]
    seeds = torch.stack([torch.searchsorted(rows[side], seeds[:, side].contiguous()) for side in (0, 1)], 1)
    anchors = torch.cat([seeds, beside_seeds(seeds, _surest(*hints))])
    for _ in progress.track("matching contexts", range(ROUNDS)):
        x, z = (torch.cat([_centred(tables[side][:, anchors[:, side]]), hints[side]], 1) for side in (0, 1))
        anchors = torch.cat([seeds, beside_seeds(seeds, match(x, z).mutual())])
    return torch.stack([rows[side][anchors[:, side]] for side in (0, 1)], 1)


def _surest(x: Tensor, z: Tensor) -> Tensor:
    pairs = match(x, z).mutual()
    return pairs[: math.ceil(INDUCED_SHARE * len(pairs))]


def _centred(vectors: Tensor) -> Tensor:
    vectors = normalize(vectors)
    return normalize(vectors - vectors.mean(0))


def _placed(tables: list[list[sparse.csr_array]], device: torch.device) -> list[Tensor]:
    """Each side's tables, centred and set side by side, on the axes that both languages use most."""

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

    axes = _axes((joined(0, 0, _AXES_TERMS), joined(1, 0, _AXES_TERMS)))
    return [torch.cat([normalize(joined(side, first, _BLOCK) @ axes) for first in starts[side]]) for side in (0, 1)]


def _axes(sides: tuple[Tensor, Tensor]) -> Tensor:
    frequent = torch.cat([own[:_AXES_TERMS] for own in sides])
    return torch.svd_lowrank(frequent, min(DIMENSIONS, *frequent.shape))[2]


def _composed(words: Tensor, material: Material) -> Tensor:
    assert material.lexicon.parts is not None
    parts = torch.tensor(material.lexicon.parts, device=words.device).long()
    return normalize(embedding_bag(parts.clamp(min=0), words, per_sample_weights=(parts != NO_ROW).float(), mode="sum"))
