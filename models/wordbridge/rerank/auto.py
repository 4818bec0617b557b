"""The default method: several maps propose candidates, and a reranker trained out of fold orders them."""

from dataclasses import dataclass, replace
from itertools import islice
from typing import NamedTuple

import torch
from torch import Tensor

from wordbridge.compute.csls import NEIGHBORS
from wordbridge.compute.search import top_k_both
from wordbridge.compute.selection import Best
from wordbridge.maps.induction import INDUCTION_WORDS, beside_seeds, numbered
from wordbridge.maps.problem import Map, Problem
from wordbridge.rerank import recipe
from wordbridge.rerank.holdout import Ranked, can_hold_out, folds, unseen_words
from wordbridge.rerank.ranker import prior_scores
from wordbridge.rerank.reranker import Reranker
from wordbridge.rerank.signals import Lists, Signals
from wordbridge.rerank.views import Lexicon, Lexicons, refinements, views, with_encodings, with_tuned

FOLDS = 4
FOLD_WORDS = 2500
CONFIDENT = 0.5
# Below this many pairs the tuned maps overfit, unless induced pairs join the seeds.
SMALL_DICTIONARY = 2000


@dataclass(frozen=True)
class Reranked:
    """The tables are forward then backward; `held_out` is forward, and by rule."""

    main: Map
    r_terms: list[Tensor]
    tables: list[Ranked]
    held_out: dict[str, Ranked]


class Fit(NamedTuple):
    main: Map
    nearest: tuple[Best, Best]
    directions: tuple[Signals, Signals]


@dataclass(frozen=True)
class Plan:
    """Either `rounds` of induced pairs refine the main map, or the seeds are widened, beginning with `start`."""

    problem: Problem
    lexicons: Lexicons
    rounds: int = 0
    start: Tensor | None = None

    def fit(self, seeds: Tensor, nearest: tuple[Best, Best] | None = None) -> Fit:
        if self.start is not None:
            seeds = recipe.widened(self.lexicons, seeds, self.start)
        maps = next(islice(refinements(self.lexicons, seeds), self.rounds, None))
        source, target = views(self.lexicons, with_tuned(maps, self.problem.with_seeds(seeds)))
        nearest = nearest or top_k_both(*maps.main.embed(self.problem.x, self.problem.z), NEIGHBORS)
        backward = Signals(target, source, seeds.flip(1), nearest[::-1])
        return Fit(maps.main, nearest, (Signals(source, target, seeds, nearest), backward))

    def fit_on_own_answers(self) -> Fit:
        """With no pairs to hold out: fits once, then again on the answers that it is confident of."""
        seeds = self.problem.seeds
        signals = self.fit(seeds).directions[0]
        rows = torch.arange(min(len(self.problem.x), INDUCTION_WORDS), device=seeds.device)
        lists = signals.describe(rows, signals.candidates(rows))
        shares, places = prior_scores(lists).softmax(1).max(1)
        answers = numbered(lists.candidates[rows, places])[shares >= shares.max().clamp(max=CONFIDENT)]
        return replace(self, start=None).fit(torch.cat([seeds, beside_seeds(seeds, answers)]))

    def out_of_fold(self, nearest: tuple[Best, Best]) -> list[Lists]:
        """Each seed word's candidates under maps that have not seen it: a map flatters its own pairs.

        Hubness and rivals are taken from the full fit's `nearest`: one pair hardly moves them, and each costs a pass.
        """
        masks = self.problem.progress.track("out-of-fold candidates", folds(self.problem.seeds, FOLDS))
        by_fold = [self._fold_lists(held, nearest) for held in masks]
        return [Lists.joined(list(parts)) for parts in zip(*by_fold, strict=True)]

    def _fold_lists(self, held: Tensor, nearest: tuple[Best, Best]) -> list[Lists]:
        """For both directions. The fold's mapped vocabularies are freed before the next fold's are made."""
        seeds, lists = self.problem.seeds, []
        for signals, pairs in zip(self.fit(seeds[~held], nearest).directions, (seeds, seeds.flip(1)), strict=True):
            rows = unseen_words(pairs, held)[-FOLD_WORDS:]
            rows = rows if len(rows) else pairs[held, 0].unique()
            lists.append(signals.describe(rows, signals.candidates(rows)))
        return lists


def plan(problem: Problem, encodings: tuple[Tensor, Tensor] | None) -> Plan:
    torch.manual_seed(problem.settings.seed)
    progress, seeds = problem.progress, problem.seeds
    progress.update("choosing a recipe", 0.0)
    lexicons = Lexicon.of(problem.source_words, problem.x), Lexicon.of(problem.target_words, problem.z)
    learned = seeds[:0] if can_hold_out(seeds) else recipe.learned_pairs(problem)
    if encodings is not None:
        encoded = with_encodings(lexicons, encodings)
        if recipe.encoder_knows(encoded, torch.cat([seeds, learned])):
            lexicons = encoded
            progress.note("auto uses the encoder.")
        else:
            progress.note("auto leaves the encoder out: it does not know these languages well enough.")
    if not can_hold_out(seeds):
        progress.note("auto chose self-learning, then a refit on its most confident pairs, and a reranker.")
        return Plan(problem, lexicons, start=learned)
    if len(seeds) < SMALL_DICTIONARY:
        progress.note("auto chose to widen the small dictionary with induced pairs, and to rerank.")
        return Plan(problem, lexicons, start=learned)
    rounds = recipe.choose_rounds(lexicons, seeds)
    progress.note(f"auto chose a reranker. Rounds of induced pairs, by what did best on held-out pairs: {rounds}.")
    return Plan(problem, lexicons, rounds)


def fit(problem: Problem, encodings: tuple[Tensor, Tensor] | None, table_words: int) -> Reranked:
    chosen, seeds, progress = plan(problem, encodings), problem.seeds, problem.progress
    progress.update("fitting on all pairs", 0.0)
    main, nearest, directions = chosen.fit(seeds) if can_hold_out(seeds) else chosen.fit_on_own_answers()
    examples = chosen.out_of_fold(nearest) if can_hold_out(seeds) else None
    progress.update("finding candidates", 0.0)
    tables, rerankers = [], []
    for start, (signals, ids) in enumerate(zip(directions, directions[0].all_candidates(), strict=True)):
        ids = ids[:table_words]
        rows = torch.arange(len(ids), device=ids.device)
        progress.update("training the reranker", start / 2)
        pairs = seeds.flip(1) if start else seeds
        rerankers.append(Reranker.from_gold(examples[start], pairs) if examples else Reranker())
        step = 1024 if ids.is_cpu else 2**15
        blocks = progress.track("reranking", list(zip(rows.split(step), ids.split(step), strict=True)))
        ranked = [rerankers[-1].rank(signals.describe(*block)) for block in blocks]
        rated = [block.confidence for block in ranked if block.confidence is not None]
        tables.append(Ranked(rows, torch.cat([block.ids for block in ranked]), torch.cat(rated) if rated else None))
    return Reranked(main, [best.scores.mean(1) for best in nearest], tables, rerankers[0].held_out)
