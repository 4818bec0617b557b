"""A second opinion: a further linear map of a space, trained to put each seed's translation first."""

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy, normalize

from wordbridge.compute.device import mixed_precision
from wordbridge.compute.search import top_k
from wordbridge.maps.problem import Problem
from wordbridge.model.spaces import ENCODER, FAMILY, MAIN

# On held-out pairs, four times as many smaller steps do no better.
STEPS, RATE = 20, 4e-3
BATCH = 512
# A word's translation is told from the other words of its batch, and from their nearest wrong words.
WRONG_WORDS, WRONG_AMONG = 8, 30_000
# The inverse temperature; 7 and 20 both lose about a point.
SHARPNESS = 12.0

Matrices = tuple[Tensor, Tensor]


def contrast(problem: Problem) -> Matrices:
    """One softmax from each side (after Li et al., 2022), starting from the identity."""
    sides, columns, device = (problem.x, problem.z), problem.seeds.T.contiguous(), problem.x.device
    source, target = matrices = [_identity(problem).requires_grad_() for _ in sides]
    optimizer = torch.optim.Adam(matrices, RATE, fused=True)
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1.0, 0.0, STEPS)
    drawn = problem.sample(STEPS * BATCH, len(problem.seeds))
    columns = columns[:, drawn]
    wrong = [
        top_k(sides[1 - side][columns[1 - side]], sides[side][:WRONG_AMONG], WRONG_WORDS, exact=False).ids
        for side in (0, 1)
    ]
    for _ in range(STEPS):
        batch = problem.sample(BATCH, len(drawn))
        rows = [
            torch.cat([right[batch], near[batch, torch.randint_like(batch, near.shape[1])]])
            for right, near in zip(columns, wrong, strict=True)
        ]
        with mixed_precision(device):
            images = [normalize(sides[side][rows[side]] @ matrices[side]) for side in (0, 1)]
            scores = [SHARPNESS * images[1 - side][: len(batch)] @ images[side].T for side in (0, 1)]
        losses = []
        for listed, ids in zip(scores, rows, strict=True):
            is_twin = (ids[: len(batch), None] == ids).fill_diagonal_(False)
            places = torch.arange(len(batch), device=device)
            losses.append(cross_entropy(listed.float().masked_fill(is_twin, -torch.inf), places))
        optimizer.zero_grad()
        torch.stack(losses).sum().backward()
        optimizer.step()
        schedule.step()
    return source.detach(), target.detach()


def _identity(problem: Problem) -> Tensor:
    return torch.eye(problem.x.shape[1], device=problem.x.device)


# The spaces that are tuned.
TUNED = (MAIN, FAMILY, ENCODER)
