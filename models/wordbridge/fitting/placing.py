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
from wordbridge.fitting.sides import Crowding, Learned, Sides, find_crowding, full_sides, plain_sides
from wordbridge.maps.induction import INDUCTION_WORDS, beside_seeds
from wordbridge.maps.problem import Map, Problem
from wordbridge.model.arrays import softmax
from wordbridge.model.pair_model import BLOCK_QUERIES
from wordbridge.model.signals import signals_of
from wordbridge.model.spaces import MAIN

# With no dictionary, an answer that has this share of its list is taken for a seed.
CONFIDENT = 0.5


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
    hubness = [problem.x.new_tensor(side.hubness) for side in crowding.rivals]
    source, target = full_sides(materials, learned, hubness, crowding)
    ranker, rows = untrained(source).words, np.flatnonzero(source.lexicon.is_word[:INDUCTION_WORDS])
    shares, answers = [], []
    for first in range(0, len(rows), BLOCK_QUERIES):
        shortlist = ranker.shortlist(source.queries(rows[first : first + BLOCK_QUERIES]), source, target)
        chances = softmax(ranker.scorer(signals_of(shortlist, ranker.groups), shortlist.ids.shape))
        shares.append(chances.max(1))
        answers.append(shortlist.ids[np.arange(len(chances)), chances.argmax(1)])
    share = np.concatenate(shares)
    pairs = np.column_stack([rows, np.concatenate(answers)])[share >= min(share.max(), CONFIDENT)]
    return problem.allowed(problem.seeds.new_tensor(pairs))
