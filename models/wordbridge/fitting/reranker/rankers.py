"""The rankers as a profile fixes them, and as examples then train them."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import torch

from wordbridge.analysis.shapes import Shape, shape_of
from wordbridge.compute.device import with_cpu_fallback
from wordbridge.fitting.data import Source, TrainingData
from wordbridge.fitting.profile_settings import ProfileSettings
from wordbridge.fitting.reranker.calibration import MIN_WORDS, calibrate, ranked
from wordbridge.fitting.reranker.cross_validation import Fold, HeldOut
from wordbridge.fitting.reranker.examples import ExampleKind, Examples
from wordbridge.fitting.reranker.network import train_scorer
from wordbridge.model.arrays import picked
from wordbridge.model.candidates import Blend
from wordbridge.model.pair_model import DirectionRankers, Ranker
from wordbridge.model.scoring import Scorer

# A guess searches only this many frequent words, which keeps it within twice the time of a search. Seeds are hardly
# ever rarer.
GUESS_WORDS = 80_000
# How likely a word of each shape is to stay as it is, where the dictionary has no word of that shape. A code may be
# gibberish, so its figure is low.
KEPT: dict[Shape, float] = {"number": 0.95, "code": 0.45, "name": 0.25}
KEPT_PSEUDO_COUNT = 10
# With at least this many seeds, all that the networks add to the fixed rule is kept.
TRUSTED_SEEDS = 3500


def fixed_rankers(profile: ProfileSettings, sources: Sequence[Source]) -> DirectionRankers:
    """Returns the rankers that these sources' weights make, before any example."""
    names = [source.name for source in sources]
    words = {source.name: source.weights.words for source in sources if source.weights.words}
    guesses = {source.name: source.weights.guesses for source in sources if source.weights.guesses}
    word_rule = sorted(term for source in sources for term in source.word_rule.items())
    guess_rule = sorted(term for source in sources for term in source.guess_rule.items())
    return DirectionRankers(
        Ranker(Blend(words, profile.family_share, profile.candidates), names, Scorer(dict(word_rule))),
        Ranker(Blend(guesses, 0, profile.candidates, GUESS_WORDS), names, Scorer(dict(guess_rule))),
        KEPT,
    )


def train_rankers(
    data: TrainingData, fixed: DirectionRankers, folds: list[Fold]
) -> tuple[DirectionRankers, dict[str, HeldOut]]:
    """Returns one direction's rankers, trained and calibrated, and the held-out seeds' answers by rule."""
    if not folds:
        return fixed, {}
    profile, examples = data.profile, Examples.joined([fold.words for fold in folds])
    trust = float(np.clip((examples.kinds == ExampleKind.SEED).sum() / TRUSTED_SEEDS, profile.least_trust, 1))
    train = partial(_trained, width=profile.answers, device=data.device)
    words, held_out = train(fixed.words, examples, trust if profile.reranks and not data.is_borrowed else 0)
    rare = None
    if fixed.rare:
        rare, _ = train(fixed.rare, examples.only(fixed.rare.sources), 0)
    guesses, _ = train(fixed.guesses, Examples.joined([fold.guesses for fold in folds]), 1 if profile.reranks else 0)
    if data.ease:
        words, guesses = _with_lower_confidence(words, data.ease), _with_lower_confidence(guesses, max(0, data.ease))
        rare = rare and _with_lower_confidence(rare, data.ease)
    answers = {"default": held_out}
    for rule in folds[0].plain:
        parts = [fold.plain[rule] for fold in folds]
        answers[rule] = HeldOut(np.concatenate([one.rows for one in parts]), np.concatenate([one.ids for one in parts]))
    return replace(fixed, words=words, guesses=guesses, rare=rare), answers


def _trained(
    ranker: Ranker, examples: Examples, trust: float, width: int, device: torch.device
) -> tuple[Ranker, HeldOut]:
    """Returns the ranker, with the share `trust` of a network's correction, and its seeds' cross-fitted answers."""
    if trust and len(examples) >= MIN_WORDS:
        train = partial(train_scorer, examples, ranker.scorer, trust=trust)
        scorer, scores = with_cpu_fallback(device, train)
    else:
        scorer, scores = ranker.scorer, ranker.scorer(examples.by_name(), examples.ids.shape)
    is_seed = examples.kinds == ExampleKind.SEED
    calibration, confidence = calibrate(examples, scores, width)
    answers = picked(examples.ids, ranked(scores))[is_seed]
    held_out = HeldOut(examples.rows[is_seed], answers, None if confidence is None else confidence[is_seed])
    return replace(ranker, scorer=scorer, calibration=calibration), held_out


def _with_lower_confidence(ranker: Ranker, odds: float) -> Ranker:
    """Returns the ranker with its first answers' confidences lowered by `odds`, in log odds."""
    if (calibration := ranker.calibration) is None:
        return ranker
    first = replace(calibration.first, bias=calibration.first.bias - odds)
    return replace(ranker, calibration=replace(calibration, first=first))


def without_examples(direction: DirectionRankers, sources: Sequence[Source]) -> DirectionRankers:
    """Returns the rankers for a pair with too few seeds to calibrate them.

    They give no confidences, unless a source has a fixed calibration.
    """
    direction = direction.uncalibrated()
    fixed = next((source.calibration for source in sources if source.calibration), None)
    # In a very large vocabulary, the words of the `rare` ranker would be left without a confidence.
    return direction if direction.rare else replace(direction, words=replace(direction.words, calibration=fixed))


def kept_shares(written: list[tuple[str, str]]) -> dict[Shape, float]:
    """Returns how often the dictionary leaves a number, a code or a name as it is."""
    shapes = [(shape_of(source), source.casefold() == target.casefold()) for source, target in written]
    return {
        shape: (sum(kept for one, kept in shapes if one == shape) + KEPT_PSEUDO_COUNT * prior)
        / (sum(one == shape for one, _ in shapes) + KEPT_PSEUDO_COUNT)
        for shape, prior in KEPT.items()
    }
