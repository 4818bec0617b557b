"""Everything that training learned about a pair, with one verb: `rank`."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wordbridge.model.arrays import Floats, Rows, picked
from wordbridge.model.candidates import Blend, with_proposals
from wordbridge.model.scoring import Calibration, Scorer, cues_of
from wordbridge.model.shortlist import Shortlist, Signals
from wordbridge.model.side import Queries, Side
from wordbridge.model.signals import PLAIN_GROUPS, signals_of
from wordbridge.spelling.tokens import Shape

# As many queries as keep a block's signals in the processor's cache.
BLOCK_QUERIES = 128


class Ranking(NamedTuple):
    """For each query, the best target rows, in order. `hubness` is the query's r-term."""

    ids: Rows
    cosines: Floats
    hubness: Floats
    confidence: Floats | None

    @staticmethod
    def joined(parts: list["Ranking"]) -> "Ranking":
        ids, cosines, hubness, rated = zip(*parts, strict=True)
        confidence = None if rated[0] is None else np.concatenate(rated)
        return Ranking(np.concatenate(ids), np.concatenate(cosines), np.concatenate(hubness), confidence)


@dataclass(frozen=True)
class Ranker:
    """For one direction, and either words of the vocabulary or guesses."""

    blend: Blend
    groups: list[str]
    scorer: Scorer
    calibration: Calibration | None = None

    def shortlist(self, queries: Queries, source: Side, target: Side, found: Rows | None = None) -> Shortlist:
        found = self.blend.search(queries, target) if found is None else found
        ids = found if self.groups == PLAIN_GROUPS else with_proposals(found, queries, source, target)
        return Shortlist(queries, ids, source, target)

    def rank(self, shortlist: Shortlist, width: int) -> Ranking:
        signals = signals_of(shortlist, self.groups)
        scores = self.scorer(signals, shortlist.ids.shape)
        order = np.argsort(-scores, axis=1, kind="stable")[:, :width]
        confidence = self._confidence(shortlist, signals, scores, order)
        return Ranking(picked(shortlist.ids, order), picked(shortlist.cosines, order), shortlist.hubness, confidence)

    def _confidence(self, shortlist: Shortlist, signals: Signals, scores: Floats, order: Rows) -> Floats | None:
        if self.calibration is None:
            return None
        used = self.calibration.first.weights
        signals = {name: values for name, values in signals.items() if name in used}
        cues = cues_of(signals, scores, order, candidate_families(shortlist), shortlist.queries.traits["rarity"])
        return self.calibration(cues, is_unlisted_form(shortlist.queries, shortlist.source))


@dataclass(frozen=True)
class Direction:
    words: Ranker
    guesses: Ranker
    kept: dict[Shape, float]  # How likely a word of each shape is to stay as it is.
    # In a very large vocabulary, for a word whose nearest target is too rare for the reranker to know.
    rare: Ranker | None = None

    def uncalibrated(self) -> "Direction":
        words, guesses = (replace(one, calibration=None) for one in (self.words, self.guesses))
        return replace(self, words=words, guesses=guesses, rare=self.rare and replace(self.rare, calibration=None))


@dataclass(frozen=True)
class PairModel:
    """`sides` and `directions` are numbered alike: direction 0 leads from side 0 to side 1."""

    sides: tuple[Side, Side]
    directions: tuple[Direction, Direction]
    width: int  # How many answers a word gets.

    def rank(self, side: int, queries: Queries, found: Rows | None = None, ranker: Ranker | None = None) -> Ranking:
        """`found` is the blend's search for these queries, if a larger pass has made it already."""
        source, target, direction = self.sides[side], self.sides[1 - side], self.directions[side]
        ranker = ranker or (direction.guesses if queries.grounds else direction.words)
        found = ranker.blend.search(queries, target) if found is None else found
        blocks = (slice(first, first + BLOCK_QUERIES) for first in range(0, len(queries), BLOCK_QUERIES))
        return Ranking.joined(
            [ranker.rank(ranker.shortlist(queries[part], source, target, found[part]), self.width) for part in blocks]
        )


def candidate_families(shortlist: Shortlist) -> NDArray[np.int32]:
    """A candidate past the lexicon, which only a named method has, is a family of its own."""
    family, ids = shortlist.target.lexicon.family, shortlist.ids
    return np.where(ids < len(family), family[np.minimum(ids, len(family) - 1)], ids).astype(np.int32)


def is_unlisted_form(queries: Queries, source: Side) -> NDArray[np.bool_]:
    inflections = queries.traits["inflection"]
    return np.zeros(len(queries), bool) if source.habits is None else source.habits.is_unlisted(inflections)
