"""The letter sequences of words, hashed as fastText hashes them (Bojanowski et al., 2017)."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

_FNV_START, _FNV_PRIME = np.uint32(2166136261), np.uint32(16777619)


class Ngrams(NamedTuple):
    """The buckets of some words' letter sequences. Word i has `buckets[bounds[i]:bounds[i + 1]]`."""

    buckets: NDArray[np.int64]
    bounds: NDArray[np.int64]

    def sums(self, table: NDArray[np.generic], scales: NDArray[np.float32] | None = None) -> NDArray[np.float32]:
        """Returns, for each word, the sum of its rows of the table. `scales` has a factor for each row."""
        sums = np.zeros((len(self.bounds) - 1, *table.shape[1:]), np.float32)
        for word, (first, last) in enumerate(zip(self.bounds[:-1].tolist(), self.bounds[1:].tolist(), strict=True)):
            rows = self.buckets[first:last]
            values = table[rows].astype(np.float32, copy=False)
            sums[word] = values.sum(0) if scales is None else scales[rows] @ values
        return sums

    @property
    def counts(self) -> NDArray[np.int64]:
        return np.diff(self.bounds)


def sequences(words: Sequence[str], shortest: int, longest: int, buckets: int) -> Ngrams:
    """Returns the buckets of each word's letter sequences, of `shortest` to `longest` letters."""
    marked = [f"<{word}>" for word in words]
    data = np.frombuffer("".join(marked).encode(errors="replace"), np.int8)
    # fastText widens each byte with its sign.
    values = data.astype(np.int32).view(np.uint32)
    offsets = np.flatnonzero(data >= -64)  # Where each character's first byte is.
    widths = np.diff(offsets, append=len(data))
    lengths = np.fromiter(map(len, marked), np.int64, len(marked))
    owners, ends = np.repeat(np.arange(len(words)), lengths), np.repeat(lengths.cumsum(), lengths)
    firsts, hashes = np.arange(len(offsets)), np.full(len(offsets), _FNV_START)
    found = [(firsts[:0], hashes[:0])]
    for size in range(1, longest + 1):
        fits = firsts + size <= ends[firsts]
        firsts, hashes = firsts[fits], hashes[fits]
        last = firsts + size - 1
        for byte in range(int(widths.max(initial=0))):
            has = widths[last] > byte
            hashes[has] = (hashes[has] ^ values[offsets[last[has]] + byte]) * _FNV_PRIME
        if size >= shortest:
            is_mark = (firsts + 1 == ends[firsts]) | (firsts + lengths[owners[firsts]] == ends[firsts])
            kept = ~is_mark if size == 1 else slice(None)
            found.append((owners[firsts[kept]], hashes[kept].copy()))
    owned, hashed = (np.concatenate(part) for part in zip(*found, strict=True))
    bounds = np.concatenate([[0], np.bincount(owned, minlength=len(words)).cumsum()])
    return Ngrams(hashed[owned.argsort(kind="stable")].astype(np.int64) % buckets, bounds)
