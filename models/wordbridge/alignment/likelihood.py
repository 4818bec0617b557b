"""Scores how likely two sentences are to translate each other, from their lengths and their words.

A score is the log of a likelihood ratio, so it is positive where a translation explains the pair better than chance.
Lengths are compared as by Gale and Church (1993). Words count once a first alignment has shown which stand opposite
each other, as in Moore (2002); before that, only those that are spelled alike do.
"""

from array import array
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from itertools import count
from typing import Any

import numpy as np
import regex
from anyascii import anyascii
from numpy.typing import NDArray
from scipy import sparse
from scipy.special import xlogy

from wordbridge.analysis.tokens import UNSPACED

Ints = NDArray[np.signedinteger[Any]]
Floats = NDArray[np.floating[Any]]

# The first letters of a word stand for all its forms, and are often those of its cognates too.
STEM_LETTERS, COGNATE_LETTERS = 5, 4
# Two stems count as translations if they share this many sentences, and have this log-likelihood ratio (G²).
MIN_SHARED, MIN_ASSOCIATION = 3, 22.0
# The prior that a stem of both languages is kept in a translation, and that prior's weight in sentences.
KEPT_SHARE, PRIOR_SENTENCES = 0.6, 2.0
# A stem that is in a greater share of the sentences is no evidence.
COMMON_SHARE = 0.25
# Words come in phrases, so each is less than a whole piece of evidence.
WORD_WEIGHT = 0.7
# The variance of the log of the ratio of lengths: a constant, and a part that falls with the length.
LENGTH_VARIANCE, SHORT_VARIANCE = 0.025, 2.0
# The share of translations whose length has no relation to the original's.
FREE_SHARE = 0.03
LEARNED_PAIRS = 30_000

_PIECE = regex.compile(rf"(?V1)[{UNSPACED}]+|\p{{N}}+|[[\p{{L}}\p{{M}}]--[{UNSPACED}]]+|[?!:;(%？！：；（]")
_IS_UNSPACED = regex.compile(f"[{UNSPACED}]").match
_LENGTH_BIN = 0.25


@lru_cache(2**17)
def _stems(piece: str) -> tuple[str, ...]:
    """Returns a word's stem in Latin letters, or the letter pairs of text that has no spaces."""
    if _IS_UNSPACED(piece):
        return tuple(piece[first : first + 2] for first in range(max(1, len(piece) - 1)))
    latin = anyascii(piece).lower()
    return (latin if piece.isdigit() else latin[:STEM_LETTERS],)


@dataclass(frozen=True)
class SentenceBags:
    """Sentences as they are compared: `bags` has a row for each, with a 1 for each of its stems."""

    bags: sparse.csr_array
    lengths: Floats

    def __len__(self) -> int:
        return len(self.lengths)

    def __getitem__(self, rows: slice | Ints) -> "SentenceBags":
        return SentenceBags(self.bags[rows], self.lengths[rows])

    def joined(self, size: int) -> "SentenceBags":
        """Returns each sentence together with the `size` - 1 before it, as far as there are any."""
        if size == 1:
            return self
        offsets = [-back for back in range(min(size, len(self)))]
        band = sparse.diags_array([1.0] * len(offsets), offsets=offsets, shape=(len(self),) * 2, dtype=np.float32)
        return SentenceBags((band.tocsr() @ self.bags).sign(), band @ self.lengths)


