"""The words that the aligned segments link to each other."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from wordbridge.fitting.data import Fit, Source, TrainingData
from wordbridge.fitting.seeds.weighted import Seeds
from wordbridge.model.arrays import NO_ROW
from wordbridge.model.evidence.segments import SEGMENTS


@dataclass(frozen=True)
class SegmentLinks(Source):
    """Adds the linked words as seeds and as evidence.

    The links do not depend on the dictionary, so every fold may use them, unless they are used in its place.
    """

    name: str = SEGMENTS

    def prepare(self, data: TrainingData) -> tuple[TrainingData, Self] | None:
        if not data.linked:
            return None
        if data.is_borrowed:  # The pairs are seeds already, which a fold must be able to hold out.
            return data, self
        return replace(data.with_seeds(data.linked), first_pairs=data.problem.without_rejected(data.linked.pairs)), self

    def fit(self, fit: Fit) -> None:
        assert fit.data.linked is not None
        keep_partners(fit, self.name, fit.data.linked)


def keep_partners(fit: Fit, source: str, seeds: Seeds) -> None:
    """Keeps each word's partner and the weight of their pair, for ranking."""
    if fit.final is not None and fit.data.is_borrowed:
        seeds = seeds[:0]  # A fold is asked for these very pairs.
    pairs, shares = seeds.pairs.cpu().numpy(), seeds.weights.cpu().numpy()
    for side, size in enumerate(fit.data.sizes):
        # The extra last row is for an unknown word.
        tables = {"partners": np.full(size + 1, NO_ROW, np.int32), "shares": np.zeros(size + 1, np.float32)}
        # Of a word's several pairs, the last counts.
        tables["partners"][pairs[:, side]], tables["shares"][pairs[:, side]] = pairs[:, 1 - side], shares
        fit.set_tables(side, source, tables)
