"""The max-margin training loop that the gradient-trained source-side maps share."""

from collections.abc import Callable

import torch
from torch import Tensor, nn
from torch.nn.functional import normalize

from wordbridge.compute.device import mixed_precision
from wordbridge.compute.selection import best_of_rows
from wordbridge.maps.problem import Linear, Problem, project
from wordbridge.maps.vecmap import two_sided

STEPS = 200
BATCH = 256
RATE = 1e-3
# Wrong words are the hardest of a fresh random pool, drawn from the frequent targets.
POOL = 2048
POOL_WORDS = 60_000


def closed_form_start(problem: Problem) -> tuple[Tensor, Linear]:
    """A source matrix to start from, scaled to give images of about unit length, and the fixed target side."""
    x, z = problem.seed_vectors()
    source, target = two_sided(x, z)
    return source / (x @ source).norm(dim=1).mean(), Linear(target)


def train(
    problem: Problem,
    network: nn.Module,
    target: Linear,
    extra_loss: Callable[[], Tensor] | None = None,
    rate: float = RATE,
) -> None:
    x, z = problem.seed_vectors()
    z, rivals = project(target, z), project(target, problem.z[:POOL_WORDS])
    optimizer = torch.optim.Adam(network.parameters(), rate, fused=True)
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1.0, 0.0, STEPS)
    for _ in problem.progress.track("max-margin training", range(STEPS)):
        batch, pool = problem.sample(BATCH, len(x)), problem.sample(POOL, len(rivals))
        images = normalize(network(x[batch]))
        with torch.no_grad(), mixed_precision(x.device):
            cosines = images @ rivals[pool].T
            cosines.masked_fill_(pool == problem.seeds[batch, 1:], -1)
            wrong = rivals[pool[best_of_rows(cosines, problem.settings.negatives).ids]]
        gaps = ((z[batch, None] - wrong) * images[:, None]).sum(2)
        loss = (problem.settings.margin - gaps).relu().mean()
        optimizer.zero_grad()
        (loss + extra_loss() if extra_loss else loss).backward()
        optimizer.step()
        schedule.step()
