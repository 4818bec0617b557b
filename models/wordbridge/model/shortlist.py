"""Some queries, their candidates, and the figures that several signals need."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wordbridge.model.arrays import NO_ROW, Floats, Rows, listed_dots, softmax, unit
from wordbridge.model.habits import Habits
from wordbridge.model.side import Queries, Side
from wordbridge.model.spaces import MAIN
from wordbridge.model.traits import Traits

# Each is one number for every query and candidate, or one for every query.
Signals = dict[str, NDArray[Any]]

PLAIN = "plain"
NEIGHBORS = 10
# Makes a list's CSLS scores about as peaked as its chances of being right.
CSLS_SHARPNESS = 15.0


@dataclass(frozen=True)
class Shortlist:
    queries: Queries
    ids: Rows
    source: Side
    target: Side

    @property
    def habits(self) -> Habits:
        assert self.source.habits is not None
        return self.source.habits

    @cached_property
    def asked(self) -> Traits:
        """The queries' traits, as a column."""
        return self.queries.traits[:, None]

    @cached_property
    def listed(self) -> Traits:
        """The candidates' traits."""
        return self.target.lexicon.traits.take(self.ids)

    def dots(self, space: str, *probes: Floats) -> Floats:
        """Each probe's inner products with the candidates' images."""
        return listed_dots(np.stack(probes, 1), self.target.spaces[space].images, self.target.places(space, self.ids))

    @cached_property
    def cosines(self) -> Floats:
        if self.ids.max() >= len(self.target.lexicon):  # Such words have a place in the main space alone.
            return self.dots(MAIN, self.queries.images[MAIN])[0]
        return self.views[MAIN][PLAIN]

    @cached_property
    def views(self) -> dict[str, dict[str, Floats]]:
        """For each space, the cosines in it as it is (`PLAIN`) and under each of its tunings."""
        return {space: self._view(space) for space in sorted(self.target.spaces)}

    def _view(self, space: str) -> dict[str, Floats]:
        """The target's matrix is moved to the query's side, so that all tunings share the stored images."""
        images, own = self.queries.images[space], self.source.spaces[space].tunings
        tunings, places = self.target.spaces[space].tunings, self.target.places(space, self.ids)
        probes = [unit(images @ own[name].matrix) @ tuning.matrix.T for name, tuning in tunings.items()]
        plain, *tuned = self.dots(space, images, *probes)
        return {PLAIN: plain} | {name: tuned[n] / tunings[name].lengths[places] for n, name in enumerate(tunings)}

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
        """A first idea of each candidate's chance."""
        return softmax(CSLS_SHARPNESS * self.csls)

    @cached_property
    def seed_cosines(self) -> Floats:
        """With the source word of every seed. A seed is no evidence for itself, since training never meets that."""
        cosines = self.queries.images[MAIN] @ self.habits.seed_images.T
        cosines[self.habits.seeds[:, 0] == self.queries.rows[:, None]] = NO_ROW
        return cosines
