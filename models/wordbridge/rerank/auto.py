"""The default method: several maps propose candidates, and a reranker trained out of fold orders them."""

from dataclasses import dataclass
from itertools import islice

import torch
from torch import Tensor

from wordbridge.compute.csls import NEIGHBORS
from wordbridge.compute.search import top_k_both
from wordbridge.maps.problem import Map, Problem
from wordbridge.rerank import confidence, recipe
from wordbridge.rerank.confidence import Calibrator
from wordbridge.rerank.holdout import Ranked, can_hold_out, folds, is_right, unseen_words
from wordbridge.rerank.ranker import Ranker
from wordbridge.rerank.signals import Lists, Signals
from wordbridge.rerank.views import Lexicon, Lexicons, refinements, views, with_encodings, with_tuned

FOLDS = 4
CHECK_FOLDS = 3
FOLD_WORDS = 2500
TABLE_WIDTH = 20


@dataclass(frozen=True)
class Reranked:
    """The tables are forward then backward; `held_out` is forward, and by rule."""

    main: Map
    tables: list[Ranked]
    held_out: dict[str, Ranked]


@dataclass(frozen=True)
class Plan:
    problem: Problem
    lexicons: Lexicons
    rounds: int
    has_gold: bool

    def fit(self, seeds: Tensor) -> tuple[Map, tuple[Signals, Signals]]:
        maps = next(islice(refinements(self.lexicons, seeds), self.rounds, None))
        source, target = views(self.lexicons, with_tuned(maps, self.problem.with_seeds(seeds)))
        forward, backward = top_k_both(source.main, target.main, NEIGHBORS, exact=False)
        return maps.main, (
            Signals(source, target, seeds, (forward, backward)),
            Signals(target, source, seeds.flip(1), (backward, forward)),
        )

    def out_of_fold(self) -> list[Lists]:
        """Each seed word's candidates under maps that have not seen it; a map flatters its own pairs."""
        seeds = self.problem.seeds
        parts: list[list[Lists]] = [[], []]
        for held in self.problem.progress.track("out-of-fold candidates", folds(seeds, FOLDS)):
            if held.any() and not held.all():
                for part, signals, pairs in zip(parts, self.fit(seeds[~held])[1], (seeds, seeds.flip(1)), strict=True):
                    rows = unseen_words(pairs, held)[-FOLD_WORDS:]
                    rows = rows if len(rows) else pairs[held, 0].unique()
                    part.append(signals.describe(rows, signals.candidates(rows)))
        return [_joined(part) for part in parts]


def plan(problem: Problem, encodings: tuple[Tensor, Tensor] | None) -> Plan:
    torch.manual_seed(problem.settings.seed)
    progress, has_gold = problem.progress, can_hold_out(problem.seeds)
    progress.update("choosing a recipe", 0.0)
    lexicons = Lexicon.of(problem.source_words, problem.x), Lexicon.of(problem.target_words, problem.z)
    pairs = problem.seeds if has_gold else recipe.learned_pairs(problem)
    if encodings is not None:
        encoded = with_encodings(lexicons, encodings)
        if recipe.encoder_knows(encoded, pairs):
            lexicons = encoded
            progress.note("auto uses the encoder.")
        else:
            progress.note("auto leaves the encoder out: it does not know these languages well enough.")
    if not has_gold:
        problem = problem.with_seeds(recipe.stand_in_seeds(lexicons, problem.seeds, pairs))
        progress.note(f"auto chose self-learning, and a reranker trained on {len(problem.seeds):,} induced pairs.")
        return Plan(problem, lexicons, 0, has_gold)
    rounds = recipe.choose_rounds(lexicons, problem.seeds)
    progress.note(f"auto chose the two-sided map with {rounds} round(s) of induced pairs, and a reranker.")
    return Plan(problem, lexicons, rounds, has_gold)


