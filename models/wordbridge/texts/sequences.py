"""Counts the sequences of words that recur in a text."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from wordbridge.model.arrays import NO_ROW, Rows, place_among
from wordbridge.texts.corpus import Corpus

MAX_WORDS = 5
# With fewer occurrences a term has too few contexts to be recognised by.
MIN_COUNT = 3
# Past this many, the rarest are forgotten while counting, so that memory does not follow the size of the text.
MAX_TALLIED = 2**22


class Tally:
    """Counts of 64-bit keys, in the order of the keys."""

    def __init__(self) -> None:
        self.keys, self.counts = np.empty(0, np.int64), np.empty(0, np.int64)

    def add(self, keys: Rows) -> None:
        new, counts = np.unique(keys, return_counts=True)
        places = place_among(self.keys, new)
        is_known = places < len(self.keys)
        self.counts[places[is_known]] += counts[is_known]
        gaps = np.searchsorted(self.keys, new[~is_known])
        self.keys, self.counts = (
            np.insert(self.keys, gaps, new[~is_known]),
            np.insert(self.counts, gaps, counts[~is_known]),
        )
        if len(self.keys) > MAX_TALLIED:
            self.keep(MAX_TALLIED // 2, 1)

    def keep(self, most: int, least_count: int) -> None:
        kept = np.sort(np.argsort(-self.counts, kind="stable")[:most])
        kept = kept[self.counts[kept] >= least_count]
        self.keys, self.counts = self.keys[kept], self.counts[kept]


@dataclass
class Sequences:
    """All are numbered together, shorter ones first. `words` has each one's, padded with NO_ROW."""

    vocabulary: int
    levels: list[Rows]  # For each length, sorted keys made of a sequence's beginning and its last word.
    counts: Rows
    words: Rows

    @classmethod
    def of(cls, corpus: Corpus, most: int) -> "Sequences":
        """`most` holds for each length. Only a sequence whose beginning and end both recur is counted."""
        found = cls(len(corpus.words), [], np.empty(0, np.int64), np.empty((0, MAX_WORDS), np.int64))
        for length in range(MAX_WORDS):
            tally = Tally()
            for chunk in corpus:
                keys = found._keys(chunk.words, found.located(chunk.words))
                tally.add(keys[keys > 0])
            tally.keep(most, MIN_COUNT)
            words = np.full((len(tally.keys), MAX_WORDS), NO_ROW)
            if length:
                words[:] = found.words[tally.keys // found.vocabulary]
            words[:, length] = tally.keys % found.vocabulary
            found.levels.append(tally.keys)
            found.counts, found.words = np.concatenate([found.counts, tally.counts]), np.vstack([found.words, words])
        return found

    @property
    def lengths(self) -> Rows:
        return (self.words != NO_ROW).sum(1)

    def commonest_extensions(self, among: NDArray[np.bool_]) -> Rows:
        """For each sequence, the count of the commonest of those `among` that hold it."""
        best, lengths = np.zeros(len(self.counts), np.int64), self.lengths
        for length in range(len(self.levels), 1, -1):
            numbers = np.flatnonzero(lengths == length)
            counts = np.maximum(self.counts[numbers] * among[numbers], best[numbers])
            # Laid out as a text of their own, in which the shorter ones can be located.
            text = np.pad(self.words[numbers, :length], ((0, 0), (0, 1)))
            inner = self.located(text.ravel())[length - 2].reshape(text.shape)
            for shift in (0, 1):
                np.maximum.at(best, inner[:, shift], counts)
        return best

    def located(self, words: Rows) -> list[Rows]:
        """For each length, the sequence that begins at each place, or NO_ROW."""
        found: list[Rows] = []
        first = 0
        for level in self.levels:
            keys, numbers = self._keys(words, found), np.full(len(words), NO_ROW)
            places = place_among(level, keys[keys > 0])
            numbers[keys > 0] = np.where(places < len(level), first + places, NO_ROW)
            found.append(numbers)
            first += len(level)
        return found

    def _keys(self, words: Rows, shorter: list[Rows]) -> Rows:
        """Zero where no sequence of the next length can begin. A chunk ends in a break, so none wraps round."""
        if not shorter:
            return words
        is_possible = (shorter[-1] != NO_ROW) & (np.roll(shorter[-1], -1) != NO_ROW)
        return is_possible * (shorter[-1] * self.vocabulary + np.roll(words, -len(shorter)))
