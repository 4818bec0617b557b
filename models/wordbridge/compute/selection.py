"""Picks the largest entries of a block while sorting as little of it as possible.

Both selectors take the maximum of each small group first, which runs at memory speed. The k
largest entries can only lie in the k groups with the largest maxima.
"""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

# Blocks are padded to a multiple of this on both axes, so that they divide into groups.
ALIGNMENT = 64
ROWS_PER_GROUP = 16


class Best(NamedTuple):
    """For each query, its highest scores in falling order and the rows that gave them."""

    scores: Tensor
    ids: Tensor

    def keep(self, k: int) -> "Best":
        """Returns the k highest scores of each query."""
        scores, places = self.scores.topk(min(k, self.scores.shape[1]))
        return Best(scores, self.ids.gather(1, places))

    def merge(self, other: "Best", k: int) -> "Best":
        """Returns the k highest scores of each query, from both sets of lists."""
        return Best(torch.cat([self.scores, other.scores], 1), torch.cat([self.ids, other.ids], 1)).keep(k)


def _as_integers(scores: Tensor) -> Tensor:
    """Returns the bits of the scores as integers.

    Positive floats order as their bits do, and a CPU compares integers far faster than bfloat16.
    """
    return scores.view(torch.int16 if scores.itemsize == 2 else torch.int32)


def _largest(bits: Tensor, k: int) -> tuple[Tensor, Tensor]:
    """Returns each row's k largest integers in falling order, and their places."""
    if not bits.is_cpu:
        return bits.topk(k)
    # NumPy partitions with vector instructions, several times as fast. Each value carries its place in its low half.
    half = 2**16 if bits.itemsize == 2 and bits.shape[1] <= 2**16 else 2**32
    places = torch.arange(half - 1, half - 1 - bits.shape[1], -1, dtype=torch.int32 if half == 2**16 else torch.int64)
    keyed = torch.add(places, bits, alpha=half).numpy()
    keyed.partition(-k)
    best = torch.from_numpy(np.sort(keyed[:, -k:])).flip(1)
    places = (~best & (half - 1)).long()
    return bits.gather(1, places), places


def best_of_rows(block: Tensor, k: int) -> Best:
    """Returns the k largest entries of each row."""
    rows, columns = block.shape
    size = next((size for size in (64, 32, 16, 8, 4) if columns >= k * size**2 // 2), 1)
    if size == 1 or columns % size:
        return Best(*block.topk(min(k, columns)))
    groups = _as_integers(block).view(rows, size, -1)
    _, chosen = _largest(groups.amax(1), k)
    bits, places = _largest(groups.gather(2, chosen[:, None].expand(-1, size, -1)).flatten(1), k)
    best = Best(bits.view(block.dtype), places // k * groups.shape[2] + chosen.gather(1, places % k))
    negative = (bits[:, -1] < 0).nonzero()[:, 0]
    if len(negative):
        best.scores[negative], best.ids[negative] = block[negative].topk(k)
    return best


class BestOfColumns:
    """The k largest entries of each column of a matrix that arrives in strips of rows."""

    def __init__(self, first_strip: Tensor, k: int) -> None:
        scores, ids = best_of_rows(first_strip.T.contiguous(), k)
        self._best = Best(scores.float(), ids)
        self._floor = scores[:, -1].contiguous()
        self._waiting: list[tuple[Tensor, Tensor, Tensor]] = []

    def offer(self, strip: Tensor, first_row: int) -> None:
        """Takes the next strip, and keeps those of its entries that may be among the largest."""
        groups = strip.view(-1, ROWS_PER_GROUP, strip.shape[1])
        maxima = _as_integers(groups).amax(1)
        group, column = (maxima > self._threshold_bits()).nonzero(as_tuple=True)
        scores = groups[group, :, column]
        hit, member = (scores > self._floor[column, None]).nonzero(as_tuple=True)
        rows = first_row + group[hit] * ROWS_PER_GROUP + member
        self._waiting.append((column[hit], rows, scores[hit, member].float()))
        if sum(len(entry[0]) for entry in self._waiting) > self._best.ids.numel() // 2:
            self.result()

    def _threshold_bits(self) -> Tensor:
        """Returns each column's floor as an integer.

        A negative floor cannot be compared as an integer, so it is replaced by the lowest integer.
        """
        bits = _as_integers(self._floor)
        return bits.masked_fill(bits < 0, torch.iinfo(bits.dtype).min)

    def result(self) -> Best:
        """Merges the waiting entries into the lists, and returns the lists. This also raises the floors."""
        if not self._waiting:
            return self._best
        columns, rows, scores = (torch.cat(part) for part in zip(*self._waiting, strict=True))
        self._waiting = []
        # One integer key sorts by column, then by falling score.
        bits = scores.view(torch.int32).long()
        order = (columns * 2**32 - torch.where(bits < 0, bits ^ 0x7FFFFFFF, bits)).argsort(stable=True)
        columns = columns[order]
        counts = columns.bincount(minlength=len(self._floor))
        slots = torch.arange(len(order), device=order.device) - (counts.cumsum(0) - counts)[columns]
        k = self._best.ids.shape[1]
        kept = (slots < k).nonzero()[:, 0]
        new = Best(torch.full_like(self._best.scores, -torch.inf), torch.zeros_like(self._best.ids))
        places, order = (columns[kept], slots[kept]), order[kept]
        new.scores[places], new.ids[places] = scores[order], rows[order]
        self._best = self._best.merge(new, k)
        self._floor = self._best.scores[:, -1].to(self._floor.dtype).contiguous()
        return self._best
