"""NORMA (Nakashole, 2018): neighbourhoods and a max-margin map, optimised together."""

import torch
from torch import Tensor, nn
from torch.nn.functional import normalize

from wordbridge.maps import neighborhoods, vecmap
from wordbridge.maps.induction import INDUCTION_WORDS, match, without_seed_words
from wordbridge.maps.margin_training import closed_form_weights, train
from wordbridge.maps.problem import Linear, Map, MappingProblem
from wordbridge.maps.self_learning import with_induced_seeds

# Thousands of correlated memberships would otherwise outweigh the word's own vector.
MEMBERSHIP_SCALE = 0.3
RATE = 3e-4


class NeighborhoodLayer(nn.Module):
    """The layer `[x Dᵀ; x] W_f W` of section 4.2. It starts as the closed-form map."""

    def __init__(self, centers: Tensor, weight: Tensor) -> None:
        super().__init__()
        self.centers = nn.Parameter(centers.clone())
        self.from_centers = nn.Parameter(weight.new_zeros(len(centers), weight.shape[1]))
        self.from_word = nn.Parameter(weight.clone())

    def folded(self) -> Tensor:
        """Returns the layer as one d x d matrix, which is possible because nothing in it is non-linear."""
        return self.from_word + MEMBERSHIP_SCALE * normalize(self.centers).T @ self.from_centers

    def forward(self, vectors: Tensor) -> Tensor:
        return vectors @ self.folded()


def fit(problem: MappingProblem) -> Map:
    return fit_jointly(problem, [])


def _with_induced_pairs(problem: MappingProblem) -> Tensor:
    """Returns the seeds and up to as many induced pairs, for the closed-form map that training starts from.

    That map is more stable on more pairs. The margin loss still sees the seeds alone.
    """
    found = match(*vecmap.fit(problem).embed(problem.x[:INDUCTION_WORDS], problem.z[:INDUCTION_WORDS])).mutual()
    return torch.cat([problem.seeds, without_seed_words(problem.seeds, found)[: len(problem.seeds)]])


def fit_jointly(problem: MappingProblem, later_layers: list[nn.Module]) -> Map:
    """Trains the neighbourhoods and the map together. `later_layers` follow the neighbourhood layer."""
    problem, settings = with_induced_seeds(problem), problem.settings
    centers = neighborhoods.discover(problem.x, settings.neighborhood_count, settings.orthogonality, problem.progress)
    weight, target = closed_form_weights(problem.with_seeds(_with_induced_pairs(problem)))
    layer = NeighborhoodLayer(centers, weight)
    train(
        problem,
        nn.Sequential(layer, *later_layers),
        target,
        lambda: neighborhoods.reconstruction_loss(problem.x, layer.centers, settings.orthogonality),
        RATE,
    )
    with torch.no_grad():
        folded = Linear(layer.folded())
        return Map(nn.Sequential(folded, *later_layers) if later_layers else folded, target, normalize(layer.centers))
