"""Ridge regression from the source space to the target space (Mikolov et al., 2013)."""

import torch

from wordbridge.maps.problem import Linear, Map, MappingProblem


def fit(problem: MappingProblem) -> Map:
    x, z = (side.double() for side in problem.seed_vectors())
    penalty = problem.settings.ridge * torch.eye(x.shape[1], device=x.device)
    return Map(Linear((torch.linalg.pinv(x.T @ x + penalty, hermitian=True) @ x.T @ z).float()))
