"""The orthogonal map that best carries the seeds onto their translations (Xing et al., 2015)."""

import torch
from torch import Tensor

from wordbridge.maps.problem import Linear, Map, MappingProblem


def fit(problem: MappingProblem) -> Map:
    return Map(Linear(rotation(*problem.seed_vectors())))


def rotation(x: Tensor, z: Tensor) -> Tensor:
    """Returns the orthogonal matrix that best maps the rows of `x` onto the rows of `z`."""
    u, _, vt = torch.linalg.svd(x.T @ z, full_matrices=False)
    weight: Tensor = u @ vt
    return weight
