"""The fit on every seed: its maps, and where they carry the whole vocabularies."""

from dataclasses import dataclass, replace

import numpy as np
import torch
from torch import Tensor

from wordbridge.fitting import passes
from wordbridge.fitting.holdout import can_hold_out
from wordbridge.fitting.material import Materials
from wordbridge.fitting.rankers import untrained
from wordbridge.fitting.recipe import AutoRecipe, Recipe
from wordbridge.fitting.searching import search, word_rows
from wordbridge.fitting.sides import Crowding, Learned, Sides, find_crowding, full_sides, plain_sides
from wordbridge.maps.induction import INDUCTION_WORDS, beside_seeds
from wordbridge.maps.problem import Map, Problem
from wordbridge.model.arrays import Floats, Rows, softmax
from wordbridge.model.pair_model import BLOCK_QUERIES
from wordbridge.model.side import Side
from wordbridge.model.signals import signals_of
from wordbridge.model.spaces import MAIN

# With no dictionary, two words that are each other's first answer, with this share of the list, are taken for a seed.
CONFIDENT = 0.3


@dataclass(frozen=True)
class Placement:
    map: Map
    images: tuple[Tensor, Tensor]
    r_terms: list[Tensor]
    crowding: Crowding | None
    sides: Sides


def place(problem: Problem, recipe: Recipe, seeds: Tensor) -> Placement:
    problem.progress.update("fitting", 0.0)
    nothing = seeds[:0]
    learned = recipe.learn(seeds, nothing)
    if isinstance(recipe, AutoRecipe) and not can_hold_out(seeds):
        confident = beside_seeds(seeds, _confident_answers(problem, recipe.materials, learned))
        learned = replace(recipe, learned=nothing, rounds=0).learn(torch.cat([seeds, confident]), nothing)
    problem.progress.update("fitting", 1.0)
    materials, main = recipe.materials, learned.maps[MAIN]
    x, z = (material.normalized.images(main[side]) for side, material in enumerate(materials))
    learned = replace(learned, images={MAIN: (x, z)}).placed(materials)
    if learned.pairs is None:
        r_terms = list(passes.r_terms(x, z, problem.progress))
        return Placement(main, (x, z), r_terms, None, plain_sides(materials, learned, r_terms))
    crowding = find_crowding(materials, learned, problem.progress)
    r_terms = hubness = [x.new_tensor(side.hubness) for side in crowding.rivals]
    if passes.is_large(x, z):
        r_terms = list(passes.r_terms(x, z, problem.progress))
        hubness = [torch.cat([near, whole[len(near) :]]) for near, whole in zip(hubness, r_terms, strict=True)]
    problem.progress.update("tuning", 0.0)
    return Placement(main, (x, z), r_terms, crowding, full_sides(materials, learned, hubness, crowding))


def _confident_answers(problem: Problem, materials: Materials, learned: Learned) -> Tensor:
    """With no pairs to hold out, a first model's sure answers are the seeds of the second."""
    learned = learned.placed(materials)
    crowding = find_crowding(materials, learned, problem.progress)
    problem.progress.update("choosing the surest answers", 0.0)
    hubness = [problem.x.new_tensor(side.hubness) for side in crowding.rivals]
    sides = full_sides(materials, learned, hubness, crowding)
    (forward, shares), (backward, _) = (
        _first_answers(sides[side], sides[1 - side], problem.x.device) for side in (0, 1)
    )
    is_mutual = np.isin(forward @ (2**32, 1), backward @ (1, 2**32))
    is_sure = is_mutual & (shares >= min(shares[is_mutual].max(initial=0), CONFIDENT))
    return problem.allowed(problem.seeds.new_tensor(forward[is_sure] if is_sure.any() else forward))


def _first_answers(source: Side, target: Side, device: torch.device) -> tuple[Rows, Floats]:
    """The frequent words beside their first answers by the fixed rule, and those answers' shares of their lists."""
    ranker, rows = untrained(source).words, word_rows(source, min(INDUCTION_WORDS, len(source.lexicon)))
    groups = list({name.partition(":")[0] for name in ranker.scorer.weights})
    found, shares, answers = search(ranker.blend, source.queries(rows), target, device), [], []
    for first in range(0, len(rows), BLOCK_QUERIES):
        part = slice(first, first + BLOCK_QUERIES)
        shortlist = ranker.shortlist(source.queries(rows[part]), source, target, found[part])
        chances = softmax(ranker.scorer(signals_of(shortlist, groups), shortlist.ids.shape))
        shares.append(chances.max(1))
        answers.append(shortlist.ids[np.arange(len(chances)), chances.argmax(1)])
    return np.column_stack([rows, np.concatenate(answers)]), np.concatenate(shares)
