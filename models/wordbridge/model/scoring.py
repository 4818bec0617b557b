"""From features to an order, and from that to probabilities. Weights are bound to features by name."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from wordbridge.model.arrays import Floats, Rows, picked, sigmoid, softmax
from wordbridge.model.evidence.affixes import MAY_BE_OPPOSITE
from wordbridge.model.evidence.seeds import HAS_LISTED_FORM
from wordbridge.model.evidence.vectors import FAMILIARITY
from wordbridge.model.shortlist import Features
from wordbridge.store.bundle import Array, stored

# Only the user's own pairs are certain.
MAX_CONFIDENCE = 0.9999
SHARE, FORM_ODDS, RARITY = "share", "share within its lemma, as odds", "query's rarity"
SHARE_ODDS = f"{SHARE}, as odds"
LEMMA_ODDS, KIND = "share of its lemma, as odds", "query is"
GIBBERISH_CEILING = 0.25
# The hidden units of this many lists stay in the processor's cache.
_CACHED_LISTS = 16


def stacked(features: Features, names: list[str], shape: tuple[int, ...]) -> Floats:
    """Returns the named features as one array: (queries, features, candidates)."""
    values = np.empty((shape[0], len(names), shape[1]), np.float32)
    for place, name in enumerate(names):
        values[:, place] = features[name]
    return values


@stored("hidden", "bias", "output")
@dataclass(frozen=True)
class Network:
    """One hidden layer of rectified units, with a row of `hidden` for each of the scorer's features."""

    hidden: Array
    bias: Array
    output: Array


@stored("weights", "network")
@dataclass(frozen=True)
class Scorer:
    """A linear rule, and a network that has learned what the rule misses."""

    weights: dict[str, float]
    network: Network | None = None

    def __call__(self, features: Features, shape: tuple[int, ...]) -> Floats:
        """Returns the scores: (queries, candidates). Each list is multiplied alone, so no other list affects it."""
        values = stacked(features, list(self.weights), shape)
        scores: Floats = np.fromiter(self.weights.values(), np.float32) @ values
        if self.network:
            for first in range(0, len(values), _CACHED_LISTS):
                part = slice(first, first + _CACHED_LISTS)
                units = values[part].mT @ self.network.hidden
                units += self.network.bias
                scores[part] += np.maximum(units, 0, out=units) @ self.network.output
        return scores


@stored("weights", "bias")
@dataclass(frozen=True)
class Logistic:
    weights: dict[str, float]
    bias: float

    def __call__(self, features: Features, columns: slice = slice(None)) -> Floats:
        terms = (weight * features[name][:, columns] for name, weight in self.weights.items())
        return sigmoid(sum(terms, np.full_like(features[SHARE][:, columns], self.bias)))


@stored("first", "later", "form", "rarest", "opposite_ceiling", "least_familiar")
@dataclass(frozen=True)
class Calibrator:
    """Turns a ranked list into confidences.

    A confidence is the chance that the answer has the right lemma, times the chance that it has the right form. The
    first answer and the later answers have a regression each.
    """

    first: Logistic
    later: Logistic
    form: Logistic
    rarest: float  # A word's own frequency is a feature, but is not extrapolated past where the seeds end.
    # How often an answer that may be the word's opposite was right. Such words are too few for the regression.
    opposite_ceiling: float = 1.0
    # Hardly any real word has a lower share of familiar letter sequences than this. The regression knows nothing of
    # such strings.
    least_familiar: float = 0.0

    def __call__(self, features: Features, any_form: NDArray[np.bool_]) -> Floats:
        """Returns each answer's confidence: (queries, answers).

        For the queries of `any_form`, the dictionary does not show which form is wanted, so the first answer's form
        counts as right.
        """
        features = features | by_kind_of_word(features, any_form) | {RARITY: np.minimum(features[RARITY], self.rarest)}
        chances = np.hstack([self.first(features, slice(1)), self.later(features, slice(1, None))])
        chances *= np.where(any_form[:, None] & (np.arange(chances.shape[1]) == 0), 1, self.form(features))
        if MAY_BE_OPPOSITE in features:
            chances = np.where(features[MAY_BE_OPPOSITE] > 0, np.minimum(chances, self.opposite_ceiling), chances)
        if FAMILIARITY in features:
            chances = np.where(
                features[FAMILIARITY] < self.least_familiar, np.minimum(chances, GIBBERISH_CEILING), chances
            )
        return np.minimum.accumulate(chances, 1).clip(max=MAX_CONFIDENCE).astype(np.float32)


def calibration_features(
    features: Features, scores: Floats, order: Rows, families: NDArray[np.int32], rarity: Floats
) -> Features:
    """Returns what a calibration sees of a ranked list: each entry's share of it, and the first entry's features."""
    # "None of these" has the score 0.
    share, families = picked(softmax(np.pad(scores, ((0, 0), (0, 1)))), order), picked(families, order)
    together = (share[:, None] @ (families[:, :, None] == families[:, None]).astype(np.float32))[:, 0]
    firsts = picked(stacked(features, list(features), scores.shape).mT, order[:, :1])
    features = {name: firsts[..., place] for place, name in enumerate(features)}
    for name, part in ((SHARE, share), ("share of its lemma", together)):
        features |= {name: part, f"{name}, as odds": _odds(part)}
    features |= {FORM_ODDS: _odds(share / (together + 1e-30)), "score": picked(scores, order)}
    return features | {RARITY: np.broadcast_to(rarity[:, None], order.shape)}


def _odds(shares: Floats) -> Floats:
    shares = shares.clip(1e-6, 1 - 1e-3)
    return np.log(shares / (1 - shares))


def by_kind_of_word(features: Features, is_unlisted_form: NDArray[np.bool_]) -> Features:
    """Returns a level and a slope of their own for unlisted inflections, and for words with a form in the dictionary.

    The same share means different things for these kinds. Without these features, the most numerous kind would set the
    confidences of all kinds.
    """
    if HAS_LISTED_FORM not in features:
        return {}
    is_unlisted, has_form = is_unlisted_form[:, None], features[HAS_LISTED_FORM] > 0
    kinds = {
        "an unlisted form": is_unlisted & ~has_form,
        "an unlisted form of a seed": is_unlisted & has_form,
        "a listed form of a seed": ~is_unlisted & has_form,
    }
    found: Features = {}
    for name, is_of_kind in kinds.items():
        found[f"{KIND} {name}"] = is_of_kind
        found[f"{KIND} {name}, by its lemma's share"] = np.where(is_of_kind, features[LEMMA_ODDS][:, :1], 0)
    return found