@dataclass(frozen=True)
class BilingualBags:
    """The sentences of two languages, with their stems numbered together. `may_be_cognate` marks possible cognates."""

    source: SentenceBags
    target: SentenceBags
    may_be_cognate: NDArray[np.bool_]

    @classmethod
    def of(cls, source: Iterable[str], target: Iterable[str]) -> "BilingualBags":
        numbers: dict[str, int] = defaultdict(count().__next__)
        sides = []
        for sentences in (source, target):
            columns, ends, lengths = array("i"), array("i", [0]), array("f")
            for sentence in sentences:
                columns.extend({numbers[stem] for piece in _PIECE.findall(sentence) for stem in _stems(piece)})
                ends.append(len(columns))
                lengths.append(len(sentence) + 1)
            sides.append((np.array(columns, np.int32), np.array(ends, np.int32), np.array(lengths, np.float32)))
        first, second = (
            SentenceBags(
                sparse.csr_array((np.ones(len(found), np.float32), found, bounds), (len(sizes), len(numbers) + 1)),
                sizes,
            )
            for found, bounds, sizes in sides
        )
        may_be_cognate = [len(stem) >= COGNATE_LETTERS or not (stem.isascii() and stem.isalpha()) for stem in numbers]
        return cls(first, second, np.array([*may_be_cognate, False]))


@dataclass(frozen=True)
class Likelihood:
    """The model that scores sentence pairs.

    Each of its entries is a source stem and the target stem that translates it.
    """

    stems: tuple[Ints, Ints]
    gains: Floats  # The score for an entry that both sentences have, after its two losses are cancelled.
    losses: tuple[Floats, Floats]  # The cost of an entry that one sentence has.
    mean_lengths: tuple[float, float]
    log_ratio: float

    @classmethod
    def fit(cls, texts: BilingualBags, sources: Ints | None = None, targets: Ints | None = None) -> "Likelihood":
        """Learns from the pairs of these sentences, if there are any, and otherwise goes by spelling alone."""
        if sources is None or targets is None:
            sources = targets = np.empty(0, np.int64)
        step = len(sources) // LEARNED_PAIRS + 1
        paired = texts.source[sources[::step]], texts.target[targets[::step]]
        counts = texts.source.bags.sum(0), texts.target.bags.sum(0)
        chances = counts[0] / (len(texts.source) + 20), counts[1] / (len(texts.target) + 20)
        stems = _entries(paired[0].bags, paired[1].bags, texts.may_be_cognate & (counts[0] > 0) & (counts[1] > 0))
        is_rare = np.maximum(chances[0][stems[0]], chances[1][stems[1]]) < COMMON_SHARE
        stems = stems[0][is_rare], stems[1][is_rare]
        shared = paired[0].bags[:, stems[0]].multiply(paired[1].bags[:, stems[1]]).sum(0)
        gains, losses = np.zeros(len(shared), np.float32), []
        for side in (0, 1):
            own, other = stems[side], stems[1 - side]
            expected = KEPT_SHARE * np.minimum(1, counts[1 - side][other] / counts[side][own])
            kept = (shared + PRIOR_SENTENCES * expected) / (paired[side].bags.sum(0)[own] + PRIOR_SENTENCES)
            chance = chances[1 - side][other]
            kept = np.clip(kept, chance, 0.9)
            losses.append(WORD_WEIGHT / 2 * np.log((1 - chance) / (1 - kept)))
            gains += WORD_WEIGHT / 2 * np.log(kept / chance)
        means = [float(side.lengths.mean()) if len(side) else 1.0 for side in (texts.source, texts.target)]
        ratios = paired[1].lengths / paired[0].lengths if len(sources) >= 10 else means[1] / means[0]
        return cls(stems, gains, (losses[0], losses[1]), (means[0], means[1]), float(np.log(np.median(ratios))))

    def view(self, sentences: SentenceBags, side: int) -> "ScoringView":
        """Returns what scoring needs of these sentences of one side."""
        entries = sentences.bags[:, self.stems[side]]
        logs = np.log(sentences.lengths)
        return ScoringView(entries, entries @ self.losses[side], logs, _log_density(logs))

    def score_all(self, source: "ScoringView", target: "ScoringView") -> Floats:
        """Scores every source against every target. Returns sources by targets."""
        matched = (self._weighted(source) @ target.entries.T).toarray()
        matches = (source.entries @ target.entries.T).toarray()
        return self._scores(matched, matches, source.as_column(), target)

    def score_pairs(self, source: "ScoringView", target: "ScoringView") -> Floats:
        """Scores each source against the target in the same place."""
        both = source.entries.multiply(target.entries)
        return self._scores(both @ self._weights, both.sum(1), source, target)

    @property
    def _weights(self) -> Floats:
        return self.gains + self.losses[0] + self.losses[1]

    def _weighted(self, view: "ScoringView") -> sparse.csr_array:
        entries = view.entries
        return sparse.csr_array((self._weights[entries.indices], entries.indices, entries.indptr), entries.shape)

    def _scores(self, matched: Floats, matches: Floats, source: "ScoringView", target: "ScoringView") -> Floats:
        # A long sentence has any word by chance more often than a short one.
        excess = (source.logs + target.logs - float(np.log(self.mean_lengths).sum())) / 2
        words = matched - WORD_WEIGHT * matches * np.maximum(excess, -1) - source.losses - target.losses
        variance = LENGTH_VARIANCE + SHORT_VARIANCE / np.exp(source.logs)
        density = np.exp(-((target.logs - source.logs - self.log_ratio) ** 2) / (2 * variance) - target.log_density)
        return words + np.log((1 - FREE_SHARE) * density / np.sqrt(2 * np.pi * variance) + FREE_SHARE)


