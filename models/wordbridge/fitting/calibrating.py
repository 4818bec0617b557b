"""Fits the regressions that turn a ranked list into probabilities."""

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression

from wordbridge.fitting.examples import Examples, Kind
from wordbridge.fitting.networks import weights_of
from wordbridge.model.arrays import Floats, Rows, picked
from wordbridge.model.scoring import (
    FAMILIARITY,
    FORM_ODDS,
    MAY_BE_OPPOSITE,
    RARITY,
    SHARE_ODDS,
    Calibration,
    Logistic,
    cues_of,
)
from wordbridge.model.shortlist import Signals

# Fewer seeds cannot show how often an answer is right.
MIN_WORDS = 50
CHECK_FOLDS = 4
# The inverse of the penalty on the first answer's many cues.
# The decisive ones are scaled up, and so nearly free of it.
STRENGTH, SHARE_SCALE = 0.01, 10.0
DECISIVE = ("share", "kin: its lemma translates another form")
HAS_KIN = "kin: has a form in the dictionary"
# A dictionary tends to list a second form of a word where its translation differs, which is not so of forms at large.
SECOND_FORM_WEIGHT = 0.2
RAREST_QUANTILE = 0.95
# Before any example, an answer that may be the opposite counts as right in so many of so many cases.
OPPOSITE_PRIOR = 2, 8

Flags = NDArray[np.bool_]

# With an encoder, the fixed rule's shares mean much the same for every pair of languages, and so need no dictionary.
# Fitted on the benchmark's training lists. Without an encoder, one pair's fit is up to 0.19 off on another.
FIXED_CALIBRATION = Calibration(
    first=Logistic({SHARE_ODDS: 0.67, MAY_BE_OPPOSITE: 0.0}, -0.3),
    later=Logistic({SHARE_ODDS: 0.69}, -0.45),
    form=Logistic({}, 20.0),  # The shares are those of the forms already.
    rarest=0.0,
    opposite_ceiling=OPPOSITE_PRIOR[0] / OPPOSITE_PRIOR[1],
)


def calibrate(examples: Examples, scores: Floats, width: int) -> tuple[Calibration | None, Floats | None]:
    """The calibration, and each first answer's confidence from regressions that were not fitted on it."""
    is_seed = examples.kinds == Kind.SEED
    if is_seed.sum() < MIN_WORDS or scores.shape[1] < 2:
        return None, None
    is_rated = examples.kinds != Kind.REJECTED
    order = ranked(scores)[:, :width]
    rarest = float(np.quantile(examples.rarity[is_seed], RAREST_QUANTILE))
    cues = cues_of(examples.by_name(), scores, order, examples.families, np.minimum(examples.rarity, rarest))
    is_right, is_lemma = picked(examples.is_right, order), picked(examples.is_right_lemma, order)
    has_kin = cues[HAS_KIN][:, 0] > 0 if HAS_KIN in cues else False
    relevance = np.where(is_seed & has_kin & examples.is_unlisted_form, SECOND_FORM_WEIGHT, 1.0)
    weights = np.broadcast_to((weights_of(examples) * relevance * is_rated)[:, None], order.shape)
    is_first = np.arange(order.shape[1]) == 0
    shared = {name: cue for name, cue in cues.items() if cue.shape[1] > 1 and name != RARITY}
    later = _regression(shared, is_lemma, weights * ~is_first)
    is_doubted = cues[MAY_BE_OPPOSITE][:, 0] > 0 if MAY_BE_OPPOSITE in cues else np.zeros(len(examples), bool)

    least_familiar = (
        float(np.quantile(cues[FAMILIARITY][is_seed], 1 - RAREST_QUANTILE)) / 2 if FAMILIARITY in cues else 0.0
    )

    def fitted(kept: Flags) -> Calibration:
        first = _regression(cues, is_lemma, weights * (kept[:, None] & is_first))
        form = _regression({FORM_ODDS: cues[FORM_ODDS]}, is_right, weights * ((kept & is_seed)[:, None] & is_lemma))
        doubted = is_right[kept & is_doubted & is_rated, 0]
        ceiling = (int(doubted.sum()) + OPPOSITE_PRIOR[0]) / (len(doubted) + OPPOSITE_PRIOR[1])
        return Calibration(first, later, form, rarest, ceiling, least_familiar)

    checked, fold = np.empty(len(examples), np.float32), np.arange(len(examples)) % CHECK_FOLDS
    for number in range(CHECK_FOLDS):
        checked[fold == number] = fitted(fold != number)(cues, examples.is_unlisted_form)[fold == number, 0]
    return fitted(np.ones(len(examples), bool)), checked


def ranked(scores: Floats) -> Rows:
    return np.argsort(-scores, axis=1, kind="stable")


def _regression(cues: Signals, right: Flags, weights: NDArray[np.float64]) -> Logistic:
    chosen = weights > 0
    values = np.stack([np.broadcast_to(cue, chosen.shape)[chosen] for cue in cues.values()], 1).astype(np.float64)
    if not len(values):
        return Logistic({}, 0.0)
    mean, spread = values.mean(0), values.std(0).clip(min=0.01)
    spread /= [SHARE_SCALE if name.startswith(DECISIVE) else 1 for name in cues]
    # One right and one wrong example at the mean keep the fit finite when all answers are alike.
    design, labels = np.pad((values - mean) / spread, ((0, 2), (0, 0))), np.append(right[chosen], [False, True])
    fitted = LogisticRegression(C=STRENGTH, solver="newton-cholesky")
    fitted.fit(design, labels, np.append(weights[chosen], [1, 1]))
    slopes = fitted.coef_[0] / spread
    return Logistic(dict(zip(cues, slopes.tolist(), strict=True)), float(fitted.intercept_[0] - slopes @ mean))
