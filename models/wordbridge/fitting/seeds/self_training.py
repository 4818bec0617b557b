"""Widens a small dictionary with the answers that a first model is sure of."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import torch
from torch import Tensor

from wordbridge.compute.threads import run_in_threads
from wordbridge.fitting.candidates import search, word_rows
from wordbridge.fitting.data import Fit, Maps, TrainingData
from wordbridge.fitting.reranker.rankers import fixed_rankers
from wordbridge.fitting.seeds.folds import can_hold_out
from wordbridge.fitting.seeds.mapping import SMALL_DICTIONARY, Induction, Mapper, choose_induction
from wordbridge.fitting.seeds.weighted import Seeds
from wordbridge.fitting.sides import fit_sides
from wordbridge.maps.induction import INDUCTION_WORDS, without_seed_words
from wordbridge.model.arrays import Floats, Rows, softmax
from wordbridge.model.evidence import features_of, source_of
from wordbridge.model.pair_model import BLOCK_QUERIES, Ranker
from wordbridge.model.side import Side
from wordbridge.progress import SILENT

# Two words that are each other's first answer, with this share of the list, are taken for a seed.
CONFIDENT = 0.3


@dataclass(frozen=True)
class SelfTraining:
    """Fits the maps on the seeds and on a first model's confident answers, and lets the sources learn from both."""

    induction: Induction
    first: Fit  # The first model, without its embeddings. Each fold's own first model copies from it.
    confident: Tensor  # The first model's confident pairs, for words that no seed has.

    def holdouts(self, seeds: Tensor) -> list[Tensor]:
        return self.induction.holdouts(seeds)

    def fit(self, given: Tensor, held: Tensor) -> tuple[Maps, Seeds]:
        pairs = self.confident
        if len(held):
            # The first model had seen the held-out seeds, and its answers would reveal them. So a fold has a
            # first model of its own, which to save time is asked only for those answers' words and the held-out ones.
            unseen = fit_sides(self.first.data, *self.induction.fit(given, held), self.first)
            asked = torch.cat([pairs[:, 0], held[:, 0]]).unique().cpu().numpy()
            pairs = without_seed_words(given, _confident_answers(unseen, asked))
        return replace(self.induction, first_pairs=pairs, rounds=0).fit(given, held)


def self_trained(data: TrainingData, under: int = SMALL_DICTIONARY) -> Mapper:
    """Returns the induction that suits the dictionary. With fewer pairs than `under`, self-training follows."""
    induction, given = choose_induction(data), data.trusted
    # Borrowed pairs may be many, but they are of few kinds.
    if len(given) >= under and can_hold_out(given) and not data.is_borrowed:
        if induction.widens:
            data.progress.note("auto chose to widen the small dictionary with induced pairs, and to rerank.")
        return induction
    data.progress.note("auto chose a refit on its most confident pairs, and a reranker.")
    first = fit_sides(data, *induction.fit(given, given[:0]))
    data.progress.update("choosing the surest answers", 0.0)
    confident = without_seed_words(given, _confident_answers(first, np.arange(data.sizes[0])))
    sides = [replace(side, spaces={}) for side in first.sides]
    return SelfTraining(induction, Fit(data, first.maps, first.seeds, {}, sides=sides), confident)


def _confident_answers(fit: Fit, rows: Rows) -> Tensor:
    """Returns the pairs of frequent words that are each other's first answer, with a high share: (pairs, 2).

    Only the source words in `rows` are asked.
    """
    data, (source, target) = fit.data, fit.sides
    ranker = fixed_rankers(data.profile, data.sources).words
    rows = np.intersect1d(rows, word_rows(source, min(INDUCTION_WORDS, data.sizes[0])))
    answers, shares = _first_answers(ranker, rows, source, target, data.device)
    is_sure = (shares >= min(shares.max(initial=0), CONFIDENT)) & (answers < INDUCTION_WORDS)
    distinct, places = np.unique(answers[is_sure], return_inverse=True)
    is_sure[is_sure] = _first_answers(ranker, distinct, target, source, data.device)[0][places] == rows[is_sure]
    return data.problem.without_rejected(data.problem.seeds.new_tensor(np.column_stack([rows, answers])[is_sure]))


def _first_answers(ranker: Ranker, rows: Rows, source: Side, target: Side, device: torch.device) -> tuple[Rows, Floats]:
    """Returns the rows' first answers, and those answers' shares of their lists."""
    answers, shares = np.empty(len(rows), np.int64), np.empty(len(rows), np.float32)
    if not len(rows):
        return answers, shares
    found = search(ranker.blend, source.queries(rows), target, device)
    weighted = set(map(source_of, ranker.scorer.weights))

    def answer(part: slice) -> None:
        shortlist = ranker.shortlist(source.queries(rows[part]), source, target, found[part])
        chances = softmax(ranker.scorer(features_of(shortlist, weighted), shortlist.ids.shape))
        answers[part], shares[part] = shortlist.ids[np.arange(len(chances)), chances.argmax(1)], chances.max(1)

    blocks = [slice(first, first + BLOCK_QUERIES) for first in range(0, len(rows), BLOCK_QUERIES)]
    run_in_threads([partial(answer, part) for part in blocks], SILENT, "answering")
    return answers, shares
