"""Seed pairs, each with a weight."""

from dataclasses import dataclass
from typing import Self

import torch
from torch import Tensor


@dataclass(frozen=True)
class Seeds:
    """Pairs of rows to learn from, each with a weight.

    A dictionary's pair weighs 1. The maps and their tunings learn from each pair in proportion to its weight.
    """

    pairs: Tensor  # (seeds, 2): a source row and a target row.
    weights: Tensor  # (seeds,), above 0.

    @classmethod
    def of(cls, pairs: Tensor, weight: float = 1.0) -> Self:
        return cls(pairs, torch.full((len(pairs),), weight, device=pairs.device))

    def __len__(self) -> int:
        return len(self.pairs)

    def __getitem__(self, chosen: Tensor | slice) -> Self:
        return type(self)(self.pairs[chosen], self.weights[chosen])

    def __add__(self, other: Self) -> Self:
        return type(self)(torch.cat([self.pairs, other.pairs]), torch.cat([self.weights, other.weights]))

    def without_words_of(self, pairs: Tensor) -> Self:
        """Returns the seeds that share no word with those pairs."""
        return self[~torch.isin(self.pairs[:, 0], pairs[:, 0]) & ~torch.isin(self.pairs[:, 1], pairs[:, 1])]

    def within(self, sources: int, targets: int) -> Self:
        """Returns the seeds that lie among the first `sources` source words and the first `targets` target words."""
        return self[(self.pairs[:, 0] < sources) & (self.pairs[:, 1] < targets)]
