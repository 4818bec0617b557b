"""Learns from the seeds which target endings go with which source endings, such as plural with plural."""

import torch
from torch import Tensor

from wordbridge.rerank.spelling import Spelling

LENGTHS = ((1, 1), (2, 2), (3, 3), (2, 3), (3, 2))
BACKGROUND_WORDS = 50_000


class EndingOdds:
    """log P(target ending | source ending) / P(target ending), smoothed."""

    def __init__(self, source: Tensor, target: Tensor, seeds: Tensor) -> None:
        self._source, self._target = source, target
        self._kinds = kinds = int(target.max()) + 1
        left, right = source[seeds[:, 0]], target[seeds[:, 1]]
        background = target[:BACKGROUND_WORDS].bincount(minlength=kinds) + 1
        self._background = background / background.sum()
        self._among_seeds = (right.bincount(minlength=kinds) + 100 * self._background) / (len(seeds) + 100)
        self._source_counts = left.bincount(minlength=int(source.max()) + 1)
        self._keys, self._counts = (left * kinds + right).unique(return_counts=True)

    def __call__(self, rows: Tensor, candidates: Tensor) -> Tensor:
        left, right = self._source[rows, None], self._target[candidates]
        keys = left * self._kinds + right
        places = torch.searchsorted(self._keys, keys).clamp(max=len(self._keys) - 1)
        together = self._counts[places] * (self._keys[places] == keys)
        share = (together + 10 * self._among_seeds[right]) / (self._source_counts[left] + 10)
        odds: Tensor = (share / self._background[right]).log()
        return odds


def ending_odds(source: Spelling, target: Spelling, seeds: Tensor) -> list[EndingOdds]:
    return [EndingOdds(source.endings[left], target.endings[right], seeds) for left, right in LENGTHS]
