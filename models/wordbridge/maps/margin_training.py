"""The max-margin training loop that the gradient-trained source-side maps share."""

from collections.abc import Callable

import torch
from torch import Tensor, nn
from torch.nn.functional import embedding_bag, normalize

from wordbridge.compute.selection import best_of_rows
from wordbridge.maps.problem import Linear, MappingProblem, project
from wordbridge.maps.vecmap import two_sided

# About ten passes over 5,000 pairs, at Adam's usual rate: the closed form that it starts from is already near.
STEPS, BATCH, RATE = 200, 256, 1e-3
# Wrong words are the hardest of a fresh random pool, drawn from the frequent targets.
POOL = 2048
POOL_WORDS = 60_000


def closed_form_weights(problem: MappingProblem) -> tuple[Tensor, Linear]:
    """Returns a source matrix to start from, and the fixed map of the target side.

    The matrix is scaled to give images of about unit length.
    """
    x, z = problem.seed_vectors()
    source, target = two_sided(x, z)
    return source / (x @ source).norm(dim=1).mean(), Linear(target)


def train(
    problem: MappingProblem,
    network: nn.Module,
    target: Linear,
    extra_loss: Callable[[], Tensor] | None = None,
    rate: float = RATE,
) -> None:
    """Trains the source side's network in place, with the max-margin loss."""
    x, z = problem.seed_vectors()
    z, rivals = project(target, z), project(target, problem.z[:POOL_WORDS], coarse=True)
    optimizer = torch.optim.Adam(network.parameters(), rate, fused=True)
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1.0, 0.0, STEPS)
    for _ in problem.progress.track("max-margin training", range(STEPS)):
        batch, pool = problem.sample(BATCH, len(x)), problem.sample(POOL, len(rivals))
        images = normalize(network(x[batch]))
        with torch.no_grad():
            drawn, right = rivals.index_select(0, pool), z.index_select(0, batch)
            cosines = (images.to(drawn.dtype) @ drawn.T).masked_fill_(pool == problem.seeds[batch, 1:], -1)
            wrong_cosines, wrong = best_of_rows(cosines, problem.settings.negatives)
            # The hinge is linear in the image once it is known which wrong words are within the margin.
            shares = (wrong_cosines + problem.settings.margin > (images * right).sum(1, keepdim=True)) / wrong.shape[1]
            pull = embedding_bag(wrong, drawn.float(), per_sample_weights=shares, mode="sum")
            pull -= shares.sum(1, keepdim=True) * right
        loss = (images * pull).sum(1).mean()
        optimizer.zero_grad()
        (loss + extra_loss() if extra_loss else loss).backward()
        optimizer.step()
        schedule.step()
