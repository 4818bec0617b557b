"""Widens a small dictionary with the answers that a first model is sure of."""

from dataclasses import replace

import numpy as np
import torch
from torch import Tensor

from wordbridge.fitting.candidates import search, word_rows
from wordbridge.fitting.data import TrainingData
from wordbridge.fitting.reranker.rankers import fixed_rankers
from wordbridge.fitting.seeds.folds import can_hold_out
from wordbridge.fitting.seeds.mapping import Mapper, choose_induction
from wordbridge.fitting.sides import Fit, fit_sides
from wordbridge.maps.induction import INDUCTION_WORDS
from wordbridge.model.arrays import Floats, Rows, softmax
from wordbridge.model.evidence import features_of, source_of
from wordbridge.model.pair_model import BLOCK_QUERIES, Ranker
from wordbridge.model.side import Side

# Two words that are each other's first answer, with this share of the list, are taken for a seed.
CONFIDENT = 0.3


def self_trained(data: TrainingData) -> Mapper:
    """Returns the induction that suits the dictionary. With no pairs to hold out, a first model's answers follow it."""
    induction, given = choose_induction(data), data.trusted
    if can_hold_out(given):
        if induction.widens:
            data.progress.note("auto chose to widen the small dictionary with induced pairs, and to rerank.")
        return induction
    data.progress.note("auto chose a refit on its most confident pairs, and a reranker.")
    first = fit_sides(data, *induction.fit(given, given[:0]))
    return replace(induction, first_pairs=_confident_answers(first), rounds=0)


def _confident_answers(fit: Fit) -> Tensor:
    """Returns the frequent words that are each other's first answer by the fixed rule, and surely so: (pairs, 2)."""
    data = fit.data
    data.progress.update("choosing the surest answers", 0.0)
    ranker = fixed_rankers(data.profile, data.sources).words
    (forward, shares), (backward, _) = (
        _first_answers(ranker, fit.sides[side], fit.sides[1 - side], data.device) for side in (0, 1)
    )
    is_mutual = np.isin(forward @ (2**32, 1), backward @ (1, 2**32))
    is_sure = is_mutual & (shares >= min(shares[is_mutual].max(initial=0), CONFIDENT))
    return data.problem.allowed(data.problem.seeds.new_tensor(forward[is_sure] if is_sure.any() else forward))


def _first_answers(ranker: Ranker, source: Side, target: Side, device: torch.device) -> tuple[Rows, Floats]:
    """Returns the frequent words beside their first answers, (words, 2), and those answers' shares of their lists."""
    rows = word_rows(source, min(INDUCTION_WORDS, len(source.lexicon)))
    weighted = set(map(source_of, ranker.scorer.weights))
    found, shares, answers = search(ranker.blend, source.queries(rows), target, device), [], []
    for first in range(0, len(rows), BLOCK_QUERIES):
        part = slice(first, first + BLOCK_QUERIES)
        shortlist = ranker.shortlist(source.queries(rows[part]), source, target, found[part])
        chances = softmax(ranker.scorer(features_of(shortlist, weighted), shortlist.ids.shape))
        shares.append(chances.max(1))
        answers.append(shortlist.ids[np.arange(len(chances)), chances.argmax(1)])
    return np.column_stack([rows, np.concatenate(answers)]), np.concatenate(shares)
