"""Some queries, their candidates, and the figures that several sources of evidence need."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wordbridge.model.arrays import GRID, NO_ROW, Floats, Rows, each_times, on_grid, softmax, unit
from wordbridge.model.seed_statistics import SeedStatistics
from wordbridge.model.side import Queries, Side
from wordbridge.model.spaces import MAIN
from wordbridge.model.word_features import WordFeatures

# By name. Each is (queries, candidates), or (queries, 1) if it is the same for all of a query's candidates.
Features = dict[str, NDArray[Any]]

NEIGHBORS = 10
# Makes a list's CSLS scores about as peaked as its chances of being right.
CSLS_SHARPNESS = 15.0


class Cosines(NamedTuple):
    """The candidates' cosines in one space: as it is, and under its tuning if it has one."""

    plain: Floats
    tuned: Floats | None


@dataclass(frozen=True)
class Shortlist:
    """Some queries and their candidates.

    `ids` are rows of the target vocabulary. They and every figure here are (queries, candidates).
    """

    queries: Queries
    ids: Rows
    source: Side
    target: Side
    _cosines: dict[str, Cosines] = field(default_factory=dict, init=False)

    @property
    def seed_statistics(self) -> SeedStatistics:
        assert self.source.seed_statistics is not None
        return self.source.seed_statistics

    @cached_property
    def query_features(self) -> WordFeatures:
        """The queries' word features, as a column."""
        return self.queries.features[:, None]

    @cached_property
    def candidate_features(self) -> WordFeatures:
        return self.target.lexicon.features.take(self.ids)

    def dots(self, space: str, *probes: Floats) -> Floats:
        """Returns each probe's inner products with the candidates: (probes, queries, candidates)."""
        return self.target.spaces[space].listed_dots(np.stack(probes, 1), self.target.places(space, self.ids))

    def cosines_in(self, space: str) -> Cosines:
        """Returns the candidates' cosines in a space. They are computed once."""
        if space not in self._cosines:
            own, other = self.source.spaces[space].tuning, self.target.spaces[space].tuning
            embeddings = self.queries.embeddings[space]
            # A word past the lexicon has no tuned length.
            if own is None or other is None or self.ids.max() >= len(self.target.lexicon):
                self._cosines[space] = Cosines(self.dots(space, embeddings)[0], None)
            else:
                # The target's matrix is moved to the query's side, so that the tuning shares the stored vectors.
                probe = each_times(unit(each_times(embeddings, own.matrix)), other.matrix.T)
                plain, tuned = self.dots(space, embeddings, probe)
                self._cosines[space] = Cosines(plain, tuned / other.lengths[self.target.places(space, self.ids)])
        return self._cosines[space]

    @property
    def cosines(self) -> Floats:
        """The candidates' cosines in the main space."""
        return self.cosines_in(MAIN).plain

    @cached_property
    def hubness(self) -> Floats:
        """The queries' own r-terms, as a column."""
        known = self.queries.hubness
        return (np.sort(self.cosines, 1)[:, -NEIGHBORS:].mean(1) if known is None else known)[:, None]

    @cached_property
    def csls(self) -> Floats:
        return 2 * self.cosines - self.hubness - self.target.hubness[self.ids]

    @cached_property
    def shares(self) -> Floats:
        """A first idea of each candidate's chance, from CSLS alone."""
        return softmax(CSLS_SHARPNESS * self.csls)

    @cached_property
    def seed_cosines(self) -> Floats:
        """The queries' cosines with every seed's source word: (queries, seeds).

        A seed's cosine with itself is left out, since no training example has such a cosine.
        """
        cosines = on_grid(self.queries.embeddings[MAIN]) @ self.source.seeds_on_grid.T
        cosines *= GRID**-2
        cosines[self.seed_statistics.seeds[:, 0] == self.queries.rows[:, None]] = NO_ROW
        return cosines


def behind_the_best(scores: Floats) -> Floats:
    """Returns how far each candidate's score lies under the highest of its list."""
    return scores - scores.max(1, keepdims=True)


def space_features(space: str, shortlist: Shortlist) -> Features:
    """Returns how near each candidate is in a space, and how much of a hub it is there if that is known."""
    cosines, hubness = shortlist.cosines_in(space).plain, shortlist.target.spaces[space].hubness
    features: Features = {"cosine": cosines, "cosine, behind the best": behind_the_best(cosines)}
    return features if hubness is None else features | {"hubness": hubness[shortlist.ids]}
