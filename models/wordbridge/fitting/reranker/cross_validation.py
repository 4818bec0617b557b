"""Tests each seed on maps that were fitted without it, since a map does too well on its own pairs."""

from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import pad

from wordbridge.compute.device import coarse_dtype
from wordbridge.compute.search import listed_dots, top_k
from wordbridge.compute.selection import Best
from wordbridge.compute.threads import run_in_threads
from wordbridge.evaluation.metrics import DEPTH
from wordbridge.fitting.data import Fit, TrainingData
from wordbridge.fitting.reranker.examples import ExampleBuilder, Examples
from wordbridge.fitting.reranker.queries import FoldQueries, Gold, queries_by_fold
from wordbridge.fitting.seeds.folds import oriented, unseen_words
from wordbridge.fitting.seeds.mapping import Mapper
from wordbridge.fitting.sides import fit_sides
from wordbridge.model.arrays import Floats, Rows
from wordbridge.model.guessing import Guesser
from wordbridge.model.pair_model import DirectionRankers
from wordbridge.model.spaces import MAIN

# With more words in all, a fold is mostly large products, and several folds at once would only take more memory.
MANY_WORDS = 80_000


class HeldOut(NamedTuple):
    """Seed words, and what they were answered by maps, networks and regressions that had not seen them."""

    rows: Rows
    ids: Rows
    confidence: Floats | None = None


class Fold(NamedTuple):
    """One fold's examples in one direction, and what the plain rules answer for the same seeds."""

    words: Examples
    guesses: Examples
    plain: dict[str, HeldOut]


def cross_validate(final: Fit, mapper: Mapper, rankers: DirectionRankers) -> list[list[Fold]]:
    """Describes each seed's candidates under sides fitted without it. Returns the examples by direction and fold."""
    data = final.data
    seeds, rng = data.problem.seeds, np.random.default_rng(data.problem.settings.seed)
    masks, golds = mapper.holdouts(seeds), [Gold.of(data.dictionary, side, data.sizes) for side in (0, 1)]
    if (confident := mapper.confident) is not None:
        golds = [replace(gold, confident=oriented(confident, side).cpu().numpy()) for side, gold in enumerate(golds)]
    by_side = [_fold_queries(data, side, golds[side], masks, rng) for side in (0, 1)]
    sequentially = seeds.is_cuda or sum(data.sizes) > MANY_WORDS
    lexicon_tasks = [
        partial(language.lexicon_without, np.concatenate([fold.hidden for fold in own]))
        for language, own in zip(data.languages, by_side, strict=True)
    ]
    lexicons = run_in_threads(lexicon_tasks, data.progress, "setting seeds aside", sequentially)
    reported = [data.profile.first_reported(np.concatenate([fold.seeds for fold in own])) for own in by_side]

    def ask(fit: Fit, side: int, queries: FoldQueries) -> Fold:
        builder = ExampleBuilder(fit.sides[side], fit.sides[1 - side], golds[side], data.device)
        vocabulary = data.languages[side].normalized.language.words
        source = replace(fit.sides[side], lexicon=lexicons[side])
        rarer = queries.seeds[queries.seeds >= min(reported[side], queries.seeds.max())]
        return Fold(
            builder.words(queries, rankers.words),
            builder.guesses(queries, rankers.guesses, Guesser(source, vocabulary, rankers.words.sources, data.encode)),
            _plain_answers(fit, side, rarer),
        )

    def run_fold(number: int, held: Tensor) -> dict[int, Fold]:
        fit = fit_sides(data, *mapper.fit(seeds[~held & data.is_trusted], seeds[held]), final)
        fit.compact()
        return {side: ask(fit, side, own[number]) for side, own in enumerate(by_side) if len(own[number].seeds)}

    tasks = [partial(run_fold, number, held) for number, held in enumerate(masks)]
    folds = run_in_threads(tasks, data.progress, "scoring on held-out pairs", sequentially)
    return [[both[side] for both in folds if side in both] for side in (0, 1)]


def _fold_queries(
    data: TrainingData, side: int, gold: Gold, masks: list[Tensor], rng: np.random.Generator
) -> list[FoldQueries]:
    seeds = oriented(data.problem.seeds, side)
    unseen = [unseen_words(seeds, held & data.is_askable).cpu().numpy() for held in masks]
    answerable = [rows[np.isin(rows, gold.pairs[:, 0])] for rows in unseen]
    return queries_by_fold(gold, answerable, data.languages[side], data.profile.reranks, rng)


def _plain_answers(fit: Fit, side: int, rows: Rows) -> dict[str, HeldOut]:
    """Returns the rows' answers by the rules `nn` and `csls`: selected in the coarse type, and ordered in float32."""
    x, z, penalties = fit.embeddings[MAIN][side], fit.embeddings[MAIN][1 - side], fit.r_terms[1 - side] / 2
    asked, answers = x[torch.from_numpy(rows).to(x.device)], {}
    keys = torch.empty(len(z), z.shape[1] + 1, dtype=coarse_dtype(z.device), device=z.device)
    keys[:, :-1], keys[:, -1] = z, penalties.mean() - penalties
    found = top_k(torch.cat([pad(asked, (0, 1)), pad(asked, (0, 1), value=1.0)]), keys, DEPTH, exact=False).ids
    for rule, ids, weight in zip(("nn", "csls"), found.chunk(2), (0, 1), strict=True):
        best = Best(listed_dots(asked, z, ids) - weight * penalties[ids], ids).keep(DEPTH)
        answers[rule] = HeldOut(rows, best.ids.cpu().numpy())
    return answers
