"""Finds by their content which documents of two sets translate each other, and aligns their sentences."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from scipy import sparse

from wordbridge.alignment.likelihood import BilingualBags, Floats, Likelihood
from wordbridge.alignment.sentences import LEARNING_ROUNDS, SHAPES, SKIP, Bead, align, learned_from
from wordbridge.progress import SILENT, Progress

# In each round, a source document is tried with this many of the most similar targets.
CANDIDATES = 3
# Two documents score the cosine of their words, less this weight times the log of the ratio of their sizes.
SIZE_WEIGHT = 0.1
# A pair needs this much evidence in all, and must hold this share of the shorter document's sentences.
MIN_EVIDENCE, MIN_SHARE = 12.0, 0.4
# A gap between translated passages counts against a pair, but only up to this many sentences.
COUNTED_GAP = 4
_BLOCK_DOCUMENTS = 512


class DocumentPair(NamedTuple):
    """The numbers of two documents, and their beads, which count sentences from each document's first."""

    source: int
    target: int
    beads: list[Bead]


def pair_documents(
    sources: Sequence[Sequence[str]], targets: Sequence[Sequence[str]], progress: Progress = SILENT
) -> list[DocumentPair]:
    """Returns the pairs among documents that are given as their sentences. A document is in one pair at most.

    The first pairs are found by lengths, numbers and names. Words learned from them find the other pairs.
    """
    texts = BilingualBags.of(chain.from_iterable(sources), chain.from_iterable(targets))
    bounds = [np.cumsum([0, *map(len, documents)]) for documents in (sources, targets)]
    likelihood, pairs = Likelihood.fit(texts), list[DocumentPair]()

    def aligned(source: int, target: int, moves: bool) -> DocumentPair:
        own = texts.source[bounds[0][source] : bounds[0][source + 1]]
        other = texts.target[bounds[1][target] : bounds[1][target + 1]]
        return DocumentPair(source, target, align(own, other, likelihood, moves))

    for number in range(LEARNING_ROUNDS + 1):
        is_last = number == LEARNING_ROUNDS
        taken: tuple[set[int], set[int]] = set(), set()
        candidates, pairs = _candidates(texts, bounds, likelihood), []
        for place, (source, target) in enumerate(candidates):
            progress.update("pairing documents", (number + place / len(candidates)) / (LEARNING_ROUNDS + 1))
            if source in taken[0] or target in taken[1]:
                continue
            pair = aligned(source, target, is_last)
            if _is_translation(pair.beads, min(len(sources[source]), len(targets[target]))):
                pairs.append(pair)
                taken[0].add(source)
                taken[1].add(target)
        if not pairs or is_last:
            break
        likelihood = learned_from(
            texts,
            [_shifted(bead, bounds[0][one.source], bounds[1][one.target]) for one in pairs for bead in one.beads],
        )
    return sorted(pairs, key=lambda pair: pair.source)


def _shifted(bead: Bead, down: int, across: int) -> Bead:
    source, target, score = bead
    return Bead(
        range(source.start + down, source.stop + down), range(target.start + across, target.stop + across), score
    )


def _is_translation(beads: list[Bead], shorter: int) -> bool:
    """Returns whether the beads show that two documents translate each other.

    Any two texts have some sentences that match, so the matching sentences must also follow one another.
    """
    evidence, held = 0.0, 0
    for before, bead in zip([None, *beads], beads, strict=False):
        evidence += bead.score + SHAPES[len(bead.source), len(bead.target)]
        gap = abs(bead.source.start - before.source.stop) + abs(bead.target.start - before.target.stop) if before else 0
        evidence += SKIP * min(gap, COUNTED_GAP)
        if not gap and bead.score > 0:
            held += min(len(bead.source), len(bead.target))
    return evidence >= MIN_EVIDENCE and held >= MIN_SHARE * shorter


def _candidates(texts: BilingualBags, bounds: list[np.ndarray], likelihood: Likelihood) -> list[tuple[int, int]]:
    """Returns each source with its most similar targets, the most similar pairs first."""
    counts, sizes = [], []
    for side, sentences in enumerate((texts.source, texts.target)):
        shape = len(bounds[side]) - 1, len(sentences)
        members = sparse.csr_array(
            (np.ones(len(sentences), np.float32), np.arange(len(sentences)), bounds[side]), shape
        )
        counts.append((members @ sentences.bags[:, likelihood.stems[side]]).log1p())
        sizes.append(np.log1p(members @ sentences.lengths))
    spread = counts[0].sign().sum(0) + counts[1].sign().sum(0)
    rarity = np.log((len(sizes[0]) + len(sizes[1]) + 1) / np.maximum(spread, 1))
    source, target = (_unit_rows(side, rarity) for side in counts)
    found = []
    for first in range(0, len(sizes[0]), _BLOCK_DOCUMENTS):
        rows = slice(first, first + _BLOCK_DOCUMENTS)
        unlike = np.abs(sizes[1] - sizes[0][rows, None] - likelihood.log_ratio)
        scores = (source[rows] @ target.T).toarray() - SIZE_WEIGHT * np.minimum(unlike, 1)
        for row, best in enumerate(np.argsort(-scores, axis=1, kind="stable")[:, :CANDIDATES].tolist()):
            found += [(-scores[row, column], first + row, column) for column in best]
    return [(row, column) for _, row, column in sorted(found)]


def _unit_rows(counts: sparse.csr_array, weights: Floats) -> sparse.csr_array:
    weighted = counts.multiply(weights).tocsr()
    return weighted.multiply(1 / np.sqrt(weighted.power(2).sum(1) + 1e-9)[:, None]).tocsr()
