"""The two-sided map of Artetxe et al. (2018): whiten, rotate, re-weight, de-whiten."""

from typing import NamedTuple

import torch
from torch import Tensor

from wordbridge.maps.problem import Linear, Map, MappingProblem


class Whitening(NamedTuple):
    forward: Tensor
    inverse: Tensor


def fit(problem: MappingProblem) -> Map:
    source, target = two_sided(*problem.seed_vectors())
    return Map(Linear(source), Linear(target))


def two_sided(x: Tensor, z: Tensor, shrinkage: float = 0.0) -> tuple[Tensor, Tensor]:
    """Returns a matrix for each side, from the vectors of the seeds."""
    a, b = whitening(x, shrinkage), whitening(z, shrinkage)
    p, correlations, qt = torch.linalg.svd(a.forward @ (x.T @ z).double() @ b.forward, full_matrices=False)
    source, target = (
        (white.forward @ basis * correlations.sqrt()) @ basis.T @ white.inverse @ basis
        for white, basis in ((a, p), (b, qt.T))
    )
    return source.float(), target.float()


def whitening(rows: Tensor, shrinkage: float = 0.0) -> Whitening:
    """Returns the matrix that whitens the rows, and its inverse.

    `shrinkage` is added to each variance, in units of their mean.
    """
    variances, axes = torch.linalg.eigh((rows.T @ rows).double())
    # With few rows the small variances are noise or zero, and whitening would make them very large.
    floor = 1.0 if len(rows) < 2 * rows.shape[1] else 1e-6
    spread = (variances.clamp(min=0) + max(shrinkage, floor) * variances.mean()).sqrt()
    return Whitening((axes / spread) @ axes.T, (axes * spread) @ axes.T)
