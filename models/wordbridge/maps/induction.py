"""Finds new word pairs in a shared space, and judges that space without a dictionary."""

from typing import NamedTuple

import torch
from torch import Tensor

from wordbridge.compute.csls import csls_top_both, r_terms

# Pairs are induced among this many of the most frequent words.
INDUCTION_WORDS = 20_000


class Matches(NamedTuple):
    """Every word's best partner by CSLS, as (source, target) rows, and the scores."""

    forward: Tensor
    backward: Tensor
    forward_scores: Tensor
    backward_scores: Tensor

    def both(self) -> Tensor:
        """Returns the pairs of both directions. A pair that is found from both sides appears twice."""
        return torch.cat([self.forward, self.backward])

    def is_mutual(self) -> Tensor:
        return self.backward[self.forward[:, 1], 0] == self.forward[:, 0]

    def mutual(self) -> Tensor:
        """Returns the pairs that are found from both sides, best first."""
        kept = self.is_mutual()
        return self.forward[kept][self.forward_scores[kept].argsort(descending=True, stable=True)]


def match(x: Tensor, z: Tensor) -> Matches:
    """Returns every word's best partner by CSLS, in both directions."""
    forward, backward = csls_top_both(x, z, *r_terms(x, z, exact=False), 1, exact=False)
    return Matches(
        numbered(forward.ids[:, 0]), numbered(backward.ids[:, 0]).flip(1), forward.scores[:, 0], backward.scores[:, 0]
    )


def numbered(partners: Tensor) -> Tensor:
    """Returns each partner beside its own row number: (rows, 2)."""
    return torch.stack([torch.arange(len(partners), device=partners.device), partners], 1)


def criterion(x: Tensor, z: Tensor, words: int = 10_000) -> float:
    """Returns the mean cosine of frequent words with their CSLS translations (Conneau et al., 2018)."""
    x, z = x[:words], z[:words]
    return float((x * z[match(x, z).forward[:, 1]]).sum(1).mean())


def without_seed_words(seeds: Tensor, induced: Tensor) -> Tensor:
    """Returns the induced pairs that share no word with a seed."""
    return induced[~torch.isin(induced[:, 0], seeds[:, 0]) & ~torch.isin(induced[:, 1], seeds[:, 1])]
