"""From signals to an order, and from that to probabilities. Weights are bound to signals by name."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from wordbridge.model.arrays import Floats, Rows, picked, sigmoid, softmax
from wordbridge.model.shortlist import Signals
from wordbridge.model.signals.affixes import DROPS_THE_PREFIX
from wordbridge.store.bundle import Array

# Only the user's own pairs are certain.
MAX_CONFIDENCE = 0.9999
SHARE, FORM_ODDS, RARITY = "share", "share within its lemma, as odds", "query's rarity"
SHARE_ODDS = f"{SHARE}, as odds"
FAMILIARITY, GIBBERISH_CEILING = "guess: familiarity", 0.25
MAY_BE_OPPOSITE = f"prefixes: {DROPS_THE_PREFIX}"


def stacked(signals: Signals, names: list[str], shape: tuple[int, ...]) -> Floats:
    """By signal, query and candidate."""
    values = np.empty((len(names), *shape), np.float32)
    for layer, name in zip(values, names, strict=True):
        layer[...] = signals[name]
    return values


@dataclass(frozen=True)
class Network:
    """One hidden layer of rectified units, with a row of `hidden` for each of the scorer's signals."""

    hidden: Array
    bias: Array
    output: Array


@dataclass(frozen=True)
class Scorer:
    """A linear rule, and a network that has learned what the rule misses."""

    weights: dict[str, float]
    network: Network | None = None

    def __call__(self, signals: Signals, shape: tuple[int, ...]) -> Floats:
        values = stacked(signals, list(self.weights), shape).reshape(len(self.weights), -1)
        scores = np.fromiter(self.weights.values(), np.float32) @ values
        if self.network:
            units = values.T @ self.network.hidden
            units += self.network.bias
            scores += np.maximum(units, 0, out=units) @ self.network.output
        return scores.reshape(shape)


@dataclass(frozen=True)
class Logistic:
    weights: dict[str, float]
    bias: float

    def __call__(self, cues: Signals, columns: slice = slice(None)) -> Floats:
        terms = (weight * cues[name][:, columns] for name, weight in self.weights.items())
        return sigmoid(sum(terms, np.full_like(cues[SHARE][:, columns], self.bias)))


@dataclass(frozen=True)
class Calibration:
    """The chance that an answer has the right lemma, for the first and for later ones, times that of its form."""

    first: Logistic
    later: Logistic
    form: Logistic
    rarest: float  # A word's own frequency is a cue, but is not extrapolated past where the seeds end.
    # How often an answer that may be the word's opposite was right. Such words are too few for the regression.
    opposite_ceiling: float = 1.0
    # Hardly any real word has so few of the language's letter sequences. The regression knows nothing of such strings.
    least_familiar: float = 0.0

    def __call__(self, cues: Signals, any_form: NDArray[np.bool_]) -> Floats:
        """For the queries of `any_form`, the dictionary does not show which form is wanted, so the first will do."""
        cues = cues | {RARITY: np.minimum(cues[RARITY], self.rarest)}
        chances = np.hstack([self.first(cues, slice(1)), self.later(cues, slice(1, None))])
        chances *= np.where(any_form[:, None] & (np.arange(chances.shape[1]) == 0), 1, self.form(cues))
        if MAY_BE_OPPOSITE in cues:
            chances = np.where(cues[MAY_BE_OPPOSITE] > 0, np.minimum(chances, self.opposite_ceiling), chances)
        if FAMILIARITY in cues:
            chances = np.where(cues[FAMILIARITY] < self.least_familiar, np.minimum(chances, GIBBERISH_CEILING), chances)
        return np.minimum.accumulate(chances, 1).clip(max=MAX_CONFIDENCE).astype(np.float32)


def cues_of(signals: Signals, scores: Floats, order: Rows, families: NDArray[np.int32], rarity: Floats) -> Signals:
    """What a calibration sees of a ranked list: each entry's share of it, and the first entry's signals."""
    # "None of these" has the score 0.
    share, families = picked(softmax(np.pad(scores, ((0, 0), (0, 1)))), order), picked(families, order)
    together = (share[:, None] @ (families[:, :, None] == families[:, None]).astype(np.float32))[:, 0]
    cues = {name: picked(np.broadcast_to(values, scores.shape), order[:, :1]) for name, values in signals.items()}
    for name, part in ((SHARE, share), ("share of its lemma", together)):
        cues |= {name: part, f"{name}, as odds": _odds(part)}
    cues |= {FORM_ODDS: _odds(share / (together + 1e-30)), "score": picked(scores, order)}
    return cues | {RARITY: np.broadcast_to(rarity[:, None], order.shape)}


def _odds(shares: Floats) -> Floats:
    shares = shares.clip(1e-6, 1 - 1e-3)
    return np.log(shares / (1 - shares))