@dataclass(frozen=True)
class ScoringView:
    """Sentences as one `Likelihood` scores them: their entries, and how common their lengths are."""

    entries: sparse.csr_array
    losses: Floats
    logs: Floats
    log_density: Floats

    def __getitem__(self, rows: slice | Ints) -> "ScoringView":
        return ScoringView(self.entries[rows], self.losses[rows], self.logs[rows], self.log_density[rows])

    def as_column(self) -> "ScoringView":
        return ScoringView(self.entries, self.losses[:, None], self.logs[:, None], self.log_density[:, None])


def _log_density(logs: Floats) -> Floats:
    """Returns how common each value is among them all, from a smoothed histogram."""
    bins = (logs / _LENGTH_BIN).astype(np.int64)
    counts = np.convolve(np.bincount(bins, minlength=3), [0.25, 0.5, 0.25], "same")
    return np.log((counts[bins] + 1) / ((len(logs) + 10) * _LENGTH_BIN)).astype(np.float32)


def _entries(source: sparse.csr_array, target: sparse.csr_array, is_shared: NDArray[np.bool_]) -> tuple[Ints, Ints]:
    """Returns the pairs of stems that are most associated in paired sentences, and then the stems spelled alike."""
    together = (source.T @ target).tocoo()
    is_enough = together.data >= MIN_SHARED
    rows, columns, both = together.row[is_enough], together.col[is_enough], together.data[is_enough].astype(float)
    total, own, other = source.shape[0], source.sum(0)[rows].astype(float), target.sum(0)[columns].astype(float)
    cells = sum(xlogy(cell, cell) for cell in (both, own - both, other - both, total - own - other + both))
    margins = sum(xlogy(margin, margin) for margin in (own, total - own, other, total - other))
    association = 2 * (cells - margins + xlogy(total, total))
    strong = np.flatnonzero((association >= MIN_ASSOCIATION) & (both * total > own * other))
    strong = strong[mutual_best(rows[strong], columns[strong], association[strong] + (rows == columns)[strong])]
    is_free = is_shared.copy()
    is_free[rows[strong]] = is_free[columns[strong]] = False
    alike = np.flatnonzero(is_free)
    return np.concatenate([rows[strong], alike]), np.concatenate([columns[strong], alike])


def mutual_best(rows: Ints, columns: Ints, scores: Floats) -> Ints:
    """Returns the places of the cells that are the best of both their row and their column."""
    order = np.argsort(-scores, kind="stable")
    of_rows, of_columns = (np.unique(keys[order], return_index=True)[1] for keys in (rows, columns))
    return order[np.intersect1d(of_rows, of_columns)]
