"""Everything that training learned about a pair, as data that can `rank` words."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wordbridge.analysis.shapes import Shape
from wordbridge.model.arrays import Floats, Rows, picked
from wordbridge.model.candidates import Blend, as_terms, with_proposals
from wordbridge.model.evidence import features_of
from wordbridge.model.scoring import Calibrator, Scorer, calibration_features
from wordbridge.model.shortlist import Features, Shortlist
from wordbridge.model.side import Queries, Side
from wordbridge.model.spaces import MAIN
from wordbridge.store.bundle import stored

# As many queries as keep a block's features in the processor's cache.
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


@stored("blend", "sources", "scorer", "calibration")
@dataclass(frozen=True)
class Ranker:
    """Ranks for one direction, and either words of the vocabulary or guesses."""

    blend: Blend
    sources: list[str]
    scorer: Scorer
    calibration: Calibrator | None = None

    @property
    def reads_only_vectors(self) -> bool:
        """Whether it ranks by CSLS alone, and so can rank words past the lexicon too."""
        return self.sources == [MAIN]

    def shortlist(self, queries: Queries, source: Side, target: Side, found: Rows | None = None) -> Shortlist:
        """Returns the queries with their candidates: what the blend has `found`, and what the sources propose."""
        found = self.blend.search(queries, target) if found is None else found
        ids = with_proposals(Shortlist(queries, found, source, target), self.sources)
        return Shortlist(queries, as_terms(Shortlist(queries, ids, source, target)), source, target)

    def rank(self, shortlist: Shortlist, width: int) -> Ranking:
        """Returns the best `width` of each list."""
        features = features_of(shortlist, self.sources)
        scores = self.scorer(features, shortlist.ids.shape)
        order = np.argsort(-scores, axis=1, kind="stable")[:, :width]
        confidence = self._confidence(shortlist, features, scores, order)
        return Ranking(picked(shortlist.ids, order), picked(shortlist.cosines, order), shortlist.hubness, confidence)

    def _confidence(self, shortlist: Shortlist, features: Features, scores: Floats, order: Rows) -> Floats | None:
        if self.calibration is None:
            return None
        used = self.calibration.first.weights
        features = {name: values for name, values in features.items() if name in used}
        features = calibration_features(
            features, scores, order, candidate_families(shortlist), shortlist.queries.features["rarity"]
        )
        return self.calibration(features, is_unlisted_form(shortlist.queries, shortlist.source))


@stored("words", "guesses", "kept", "rare")
@dataclass(frozen=True)
class DirectionRankers:
    """One direction's rankers."""

    words: Ranker
    guesses: Ranker
    kept: dict[Shape, float]  # How likely a word of each shape is to stay as it is.
    # In a very large vocabulary, for a word whose nearest target is too rare for the reranker to know.
    rare: Ranker | None = None

    def uncalibrated(self) -> "DirectionRankers":
        words, guesses = (replace(one, calibration=None) for one in (self.words, self.guesses))
        return replace(self, words=words, guesses=guesses, rare=self.rare and replace(self.rare, calibration=None))


@stored("profile", "sides", "directions", "width")
@dataclass(frozen=True)
class PairModel:
    """The model of a pair, for both directions.

    `sides` and `directions` are numbered alike: direction 0 leads from side 0 to side 1.
    """

    profile: str  # The profile's name, for people to read. The rankers hold the profile's choices.
    sides: tuple[Side, Side]
    directions: tuple[DirectionRankers, DirectionRankers]
    width: int  # How many answers a word gets.

    def rank(self, side: int, queries: Queries, found: Rows | None = None, ranker: Ranker | None = None) -> Ranking:
        """Returns each query's answers.

        `found` is the result of the blend's search, if a larger pass has searched for these queries already.
        """
        source, target, direction = self.sides[side], self.sides[1 - side], self.directions[side]
        ranker = ranker or (direction.guesses if queries.is_guess else direction.words)
        found = ranker.blend.search(queries, target) if found is None else found
        blocks = (slice(first, first + BLOCK_QUERIES) for first in range(0, len(queries), BLOCK_QUERIES))
        return Ranking.joined(
            [ranker.rank(ranker.shortlist(queries[part], source, target, found[part]), self.width) for part in blocks]
        )

    def rank_rows(self, side: int, rows: Rows) -> Ranking:
        """Returns the answers of words whose candidates are stored. The answers are the same in any batch."""
        source = self.sides[side]
        assert source.candidates is not None
        return self.rank(side, source.queries(rows), source.candidates[rows].astype(np.int64))


def candidate_families(shortlist: Shortlist) -> NDArray[np.int32]:
    """Returns each candidate's family. A word past the lexicon is a family of its own."""
    family, ids = shortlist.target.lexicon.family, shortlist.ids
    return np.where(ids < len(family), family[np.minimum(ids, len(family) - 1)], ids).astype(np.int32)


def is_unlisted_form(queries: Queries, source: Side) -> NDArray[np.bool_]:
    """Returns whether each query is an inflection of a kind that the dictionary does not list."""
    inflections = queries.features["inflection"]
    statistics = source.seed_statistics
    return np.zeros(len(queries), bool) if statistics is None else statistics.is_unlisted(inflections)
