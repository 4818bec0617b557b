"""Chooses on held-out pairs how `auto` should go about it."""

import math
from itertools import islice

import torch
from torch import Tensor

from wordbridge.compute.csls import r_term
from wordbridge.compute.search import listed_dots, top_k
from wordbridge.maps import self_learning
from wordbridge.maps.induction import INDUCTION_WORDS, beside_seeds, match
from wordbridge.maps.problem import Problem
from wordbridge.rerank.holdout import is_right, rare_holdout, unseen_words
from wordbridge.rerank.views import Lexicons, mutual_pairs, refinements, views

MAX_ROUNDS = 4
SHORTLIST = 10
WIDENING_ROUNDS, WIDENING_SHARE = 2, 0.6
# The encoder knows a language if it puts this share of translations above a rival from the same list.
ENCODER_SHARE = 0.7


def choose_rounds(lexicons: Lexicons, seeds: Tensor) -> int:
    """Adds rounds of induced pairs for as long as they help."""
    held = rare_holdout(seeds)
    rows, best = unseen_words(seeds, held), -1.0
    for rounds, maps in enumerate(islice(refinements(lexicons, seeds[~held]), MAX_ROUNDS + 1)):
        x, z = maps.main.embed(lexicons[0].vectors, lexicons[1].vectors, coarse=True)
        cosines, ids = top_k(x[rows], z, SHORTLIST, exact=False)
        listed, places = ids.unique(return_inverse=True)
        csls = 2 * cosines - r_term(z[listed], x[:INDUCTION_WORDS], exact=False)[places]
        right = is_right(rows, ids.gather(1, csls.argsort(dim=1, descending=True, stable=True)), seeds)
        score = float((right / torch.arange(1, right.shape[1] + 1, device=right.device)).amax(1).mean())
        if score <= best:
            return rounds - 1
        best = score
    return MAX_ROUNDS


def encoder_knows(lexicons: Lexicons, pairs: Tensor) -> bool:
    """Judged on pairs that are spelled differently, since any encoder matches equal strings."""
    source, target = lexicons
    assert source.encodings is not None and target.encodings is not None
    pairs = pairs[source.spelling.likeness(pairs[:, 0], target.spelling, pairs[:, 1:])[0][:, 0] < 0.6]
    rivals = torch.stack([pairs[:, 1], pairs[torch.randperm(len(pairs), device=pairs.device), 1]], 1)
    cosines = listed_dots(source.encodings[pairs[:, 0]], target.encodings, rivals)
    return len(pairs) > 0 and float((cosines[:, 0] > cosines[:, 1]).float().mean()) >= ENCODER_SHARE


def learned_pairs(problem: Problem) -> Tensor:
    x, z = self_learning.fit(problem).embed(problem.x[:INDUCTION_WORDS], problem.z[:INDUCTION_WORDS])
    return match(x, z).mutual()


def widened(lexicons: Lexicons, seeds: Tensor, induced: Tensor) -> Tensor:
    """A small dictionary with the surest pairs added that the maps, spelling and frequency agree on."""
    for _ in range(WIDENING_ROUNDS):
        maps = next(refinements(lexicons, torch.cat([seeds, induced])))
        induced = beside_seeds(seeds, mutual_pairs(*views(lexicons, maps, INDUCTION_WORDS)))
        induced = induced[: math.ceil(WIDENING_SHARE * len(induced))]
    return torch.cat([seeds, induced])
