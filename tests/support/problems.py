"""Planted problems for the methods, without a store."""

import torch
from torch.nn.functional import normalize

from wordbridge.maps.problem import MappingProblem
from wordbridge.settings import Settings


def planted(source, target, seeds, device="cpu", **settings):
    """The problem, and the pairs that it is not told."""
    x, z = (normalize(torch.tensor(side.vectors, device=device)) for side in (source, target))
    gold = torch.stack([torch.tensor(side.rows, device=device) for side in (source, target)], 1)
    centred = (normalize(side - side.mean(0)) for side in (x, z))
    return MappingProblem(*centred, gold[:seeds], source.words, target.words, Settings(**settings)), gold[seeds:]


def accuracy(problem, result, gold):
    """The worse of the two directions, by nearest neighbour, on the coarse vectors that training selects with."""
    x, z = (side.float() for side in result.embed(problem.x, problem.z, coarse=True))
    forward = (x[gold[:, 0]] @ z.T).argmax(1) == gold[:, 1]
    backward = (z[gold[:, 1]] @ x.T).argmax(1) == gold[:, 0]
    return min(float(forward.float().mean()), float(backward.float().mean()))
