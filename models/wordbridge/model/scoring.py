"""From signals to an order, and from that to probabilities. Weights are bound to signals by name."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from wordbridge.model.arrays import Floats, Rows, picked, sigmoid, softmax
from wordbridge.model.shortlist import Signals
from wordbridge.store.bundle import Array

# Only the user's own pairs are certain.
MAX_CONFIDENCE = 0.9999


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

    def __call__(self, cues: Signals, columns: slice) -> Floats:
        return sigmoid(sum((weight * cues[name][:, columns] for name, weight in self.weights.items()), self.bias))


@dataclass(frozen=True)
class Calibration:
    """One regression for the first answer, and one for the others."""

    first: Logistic
    later: Logistic
    rarest: float  # A word's own frequency is a cue, but is not extrapolated past where the seeds end.

    def __call__(self, cues: Signals) -> Floats:
        cues = cues | {RARITY: np.minimum(cues[RARITY], self.rarest)}
        chances = np.hstack([self.first(cues, slice(1)), self.later(cues, slice(1, None))])
        return np.minimum.accumulate(chances, 1).clip(max=MAX_CONFIDENCE).astype(np.float32)


RARITY = "query's rarity"


def cues_of(signals: Signals, scores: Floats, order: Rows, families: NDArray[np.int32], rarity: Floats) -> Signals:
    """What a calibration sees of a ranked list: each entry's share of it, and the first entry's signals."""
    share, families = picked(softmax(scores), order), picked(families, order)
    together = (share[:, None] @ (families[:, :, None] == families[:, None]).astype(np.float32))[:, 0]
    cues = {name: picked(np.broadcast_to(values, scores.shape), order[:, :1]) for name, values in signals.items()}
    for name, part in (("share", share), ("share of its lemma", together)):
        part = part.clip(1e-6, 1 - 1e-4)
        cues |= {name: part, f"{name}, as odds": np.log(part / (1 - part))}
    return cues | {"score": picked(scores, order), RARITY: np.broadcast_to(rarity[:, None], order.shape)}
