"""Trains a linear map on the CSLS score itself (Joulin et al., 2018)."""

import torch
from torch import Tensor
from torch.nn.functional import embedding_bag, normalize

from wordbridge.compute.csls import NEIGHBORS
from wordbridge.compute.search import top_k
from wordbridge.maps.problem import Linear, Map, MappingProblem
from wordbridge.maps.procrustes import rotation

# As in the paper: ten full steps, whose rate is halved whenever the loss rises.
STEPS, RATE = 10, 10.0
# Rarer words are seldom a seed's neighbours, and each step searches them all.
NEIGHBOR_WORDS = 60_000


def fit(problem: MappingProblem) -> Map:
    x, z = map(normalize, problem.seed_vectors())
    sources, targets = normalize(problem.x[:NEIGHBOR_WORDS]), normalize(problem.z[:NEIGHBOR_WORDS])
    weight = best_weight = rotation(x, z)
    rate, best_loss, best_gradient = RATE, torch.inf, torch.zeros_like(weight)
    for _ in problem.progress.track("RCSLS training", range(STEPS + 1)):
        gradient = loss_gradient(x, z, weight, sources, targets)
        loss = float((gradient * weight).sum())
        if loss < best_loss:
            best_weight, best_loss, best_gradient = weight, loss, gradient
        else:
            rate /= 2
        weight = best_weight - rate * best_gradient
    return Map(Linear(best_weight))


def loss_gradient(x: Tensor, z: Tensor, weight: Tensor, sources: Tensor, targets: Tensor) -> Tensor:
    """Returns the gradient of the loss, which is minus the mean CSLS of the pairs.

    With the neighbours fixed, the loss is linear in the map.
    """
    near_targets = embedding_bag(top_k(x @ weight, targets, NEIGHBORS, exact=False).ids, targets)
    near_sources = embedding_bag(top_k(z @ weight.T, sources, NEIGHBORS, exact=False).ids, sources)
    gradient: Tensor = (x.T @ (near_targets - 2 * z) + near_sources.T @ z) / len(x)
    return gradient
