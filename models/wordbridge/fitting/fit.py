"""The one way from seeds to a `PairModel`, for `auto` and the named methods alike."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import torch
from torch import Tensor

from wordbridge.compute.threads import side_by_side
from wordbridge.evaluation.gold import MatchedPairs
from wordbridge.fitting.examining import Exam, SeedRoles, examine
from wordbridge.fitting.examples import Examples
from wordbridge.fitting.holdout import can_hold_out
from wordbridge.fitting.material import Materials
from wordbridge.fitting.networks import trust_in
from wordbridge.fitting.passes import is_large
from wordbridge.fitting.placing import place
from wordbridge.fitting.rankers import HeldOut, kept_shares, plain_rankers, trained, untrained, without_examples
from wordbridge.fitting.recipe import AutoRecipe, choose_recipe
from wordbridge.maps.problem import Map, Problem
from wordbridge.model.pair_model import Direction, PairModel
from wordbridge.model.spaces import CONTEXTS

# How many answers the table keeps of each word.
RERANKED_WIDTH, PLAIN_WIDTH = 20, 10


@dataclass(frozen=True)
class Training:
    """The model, and what else of its making is served or judged. Lists have an entry for each side."""

    model: PairModel
    map: Map
    images: tuple[Tensor, Tensor]
    r_terms: list[Tensor]
    held_out: list[dict[str, HeldOut]]  # By rule.


def fit_model(
    problem: Problem, materials: Materials, dictionary: MatchedPairs, roles: SeedRoles, hold_out: bool = True
) -> Training:
    torch.manual_seed(problem.settings.seed)
    recipe = choose_recipe(problem.with_seeds(problem.seeds[roles.trusted]), materials)
    placement, reranks = place(problem, recipe, problem.seeds[roles.trusted]), isinstance(recipe, AutoRecipe)
    width = RERANKED_WIDTH if reranks else PLAIN_WIDTH
    directions = [untrained(side) for side in placement.sides]
    if reranks and is_large(*placement.images):
        directions = [replace(one, rare=plain_rankers().words) for one in directions]
    held_out: list[dict[str, HeldOut]] = [{}, {}]
    if (hold_out or reranks) and can_hold_out(problem.seeds):
        exams, device = examine(problem, recipe, placement, dictionary, roles), problem.x.device
        lessons = [partial(_taught, directions[side], exams[side], width, device) for side in (0, 1)]
        taught = side_by_side(lessons, problem.progress, "training the reranker", problem.x.is_cuda)
        directions, held_out = [one for one, _ in taught], [answers for _, answers in taught]
    if not all(one.words.calibration for one in directions):
        directions = list(map(without_examples, directions, placement.sides))
        held_out = [{rule: one._replace(confidence=None) for rule, one in side.items()} for side in held_out]
    forward, backward = (
        replace(one, kept=kept_shares([(b, a) if side else (a, b) for a, b in dictionary.written]))
        for side, one in enumerate(directions)
    )
    model = PairModel(placement.sides, (forward, backward), width)
    return Training(model, placement.map, placement.images, placement.r_terms, held_out)


def _taught(
    direction: Direction, exams: list[Exam], width: int, device: torch.device
) -> tuple[Direction, dict[str, HeldOut]]:
    if not exams:
        return direction, {}
    examples = Examples.joined([exam.words for exam in exams])
    # For terms from documents, the fixed rule knows less: held-out seeds gain a point from the whole correction.
    trust = 1.0 if CONTEXTS in direction.words.blend.weights else trust_in(examples)
    words, held_out = trained(direction.words, examples, width, device, trust)
    rare = direction.rare and trained(direction.rare, examples.only(direction.rare.groups), width, device)[0]
    guesses, _ = trained(direction.guesses, Examples.joined([exam.guesses for exam in exams]), width, device)
    answers = {"default": held_out}
    for rule in exams[0].plain:
        rows, ids, _ = zip(*(exam.plain[rule] for exam in exams), strict=True)
        answers[rule] = HeldOut(np.concatenate(rows), np.concatenate(ids))
    return replace(direction, words=words, guesses=guesses, rare=rare), answers
