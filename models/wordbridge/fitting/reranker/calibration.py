"""Fits the regressions that turn a ranked list into probabilities."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import brentq, minimize
from scipy.special import expit

from wordbridge.fitting.reranker.examples import ExampleKind, Examples
from wordbridge.fitting.reranker.network import weights_of
from wordbridge.model.arrays import Floats, Rows, picked
from wordbridge.model.evidence.affixes import MAY_BE_OPPOSITE
from wordbridge.model.evidence.seeds import HAS_LISTED_FORM, LEMMA_TRANSLATES_A_FORM
from wordbridge.model.evidence.vectors import FAMILIARITY
from wordbridge.model.scoring import (
    FORM_ODDS,
    KIND,
    LEMMA_ODDS,
    RARITY,
    SHARE_ODDS,
    Calibrator,
    Logistic,
    by_kind_of_word,
    calibration_features,
)
from wordbridge.model.shortlist import Features

# Fewer seeds cannot show how often an answer is right.
MIN_WORDS = 50
CHECK_FOLDS = 4
# The inverse of the penalty on the first answer's many features.
# The decisive features are scaled up, so the penalty hardly affects them.
STRENGTH, SHARE_SCALE = 0.01, 10.0
# The choice of form has one feature, and needs hardly any penalty.
FORM_STRENGTH = 1.0
DECISIVE = ("share", KIND, LEMMA_TRANSLATES_A_FORM)
# A dictionary tends to list a second form of a word only where its translation differs, so such forms are not typical.
SECOND_FORM_WEIGHT = 0.2
# Lists with no right answer are made far more often than users meet them, so that the networks can learn from them.
NO_ANSWER_WEIGHT = 0.4
# About this share of self-training's pairs are what a dictionary would give.
CONFIDENT_PRECISION = 0.9
RAREST_QUANTILE = 0.95
# The log odds of being right rise about this fast with the log odds of a share. This prior weighs as much as
# `PRIOR_WORDS` examples.
USUAL_SLOPE, PRIOR_WORDS = 0.8, 1000
# Before any example, an answer that may be the opposite counts as right in 2 of 8 cases.
OPPOSITE_PRIOR = 2, 8
# A regression stops at this gradient, for each example.
TOLERANCE = 1e-4

Flags = NDArray[np.bool_]
Doubles = NDArray[np.float64]

# With an encoder, the fixed rule's shares mean much the same for every pair of languages, and so need no dictionary.
# Fitted on the benchmark's training lists. Without an encoder, one pair's fit is up to 0.19 off on another.
FIXED_CALIBRATION = Calibrator(
    first=Logistic({SHARE_ODDS: 0.67, MAY_BE_OPPOSITE: 0.0}, -0.3),
    later=Logistic({SHARE_ODDS: 0.69}, -0.45),
    form=Logistic({}, 20.0),  # The shares are those of the forms already.
    rarest=0.0,
    opposite_ceiling=OPPOSITE_PRIOR[0] / OPPOSITE_PRIOR[1],
)


def calibrate(examples: Examples, scores: Floats, width: int) -> tuple[Calibrator | None, Floats | None]:
    """Returns the calibration, and each first answer's confidence from regressions that were not fitted on it."""
    is_seed = np.isin(examples.kinds, (ExampleKind.SEED, ExampleKind.CONFIDENT))
    if is_seed.sum() < MIN_WORDS or scores.shape[1] < 2:
        return None, None
    is_rated = examples.kinds != ExampleKind.REJECTED
    order = ranked(scores)[:, :width]
    rarest = float(np.quantile(examples.rarity[is_seed], RAREST_QUANTILE))
    features = calibration_features(
        examples.by_name(), scores, order, examples.families, np.minimum(examples.rarity, rarest)
    )
    features |= by_kind_of_word(features, examples.is_unlisted_form)
    is_right, is_lemma = picked(examples.is_right, order), picked(examples.is_right_lemma, order)
    has_listed_form = features[HAS_LISTED_FORM][:, 0] > 0 if HAS_LISTED_FORM in features else False
    relevance = np.where(is_seed & has_listed_form & examples.is_unlisted_form, SECOND_FORM_WEIGHT, 1.0)
    relevance[np.isin(examples.kinds, (ExampleKind.UNANSWERABLE, ExampleKind.WITHHELD))] = NO_ANSWER_WEIGHT
    weights = np.broadcast_to((weights_of(examples) * relevance * is_rated)[:, None], order.shape)
    is_first = np.arange(order.shape[1]) == 0
    shared = {name: feature for name, feature in features.items() if feature.shape[1] > 1 and name != RARITY}
    later = _regression(shared, is_lemma, weights * ~is_first)
    is_doubted = features[MAY_BE_OPPOSITE][:, 0] > 0 if MAY_BE_OPPOSITE in features else np.zeros(len(examples), bool)

    least_familiar = (
        float(np.quantile(features[FAMILIARITY][is_seed], 1 - RAREST_QUANTILE)) / 2 if FAMILIARITY in features else 0.0
    )

    has_form = np.broadcast_to(has_listed_form, len(examples))
    groups = 2 * (examples.kinds == ExampleKind.FORM) + has_form

    def fitted(kept: Flags) -> Calibrator:
        labels = _smoothed_labels(features[LEMMA_ODDS][:, 0], is_lemma[:, 0], weights[:, 0] * kept, groups)
        labels[examples.kinds == ExampleKind.CONFIDENT] *= CONFIDENT_PRECISION
        first = _regression(
            features, np.broadcast_to(labels[:, None], order.shape), weights * (kept[:, None] & is_first)
        )
        form_weights = weights * ((kept & is_seed)[:, None] & is_lemma)
        form = _regression({FORM_ODDS: features[FORM_ODDS]}, is_right, form_weights, FORM_STRENGTH)
        doubted = is_right[kept & is_doubted & is_rated, 0]
        ceiling = (int(doubted.sum()) + OPPOSITE_PRIOR[0]) / (len(doubted) + OPPOSITE_PRIOR[1])
        return Calibrator(first, later, form, rarest, ceiling, least_familiar)

    checked, fold = np.empty(len(examples), np.float32), np.arange(len(examples)) % CHECK_FOLDS
    for number in range(CHECK_FOLDS):
        checked[fold == number] = fitted(fold != number)(features, examples.is_unlisted_form)[fold == number, 0]
    return fitted(np.ones(len(examples), bool)), checked


