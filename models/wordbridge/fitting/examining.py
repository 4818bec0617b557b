"""A map flatters its own pairs, so each seed is asked of maps that have not seen it."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from wordbridge.compute.search import rescored_top_k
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


class SeedRoles(NamedTuple):
    """Masks over the seeds. Maps learn only from the trusted, and only those that nothing has learned yet are asked."""

    trusted: Tensor
    askable: Tensor


@dataclass(frozen=True)
class Exams:
    """One direction's examples, by fold, and what the plain rules answer for the same seeds."""

    words: list[Examples] = field(default_factory=list)
    guesses: list[Examples] = field(default_factory=list)
    plain: list[dict[str, HeldOut]] = field(default_factory=list)


def examine(
    problem: Problem, recipe: Recipe, placement: Placement, dictionary: MatchedPairs, roles: SeedRoles
) -> list[Exams]:
    """Hubness and rivals are those of the fit on all seeds: one pair hardly moves them, and each costs a pass."""
    seeds, materials, rng = problem.seeds, recipe.materials, np.random.default_rng(problem.settings.seed)
    masks, sizes = recipe.holdouts(seeds), [len(material.lexicon) for material in materials]
    answers = [Answers.of(dictionary, side, sizes) for side in (0, 1)]
    hubness = [problem.x.new_tensor(side.hubness[: len(side.lexicon)]) for side in placement.sides]
    questions, lexicons, exams = [], [], [Exams(), Exams()]
    for side, material in enumerate(materials):
        unseen = [unseen_words(oriented(seeds, side), held & roles.askable).cpu().numpy() for held in masks]
        unseen = [rows[np.isin(rows, answers[side].pairs[:, 0])] for rows in unseen]
        questions.append(deal_questions(answers[side], unseen, material, isinstance(recipe, AutoRecipe), rng))
        lexicons.append(material.without(np.concatenate([asked.hidden for asked in questions[side]])))

    # `auto` is reported on the rarer half of its seeds, so the plain rules need answer no others.
    halves = ([row for asked in own for row in asked.seeds.tolist()] or [0] for own in questions)
    reported = [np.median(rows) * isinstance(recipe, AutoRecipe) for rows in halves]

    def examine_fold(fold: int, held: Tensor) -> None:
        """A function, so that a fold's large arrays are freed before the next one's are made."""
        learned = recipe.learn(seeds[~held & roles.trusted], seeds[held]).placed(materials)
        if placement.crowding is None:
            sides = plain_sides(materials, learned, hubness)
        else:
            sides = full_sides(materials, learned, hubness, placement.crowding)
        for side, asked in enumerate(one[fold] for one in questions):
            if len(asked.seeds):
                examiner, rankers = (
                    Examiner(sides[side], sides[1 - side], answers[side], seeds.device),
                    untrained(sides[side]),
                )
                exams[side].words.append(examiner.words(asked, rankers.words))
                exams[side].guesses.append(examiner.guesses(asked, rankers.guesses, lexicons[side], materials[side]))
                x, z = learned.images[MAIN][:: -1 if side else 1]
                exams[side].plain.append(
                    _plain_answers(
                        x, z, hubness[1 - side], asked.seeds[asked.seeds >= min(reported[side], asked.seeds.max())]
                    )
                )

    for fold, held in enumerate(problem.progress.track("scoring on held-out pairs", masks)):
        examine_fold(fold, held)
    return exams


def _plain_answers(x: Tensor, z: Tensor, hubness: Tensor, rows: Rows) -> dict[str, HeldOut]:
    asked = x[torch.from_numpy(rows).to(x.device)]
    # 2 cos - r(z), as one inner product.
    padded = torch.nn.functional.pad(asked, (0, 1), value=1.0)
    keys = torch.column_stack([z, (hubness.mean() - hubness) / 2])
    found = {"nn": rescored_top_k(asked, z, DEPTH), "csls": rescored_top_k(padded, keys, DEPTH)}
    return {rule: HeldOut(rows, best.ids.cpu().numpy()) for rule, best in found.items()}
