"""Fits the regressions that turn a ranked list into probabilities."""

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression

from wordbridge.fitting.examples import Examples
from wordbridge.model.arrays import Floats, Rows, picked
from wordbridge.model.scoring import RARITY, Calibration, Logistic, cues_of
from wordbridge.model.shortlist import Signals

MIN_WORDS = 50
CHECK_FOLDS = 4
# The inverse of the penalty on the first answer's many cues. The shares are scaled up, and so are nearly free of it.
STRENGTH, SHARE_SCALE = 0.01, 5.0
RAREST_QUANTILE = 0.95


def calibrate(
    examples: Examples, scores: Floats, right: NDArray[np.bool_], width: int
) -> tuple[Calibration | None, Floats]:
    """The calibration, and each first answer's confidence from a regression that was not fitted on it."""
    checked = np.full(len(examples), np.nan, np.float32)
    if len(examples) < MIN_WORDS or scores.shape[1] < 2:
        return None, checked
    order = ranked(scores)[:, :width]
    rarest = float(np.quantile(examples.rarity, RAREST_QUANTILE))
    cues = cues_of(examples.by_name(), scores, order, examples.families, np.minimum(examples.rarity, rarest))
    right, first, later = picked(right, order), slice(1), slice(1, None)
    for fold in range(CHECK_FOLDS):
        held = np.arange(len(right)) % CHECK_FOLDS == fold
        regression = _regression({name: cue[~held, first] for name, cue in cues.items()}, right[~held, first])
        checked[held] = regression(cues, first)[held, 0]
    whole = {name: cue[:, later] for name, cue in cues.items() if cue.shape[1] > 1 and name != RARITY}
    firsts = {name: cue[:, first] for name, cue in cues.items()}
    return Calibration(_regression(firsts, right[:, first]), _regression(whole, right[:, later]), rarest), checked


def ranked(scores: Floats) -> Rows:
    return np.argsort(-scores, axis=1, kind="stable")


def _regression(cues: Signals, right: NDArray[np.bool_]) -> Logistic:
    values = np.stack([cue.ravel() for cue in cues.values()], 1).astype(np.float64)
    mean, spread = values.mean(0), values.std(0).clip(min=0.01)
    spread /= [SHARE_SCALE if name.startswith("share") else 1 for name in cues]
    # One right and one wrong example at the mean keep the fit finite when all answers are alike.
    design, labels = np.pad((values - mean) / spread, ((0, 2), (0, 0))), np.append(right.ravel(), [False, True])
    fitted = LogisticRegression(C=STRENGTH, solver="newton-cholesky").fit(design, labels)
    weights = fitted.coef_[0] / spread
    return Logistic(dict(zip(cues, weights.tolist(), strict=True)), float(fitted.intercept_[0] - weights @ mean))
