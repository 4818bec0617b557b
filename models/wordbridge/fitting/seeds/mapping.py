"""How a set of seeds becomes maps: by a named method, or by closed forms and rounds of induced pairs."""

from dataclasses import dataclass, replace
from typing import Protocol

import torch
from torch import Tensor

from wordbridge.compute.search import top_k
from wordbridge.fitting.data import Maps, TrainingData
from wordbridge.fitting.seeds.folds import can_hold_out, folds, is_right, rare_holdout, unseen_words
from wordbridge.fitting.seeds.induction import Inducer, blended, closed_forms
from wordbridge.fitting.seeds.weighted import Seeds
from wordbridge.maps import problem as methods
from wordbridge.maps import self_learning
from wordbridge.maps.induction import INDUCTION_WORDS, match, without_seed_words
from wordbridge.maps.problem import MappingProblem
from wordbridge.model.spaces import MAIN

# Each fold's maps then see three quarters of the seeds, which is near enough to the final maps. Two thirds would be too
# few.
FOLDS = 4
# Where the sources find most of the seeds, two thirds of the dictionary are enough.
FOLDS_BESIDE_OWN_SEEDS = 3
MAX_ROUNDS = 4
# Below this many pairs the tuned maps overfit, unless induced pairs join the seeds.
SMALL_DICTIONARY = 2000
WIDENING_ROUNDS = 3
_RANKED = 10


class Mapper(Protocol):
    """Fits the maps of every space, for the final model and for each fold."""

    @property
    def confident(self) -> Tensor | None:
        """Pairs outside the dictionary that are sure enough to count as right answers, or None."""

    def holdouts(self, seeds: Tensor) -> list[Tensor]:
        """Returns a mask over the seeds for each fold, which marks the pairs that the fold leaves out."""

    def fit(self, given: Tensor, held: Tensor) -> tuple[Maps, Seeds]:
        """Returns maps that have seen nothing of the `held` pairs, and the seeds for the sources to learn from."""


@dataclass(frozen=True)
class NamedMethod:
    """The method that the settings name, as its paper has it."""

    data: TrainingData
    confident = None

    def holdouts(self, seeds: Tensor) -> list[Tensor]:
        return [rare_holdout(seeds)]

    def fit(self, given: Tensor, held: Tensor) -> tuple[Maps, Seeds]:
        return {MAIN: methods.fit(self.data.problem.with_seeds(given))}, Seeds.of(given)


@dataclass(frozen=True)
class SeedsAlone:
    """Closed-form maps, for a pair whose sources find seeds enough."""

    data: TrainingData
    confident = None

    def holdouts(self, seeds: Tensor) -> list[Tensor]:
        return folds(seeds, FOLDS_BESIDE_OWN_SEEDS)

    def fit(self, given: Tensor, held: Tensor) -> tuple[Maps, Seeds]:
        seeds = self.data.seeds_with(given)
        return closed_forms(self.data, seeds), seeds


@dataclass(frozen=True)
class Induction:
    """Closed-form maps, refined by rounds of induced pairs. With `widens`, the sources learn from those too."""

    data: TrainingData
    inducer: Inducer
    first_pairs: Tensor
    rounds: int
    widens: bool
    confident = None

    def holdouts(self, seeds: Tensor) -> list[Tensor]:
        # No network is trained on borrowed pairs, and half of them are enough to set the confidences.
        return folds(seeds, FOLDS)[: FOLDS // 2 if self.data.is_borrowed else FOLDS]

    def fit(self, given: Tensor, held: Tensor) -> tuple[Maps, Seeds]:
        seeds = self.data.seeds_with(given)
        induced = without_seed_words(seeds.pairs, self.first_pairs)
        maps = closed_forms(self.data, seeds + Seeds.of(induced))
        inducer = self.inducer
        for number in range(self.rounds):
            vectors = blended(self.data, maps)
            if number == 0:
                inducer = inducer.searched_again_for(held, vectors)
            induced = inducer.induce(seeds.pairs, vectors)
            maps = closed_forms(self.data, _with_induced(seeds, induced))
        return maps, seeds + Seeds.of(induced) if self.widens else seeds


def choose_induction(data: TrainingData) -> Induction:
    """Returns the rounds of induction that suit the size of the dictionary."""
    data, given = with_first_pairs(data), data.trusted
    assert data.first_pairs is not None
    first = data.problem.without_rejected(data.first_pairs)
    inducer = Inducer.searched(data, closed_forms(data, data.seeds_with(given) + Seeds.of(first)))
    if len(given) >= SMALL_DICTIONARY and can_hold_out(given):
        rounds = _choose_rounds(inducer, given)
        data.progress.note(
            f"auto chose a reranker. Rounds of induced pairs, by what did best on held-out pairs: {rounds}."
        )
        return Induction(data, inducer, first, rounds, widens=False)
    induction = Induction(data, inducer, first, WIDENING_ROUNDS, widens=True)
    # The first maps of a small dictionary are poor, so the shortlists are searched again under better maps.
    return replace(induction, inducer=Inducer.searched(data, induction.fit(given, given[:0])[0]))


def with_first_pairs(data: TrainingData) -> TrainingData:
    """Returns the data with pairs to start from. Self-learning finds them if the seeds are too few."""
    if data.first_pairs is not None:
        return data
    seeds = data.seeds_with(data.trusted).pairs
    if can_hold_out(seeds):
        return replace(data, first_pairs=seeds[:0])
    data.progress.note("auto chose self-learning to find the first pairs.")
    # Self-learning's map has seen every seed. Its pairs for the seeds' words would give a fold the held-out answers.
    found = without_seed_words(data.problem.seeds, self_learned_pairs(data.problem.with_seeds(seeds)))
    return replace(data, first_pairs=found)


def self_learned_pairs(problem: MappingProblem) -> Tensor:
    """Returns the frequent words that are each other's best under self-learning's map, the surest first."""
    x, z = self_learning.fit(problem).embed(problem.x[:INDUCTION_WORDS], problem.z[:INDUCTION_WORDS])
    return match(x, z).mutual()


def _with_induced(seeds: Seeds, induced: Tensor) -> Seeds:
    """Returns the seeds and the induced pairs together. A seed counts double."""
    return seeds + seeds + Seeds.of(induced)


def _choose_rounds(inducer: Inducer, given: Tensor) -> int:
    """Returns for how many rounds induced pairs raise the main map's mean reciprocal rank on held-out pairs."""
    data, held = inducer.data, rare_holdout(given)
    rows, kept, best = unseen_words(given, held), data.seeds_with(given[~held]), -1.0
    maps = closed_forms(data, kept)
    x, z = data.spaces[MAIN].vectors
    for rounds in range(MAX_ROUNDS + 1):
        asked, frequent = maps[MAIN].embed(x[rows], z[: 2 * INDUCTION_WORDS], coarse=True)
        right = is_right(rows, top_k(asked, frequent, _RANKED, exact=False).ids, given)
        score = float((right / torch.arange(1, right.shape[1] + 1, device=right.device)).amax(1).mean())
        if score <= best:
            return rounds - 1
        vectors = blended(data, maps)
        if rounds == 0:
            inducer = inducer.searched_again_for(given[held], vectors)
        best, maps = score, closed_forms(data, _with_induced(kept, inducer.induce(kept.pairs, vectors)))
    return MAX_ROUNDS
