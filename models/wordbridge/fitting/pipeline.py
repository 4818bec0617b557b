"""The one way from seeds to a `PairModel`, for every profile: prepare, fit, cross-validate, rerank and calibrate."""

from dataclasses import dataclass, replace
from functools import partial

import torch

from wordbridge.compute.threads import run_in_threads
from wordbridge.fitting.data import TrainingData
from wordbridge.fitting.passes import is_large
from wordbridge.fitting.profiles import NAMED_METHOD, Profile
from wordbridge.fitting.reranker.cross_validation import Fold, HeldOut, cross_validate
from wordbridge.fitting.reranker.rankers import fixed_rankers, kept_shares, train_rankers, without_examples
from wordbridge.fitting.seeds.folds import can_hold_out
from wordbridge.fitting.sides import fit_sides
from wordbridge.fitting.tensors import Both
from wordbridge.maps.problem import Map
from wordbridge.model.pair_model import PairModel
from wordbridge.model.spaces import MAIN


@dataclass(frozen=True)
class FittedPair:
    """The model, and the other results of fitting that are served or judged."""

    model: PairModel
    map: Map
    embeddings: Both  # The whole vocabularies, in the main space.
    r_terms: Both
    held_out: list[dict[str, HeldOut]]  # By direction and rule.


def fit_pair(profile: Profile, data: TrainingData, hold_out: bool = True) -> FittedPair:
    """Returns the model of a pair. Without `hold_out`, seeds are set aside only if a reranker needs them."""
    torch.manual_seed(data.problem.settings.seed)
    data = prepare(profile, data)
    progress = data.progress
    mapper = profile.mapper(data)
    progress.update("fitting", 0.0)
    final = fit_sides(data, *mapper.fit(data.trusted, data.trusted[:0]), whole=True)
    final.compact()

    fixed = fixed_rankers(profile, data.sources)
    if is_large(*final.embeddings[MAIN]) and not fixed.words.reads_only_vectors:
        fixed = replace(fixed, rare=fixed_rankers(NAMED_METHOD, NAMED_METHOD.sources).words)
    folds: list[list[Fold]] = [[], []]
    if (hold_out or profile.reranks) and can_hold_out(data.problem.seeds):
        folds = cross_validate(final, mapper, fixed)
    tasks = [partial(train_rankers, data, fixed, own) for own in folds]
    trained = run_in_threads(tasks, progress, "training the reranker", data.device.type == "cuda")
    directions, held_out = [rankers for rankers, _ in trained], [answers for _, answers in trained]

    if not all(rankers.words.calibration for rankers in directions):
        directions = [without_examples(rankers, data.sources) for rankers in directions]
        held_out = [{rule: one._replace(confidence=None) for rule, one in own.items()} for own in held_out]
    forward = replace(directions[0], kept=kept_shares(data.dictionary.written))
    backward = replace(directions[1], kept=kept_shares([pair[::-1] for pair in data.dictionary.written]))
    model = PairModel(profile.name, (final.sides[0], final.sides[1]), (forward, backward), profile.answers)
    return FittedPair(model, final.maps[MAIN], final.embeddings[MAIN], final.r_terms, held_out)


def prepare(profile: Profile, data: TrainingData) -> TrainingData:
    """Returns the data with the sources that apply to this pair, and with all that they add."""
    for source in data.progress.track("preparing the evidence", profile.sources):
        if prepared := source.prepare(data):
            data, source = prepared
            data = replace(data, sources=(*data.sources, source))
    return data
