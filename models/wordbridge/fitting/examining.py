"""A map flatters its own pairs, so each seed is asked of maps that have not seen it."""

from functools import partial
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from wordbridge.compute.selection import Best, best_of_rows
from wordbridge.compute.threads import side_by_side
from wordbridge.evaluation.gold import MatchedPairs
from wordbridge.evaluation.metrics import DEPTH
from wordbridge.fitting.examples import Examiner, Examples
from wordbridge.fitting.holdout import oriented, unseen_words
from wordbridge.fitting.placing import Placement
from wordbridge.fitting.questions import Answers, deal_questions
from wordbridge.fitting.rankers import HeldOut, untrained
from wordbridge.fitting.recipe import AutoRecipe, Recipe
from wordbridge.fitting.sides import full_sides, plain_sides
from wordbridge.maps.problem import Problem
from wordbridge.model.arrays import Rows
from wordbridge.model.spaces import MAIN

# With more words, a fold is mostly large products, and several at once would only take more memory.
SIDE_BY_SIDE_WORDS = 80_000
_COLUMNS = 2**14


class SeedRoles(NamedTuple):
    """Masks over the seeds. Maps learn only from the trusted, and only those that nothing has learned yet are asked."""

    trusted: Tensor
    askable: Tensor


class Exam(NamedTuple):
    """One fold's examples in one direction, and what the plain rules answer for the same seeds."""

    words: Examples
    guesses: Examples
    plain: dict[str, HeldOut]


def examine(
    problem: Problem, recipe: Recipe, placement: Placement, dictionary: MatchedPairs, roles: SeedRoles
) -> list[list[Exam]]:
    """By direction and fold.

    Hubness and rivals are those of the fit on all seeds: one pair hardly moves them, and each costs a pass.
    """
    seeds, materials, rng = problem.seeds, recipe.materials, np.random.default_rng(problem.settings.seed)
    masks, sizes = recipe.holdouts(seeds), [len(material.lexicon) for material in materials]
    answers = [Answers.of(dictionary, side, sizes) for side in (0, 1)]
    hubness = [problem.x.new_tensor(side.hubness[: len(side.lexicon)]) for side in placement.sides]
    questions, unlearning = [], []
    for side, material in enumerate(materials):
        unseen = [unseen_words(oriented(seeds, side), held & roles.askable).cpu().numpy() for held in masks]
        unseen = [rows[np.isin(rows, answers[side].pairs[:, 0])] for rows in unseen]
        questions.append(deal_questions(answers[side], unseen, material, isinstance(recipe, AutoRecipe), rng))
        unlearning.append(partial(material.without, np.concatenate([asked.hidden for asked in questions[side]])))
    in_turn = seeds.is_cuda or sum(sizes) > SIDE_BY_SIDE_WORDS
    lexicons = side_by_side(unlearning, problem.progress, "setting seeds aside", in_turn)

    # `auto` is reported on the rarer half of its seeds, so the plain rules need answer no others.
    halves = ([row for asked in own for row in asked.seeds.tolist()] or [0] for own in questions)
    reported = [np.median(rows) * isinstance(recipe, AutoRecipe) for rows in halves]

    def examine_fold(fold: int, held: Tensor) -> dict[int, Exam]:
        learned = recipe.learn(seeds[~held & roles.trusted], seeds[held]).placed(materials)
        if placement.crowding is None:
            sides = plain_sides(materials, learned, hubness)
        else:
            sides = full_sides(materials, learned, hubness, placement.crowding)
        exams = {}
        for side, asked in enumerate(one[fold] for one in questions):
            if len(asked.seeds):
                examiner = Examiner(sides[side], sides[1 - side], answers[side], seeds.device)
                rankers, (x, z) = untrained(sides[side]), learned.images[MAIN][:: -1 if side else 1]
                rarer = asked.seeds[asked.seeds >= min(reported[side], asked.seeds.max())]
                exams[side] = Exam(
                    examiner.words(asked, rankers.words),
                    examiner.guesses(asked, rankers.guesses, lexicons[side], materials[side]),
                    _plain_answers(x, z, hubness[1 - side], rarer),
                )
        return exams

    tasks = [partial(examine_fold, fold, held) for fold, held in enumerate(masks)]
    folds = side_by_side(tasks, problem.progress, "scoring on held-out pairs", in_turn)
    return [[exams[side] for exams in folds if side in exams] for side in (0, 1)]


def _plain_answers(x: Tensor, z: Tensor, hubness: Tensor, rows: Rows) -> dict[str, HeldOut]:
    """One product serves both rules, in parts, so that the vocabulary is never copied."""
    asked, found = x[torch.from_numpy(rows).to(x.device)], dict[str, Best]()
    for first in range(0, len(z), _COLUMNS):
        part = slice(first, first + _COLUMNS)
        cosines = asked @ z[part].T
        for rule, scores in (("nn", cosines), ("csls", cosines - hubness[part] / 2)):
            best = best_of_rows(scores, DEPTH)
            best = Best(best.scores, best.ids + first)
            found[rule] = found[rule].merge(best, DEPTH) if first else best
    return {rule: HeldOut(rows, best.ids.cpu().numpy()) for rule, best in found.items()}
