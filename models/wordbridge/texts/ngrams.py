"""Finds and counts sequences of words by their 64-bit hashes."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from wordbridge.model.arrays import Rows, place_among
from wordbridge.store.corpus import BREAK

Keys = NDArray[np.uint64]

MAX_WORDS = 8
# Past this many keys, the rarest are forgotten while counting, so that memory does not grow with the text.
MAX_TALLIED = 2**22
_BASE, _MODULUS = 0x9E3779B97F4A7C15, 2**64


class Hasher:
    """Gives a sequence the hash of its words' texts set end to end, wherever one word ends and the next begins."""

    def __init__(self, texts: list[str]) -> None:
        lengths = np.array([len(text) for text in texts])
        letters = np.frombuffer("".join(texts).encode("utf-32-le"), np.uint32).astype(np.uint64)
        powers = np.array([pow(_BASE, n, _MODULUS) for n in range(lengths.max() + 1)], np.uint64)
        ends = lengths.cumsum()
        terms = letters * powers[np.repeat(ends, lengths) - np.arange(len(letters)) - 1]
        sums = np.concatenate([np.zeros(1, np.uint64), terms.cumsum()])
        self._hashes, self._shifts = sums[ends] - sums[ends - lengths], powers[lengths]

    def ngrams(self, words: Rows) -> Iterator[tuple[int, Rows, Keys]]:
        """Yields each length, the places where a sequence of that length has no break, and the sequences' keys.

        `words` must end in a break.
        """
        places = np.flatnonzero(words != BREAK)
        keys = np.zeros(len(places), np.uint64)
        for length in range(1, MAX_WORDS + 1):
            last = words[places + length - 1]
            goes_on = last != BREAK
            places, last = places[goes_on], last[goes_on]
            keys = keys[goes_on] * self._shifts[last] + self._hashes[last]
            yield length, places, keys


class KeyIndex:
    """Numbers distinct keys by their order as given."""

    def __init__(self, keys: Keys) -> None:
        self._order = np.argsort(keys)
        self._sorted = keys[self._order]
        # Most keys that are asked for are absent. This table shows that much more quickly than a search.
        bits = max(8, len(keys).bit_length() + 3)
        self._shift, self._may_have = np.uint64(64 - bits), np.zeros(2**bits, bool)
        self._may_have[self._slots(keys)] = True

    def find(self, keys: Keys) -> tuple[Rows, Rows]:
        """Returns the positions of those given keys that the index has, and their numbers in the index."""
        asked = np.flatnonzero(self._may_have[self._slots(keys)])
        places = place_among(self._sorted, keys[asked])
        is_there = places < len(self._sorted)
        return asked[is_there], self._order[places[is_there]]

    def _slots(self, keys: Keys) -> Keys:
        return (keys * np.uint64(_BASE)) >> self._shift


class Tally:
    """Counts keys, and keeps them sorted. Each key keeps the first value that came with it."""

    def __init__(self) -> None:
        self.keys, self.counts, self.values = np.empty(0, np.uint64), np.empty(0, np.int64), np.empty(0, np.int64)

    def add(self, keys: Keys, values: Rows | None = None) -> None:
        if values is None:
            # Finding each key's first place needs a stable sort, which takes several times as long.
            new, counts = np.unique(keys, return_counts=True)
            first_values = np.zeros(len(new), np.int64)
        else:
            new, firsts, counts = np.unique(keys, return_index=True, return_counts=True)
            first_values = values[firsts]
        places = place_among(self.keys, new)
        is_new = places == len(self.keys)
        self.counts[places[~is_new]] += counts[~is_new]
        gaps = np.searchsorted(self.keys, new[is_new])
        self.keys = np.insert(self.keys, gaps, new[is_new])
        self.counts = np.insert(self.counts, gaps, counts[is_new])
        self.values = np.insert(self.values, gaps, first_values[is_new])
        if len(self.keys) > MAX_TALLIED:
            self.keep(MAX_TALLIED // 2, 1)

    def keep(self, most: int, least_count: int) -> None:
        """Keeps only the `most` frequent keys among those that have at least `least_count`."""
        kept = np.flatnonzero(self.counts >= least_count)
        if len(kept) > most:
            kept = np.sort(kept[np.argsort(-self.counts[kept], kind="stable")[:most]])
        self.keys, self.counts, self.values = self.keys[kept], self.counts[kept], self.values[kept]
