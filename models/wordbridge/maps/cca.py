"""Canonical correlation analysis (Faruqui and Dyer, 2014)."""

import math

import torch

from wordbridge.maps.problem import Linear, Map, MappingProblem
from wordbridge.maps.vecmap import whitening

# The least correlated directions are mostly noise, which whitening has made as large as the rest.
KEPT_FRACTION = 0.6


def fit(problem: MappingProblem) -> Map:
    x, z = (side - side.mean(0) for side in problem.seed_vectors())
    a, b = whitening(x).forward, whitening(z).forward
    p, correlations, qt = torch.linalg.svd(a @ (x.T @ z).double() @ b, full_matrices=False)
    kept = math.ceil(KEPT_FRACTION * len(correlations))
    source, target = (a @ p[:, :kept]).float(), (b @ qt.T[:, :kept]).float()
    return Map(Linear(source, -problem.x.mean(0) @ source), Linear(target, -problem.z.mean(0) @ target))