def ranked(scores: Floats) -> Rows:
    """Returns each list's places, the highest score first."""
    return np.argsort(-scores, axis=1, kind="stable")


def _smoothed_labels(odds: Floats, is_right: Flags, weights: Doubles, groups: Rows) -> Doubles:
    """Returns the first answers' labels, moved towards the usual curve of chance against a share's log odds.

    A few examples can show how high that curve lies for each group, but not the curve's shape.
    """

    def excess(level: float, own: Flags) -> float:
        # One more example, half right, keeps the level finite.
        return float(weights[own] @ (expit(USUAL_SLOPE * odds[own] + level) - is_right[own]) + expit(level) - 0.5)

    usual = np.empty(len(odds))
    for group in np.unique(groups):
        own = groups == group
        usual[own] = expit(USUAL_SLOPE * odds[own] + brentq(excess, -30, 30, (own,)))
    pull = PRIOR_WORDS / (PRIOR_WORDS + weights.sum())
    smoothed: Doubles = (1 - pull) * is_right + pull * usual
    return smoothed


def _regression(features: Features, right: NDArray[Any], weights: Doubles, strength: float | None = None) -> Logistic:
    """Returns a logistic regression on the entries that have a weight. `right` is from 0 to 1."""
    chosen = weights > 0
    values = np.stack([np.broadcast_to(one, chosen.shape)[chosen] for one in features.values()], 1).astype(np.float64)
    if not len(values):
        return Logistic({}, 0.0)
    mean, spread = values.mean(0), values.std(0).clip(min=0.01)
    spread /= [SHARE_SCALE if name.startswith(DECISIVE) else 1 for name in features]
    # A light example at the mean, half right, keeps the fit finite when all answers are alike.
    design = np.pad(np.pad((values - mean) / spread, ((0, 1), (0, 0))), ((0, 0), (0, 1)), constant_values=1)
    fitted = _fit_coefficients(
        design, np.append(right[chosen], 0.5), np.append(weights[chosen], 0.5), strength or STRENGTH
    )
    slopes = fitted[:-1] / spread
    return Logistic(dict(zip(features, slopes.tolist(), strict=True)), float(fitted[-1] - slopes @ mean))


def _fit_coefficients(design: Doubles, right: Doubles, weights: Doubles, strength: float) -> Doubles:
    """Returns the coefficients of a logistic regression whose labels are from 0 to 1.

    The last coefficient is the intercept, which has no penalty.
    """
    penalties = np.append(np.full(design.shape[1] - 1, 1 / strength), 0)

    def loss(coefficients: Doubles) -> tuple[float, Doubles]:
        odds, pull = design @ coefficients, penalties * coefficients
        value = weights @ (np.logaddexp(0, odds) - right * odds) + pull @ coefficients / 2
        return value, (weights * (expit(odds) - right)) @ design + pull

    def curvature(coefficients: Doubles) -> Doubles:
        chances = expit(design @ coefficients)
        scaled = design * np.sqrt(weights * chances * (1 - chances))[:, None]
        return scaled.T @ scaled + np.diag(penalties)

    start, options = np.zeros(design.shape[1]), {"gtol": TOLERANCE * weights.sum(), "initial_trust_radius": 10}
    found: Doubles = minimize(loss, start, jac=True, hess=curvature, method="trust-exact", options=options).x
    return found