def fit(problem: Problem, encodings: tuple[Tensor, Tensor] | None, table_words: int) -> Reranked:
    chosen = plan(problem, encodings)
    seeds, progress = chosen.problem.seeds, problem.progress
    examples = chosen.out_of_fold()
    progress.update("fitting on all pairs", 0.0)
    main, directions = chosen.fit(seeds)
    tables, held_out = [], []
    for signals, lists, pairs, words in zip(
        directions, examples, (seeds, seeds.flip(1)), (problem.x, problem.z), strict=True
    ):
        progress.update("training the reranker", len(tables) / 2)
        reranker = _Reranker(lists, pairs, chosen.has_gold)
        held_out.append(reranker.held_out)
        rows = torch.arange(min(len(words), table_words), device=words.device)
        progress.update("finding candidates", len(tables) / 2)
        ids = signals.candidates(rows)
        step = 1024 if words.is_cpu else 2**15
        blocks = progress.track("reranking", list(zip(rows.split(step), ids.split(step), strict=True)))
        ranked = [reranker.rank(signals.describe(*block), TABLE_WIDTH) for block in blocks]
        rated = [block.confidence for block in ranked if block.confidence is not None]
        tables.append(Ranked(rows, torch.cat([block.ids for block in ranked]), torch.cat(rated) if rated else None))
    return Reranked(main, tables, held_out[0])


def stacked(lists: Lists) -> Tensor:
    return torch.cat(list(lists.signals.values()), 2)


def cross_validated(signals: Tensor, right: Tensor, rows: Tensor) -> Tensor:
    """Each word's scores from a reranker that was not trained on it."""
    scores = torch.empty_like(signals[..., 0])
    for fold in range(CHECK_FOLDS):
        held = torch.arange(len(rows), device=rows.device) % CHECK_FOLDS == fold
        scores[held] = Ranker(signals[~held], right[~held], rows[~held])(signals[held])
    return scores


class _Reranker:
    def __init__(self, lists: Lists, seeds: Tensor, has_gold: bool) -> None:
        signals, right = stacked(lists), is_right(lists.rows, lists.candidates, seeds)
        self._ranker = Ranker(signals, right, lists.rows)
        self._calibrator = None
        self.held_out: dict[str, Ranked] = {}
        if has_gold and len(lists.rows) >= confidence.MIN_WORDS:
            scores = cross_validated(signals, right, lists.rows)
            # Rarer seeds are the ones most like the words that users ask for.
            rare = lists.rows >= lists.rows.median()
            ordered, order, cues = _ordered(lists, scores, TABLE_WIDTH)
            self._calibrator = Calibrator(ordered[rare], cues[rare], right.gather(1, order)[rare])
            main = lists.signals["main map"]
            for rule, by in (("default", scores), ("nn", main[..., 0]), ("csls", main[..., 1])):
                ids = lists.candidates.gather(1, by.argsort(dim=1, descending=True, stable=True))
                rated = self._calibrator(ordered, cues)[rare] if rule == "default" else None
                self.held_out[rule] = Ranked(lists.rows[rare], ids[rare], rated)

    def rank(self, lists: Lists, width: int) -> Ranked:
        scores, order, cues = _ordered(lists, self._ranker(stacked(lists)), width)
        rated = self._calibrator(scores, cues) if self._calibrator else None
        return Ranked(lists.rows, lists.candidates.gather(1, order), rated)


def _ordered(lists: Lists, scores: Tensor, width: int) -> tuple[Tensor, Tensor, Tensor]:
    """The best scores, their places, and the signals that show whether any candidate is right at all."""
    best, order = scores.topk(min(width, scores.shape[1]))
    cues = torch.cat(
        [lists.signals[name] for name in ("main map", "frequency", "spelling", "encoder") if name in lists.signals], 2
    )
    return best, order, cues.gather(1, order[..., None].expand(-1, -1, cues.shape[2]))


def _joined(parts: list[Lists]) -> Lists:
    return Lists(
        torch.cat([part.rows for part in parts]),
        torch.cat([part.candidates for part in parts]),
        {name: torch.cat([part.signals[name] for part in parts]) for name in parts[0].signals},
    )
