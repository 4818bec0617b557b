"""Fits the regressions that turn a ranked list into probabilities."""

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression

from wordbridge.fitting.reranker.examples import Examples, Kind
from wordbridge.fitting.reranker.network import weights_of
from wordbridge.model.arrays import Floats, Rows, picked
from wordbridge.model.evidence.affixes import MAY_BE_OPPOSITE
from wordbridge.model.evidence.seeds import HAS_LISTED_FORM, LEMMA_TRANSLATES_A_FORM
from wordbridge.model.evidence.vectors import FAMILIARITY
from wordbridge.model.scoring import (
    FORM_ODDS,
    RARITY,
    SHARE_ODDS,
    Calibration,
    Logistic,
    calibration_features,
)
from wordbridge.model.shortlist import Features

# Fewer seeds cannot show how often an answer is right.
MIN_WORDS = 50
CHECK_FOLDS = 4
# The inverse of the penalty on the first answer's many features.
# The decisive ones are scaled up, and so nearly free of it.
STRENGTH, SHARE_SCALE = 0.01, 10.0
DECISIVE = ("share", LEMMA_TRANSLATES_A_FORM)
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
    """Returns the calibration, and each first answer's confidence from regressions that were not fitted on it."""
    is_seed = examples.kinds == Kind.SEED
    if is_seed.sum() < MIN_WORDS or scores.shape[1] < 2:
        return None, None
    is_rated = examples.kinds != Kind.REJECTED
    order = ranked(scores)[:, :width]
    rarest = float(np.quantile(examples.rarity[is_seed], RAREST_QUANTILE))
    features = calibration_features(
        examples.by_name(), scores, order, examples.families, np.minimum(examples.rarity, rarest)
    )
    is_right, is_lemma = picked(examples.is_right, order), picked(examples.is_right_lemma, order)
    has_listed_form = features[HAS_LISTED_FORM][:, 0] > 0 if HAS_LISTED_FORM in features else False
    relevance = np.where(is_seed & has_listed_form & examples.is_unlisted_form, SECOND_FORM_WEIGHT, 1.0)
    weights = np.broadcast_to((weights_of(examples) * relevance * is_rated)[:, None], order.shape)
    is_first = np.arange(order.shape[1]) == 0
    shared = {name: feature for name, feature in features.items() if feature.shape[1] > 1 and name != RARITY}
    later = _regression(shared, is_lemma, weights * ~is_first)
    is_doubted = features[MAY_BE_OPPOSITE][:, 0] > 0 if MAY_BE_OPPOSITE in features else np.zeros(len(examples), bool)

    least_familiar = (
        float(np.quantile(features[FAMILIARITY][is_seed], 1 - RAREST_QUANTILE)) / 2 if FAMILIARITY in features else 0.0
    )

    def fitted(kept: Flags) -> Calibration:
        first = _regression(features, is_lemma, weights * (kept[:, None] & is_first))
        form = _regression({FORM_ODDS: features[FORM_ODDS]}, is_right, weights * ((kept & is_seed)[:, None] & is_lemma))
        doubted = is_right[kept & is_doubted & is_rated, 0]
        ceiling = (int(doubted.sum()) + OPPOSITE_PRIOR[0]) / (len(doubted) + OPPOSITE_PRIOR[1])
        return Calibration(first, later, form, rarest, ceiling, least_familiar)

    checked, fold = np.empty(len(examples), np.float32), np.arange(len(examples)) % CHECK_FOLDS
    for number in range(CHECK_FOLDS):
        checked[fold == number] = fitted(fold != number)(features, examples.is_unlisted_form)[fold == number, 0]
    return fitted(np.ones(len(examples), bool)), checked


def ranked(scores: Floats) -> Rows:
    """Returns each list's places, the highest score first."""
    return np.argsort(-scores, axis=1, kind="stable")


def _regression(features: Features, right: Flags, weights: NDArray[np.float64]) -> Logistic:
    """Returns a logistic regression on the entries that have a weight."""
    chosen = weights > 0
    values = np.stack([np.broadcast_to(feature, chosen.shape)[chosen] for feature in features.values()], 1).astype(
        np.float64
    )
    if not len(values):
        return Logistic({}, 0.0)
    mean, spread = values.mean(0), values.std(0).clip(min=0.01)
    spread /= [SHARE_SCALE if name.startswith(DECISIVE) else 1 for name in features]
    # One right and one wrong example at the mean keep the fit finite when all answers are alike.
    design, labels = np.pad((values - mean) / spread, ((0, 2), (0, 0))), np.append(right[chosen], [False, True])
    fitted = LogisticRegression(C=STRENGTH, solver="newton-cholesky")
    fitted.fit(design, labels, np.append(weights[chosen], [1, 1]))
    slopes = fitted.coef_[0] / spread
    return Logistic(dict(zip(features, slopes.tolist(), strict=True)), float(fitted.intercept_[0] - slopes @ mean))
