"""Learns a rotation whose output a discriminator cannot tell from target words, then refines it (Conneau et al., 2018).

It is trained on the frequent words' leading principal axes, where a small discriminator is
enough and a run takes a minute or two. It uses no dictionary, even if there is one.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, normalize

from wordbridge.maps.first_pairs import CORE_WORDS
from wordbridge.maps.induction import criterion, match
from wordbridge.maps.problem import Linear, Map, MappingProblem
from wordbridge.maps.self_learning import refine_on_more_words, refine_until_stable

# A fraction of the paper's sizes, which is what makes a run take minutes on a processor.
AXES, WORDS, HIDDEN, BATCH, CRITIC_STEPS = 100, 20_000, 256, 64, 2
# The training does not converge, so the best of several checks is kept. More axes need more steps.
CHECKS, STEPS_PER_CHECK_AND_AXIS = 10, 20
# The map takes plain gradient steps: with Adam it stays in its first local optimum.
CRITIC_RATE, MAP_RATE = 1e-3, 0.1
SMOOTHING = 0.1  # The labels are smoothed, so that a sure critic still gives a gradient.
# The Wasserstein critic has a gradient penalty (Gulrajani et al., 2017), since runs with clipped weights fail.
SLOPE_PENALTY, DRIFT_PENALTY = 0.2, 2e-4
ORTHOGONALITY_PULL = 0.05  # Strong enough to keep the map a rotation after each step.
SAME_ANSWERS = 0.9  # Two runs that agree on this share of words have found the same map.


class _Run(NamedTuple):
    score: float
    weight: Tensor
    answers: Tensor


def fit(problem: MappingProblem) -> Map:
    count = min(AXES, problem.x.shape[1], problem.z.shape[1])
    small_x, small_z = (_on_principal_axes(side[:WORDS], count) for side in (problem.x, problem.z))
    x, z = problem.x[:CORE_WORDS], normalize(problem.z[:CORE_WORDS])
    runs: list[_Run] = []
    for _ in range(problem.settings.restarts):
        first_map = _train_against_critic(problem, small_x, small_z)
        refined = refine_until_stable(
            problem, match(normalize(small_x[:CORE_WORDS] @ first_map), small_z[:CORE_WORDS]).both()
        )
        mapped = normalize(x @ refined)
        answers = match(mapped, z).forward[:, 1]
        # Failed runs all fail differently, so two that agree have both succeeded.
        is_confirmed = any((answers == run.answers).float().mean() >= SAME_ANSWERS for run in runs)
        runs.append(_Run(criterion(mapped, z), refined, answers))
        if is_confirmed:
            break
    problem.progress.note(f"Adversarial runs scored {', '.join(f'{run.score:.3f}' for run in runs)}; kept the best.")
    weight, _ = refine_on_more_words(problem, max(runs, key=lambda run: run.score).weight)
    return Map(Linear(weight))


def _on_principal_axes(vectors: Tensor, count: int) -> Tensor:
    return normalize(vectors @ torch.linalg.eigh(vectors.T @ vectors)[1].flip(1)[:, :count])


def _random_rotation(size: int, device: torch.device) -> Tensor:
    return torch.linalg.qr(torch.randn(size, size, device=device))[0].contiguous()


def _train_against_critic(problem: MappingProblem, x: Tensor, z: Tensor) -> Tensor:
    """Trains a map from a random rotation. Returns the map of the check with the best unsupervised criterion."""
    size, wasserstein = x.shape[1], problem.settings.wasserstein
    hidden = [nn.Linear(size, HIDDEN), nn.LeakyReLU(0.2), nn.Linear(HIDDEN, HIDDEN), nn.LeakyReLU(0.2)]
    critic = nn.Sequential(*hidden, nn.Linear(HIDDEN, 1)).to(x.device)
    optimizer = torch.optim.Adam(critic.parameters(), CRITIC_RATE, (0.5, 0.99), fused=True)
    weight = _random_rotation(size, x.device)
    is_mapped = torch.tensor([1 - SMOOTHING, SMOOTHING], device=x.device).repeat_interleave(BATCH)

    def draw(side: Tensor) -> Tensor:
        return side[torch.randint(len(side), (BATCH,), device=x.device)] * size**0.5

    def loss(vectors: Tensor, labels: Tensor) -> Tensor:
        scores = critic(vectors)[:, 0]
        if wasserstein:
            return (scores * (0.5 - labels) + DRIFT_PENALTY * scores.square()).mean()
        return binary_cross_entropy_with_logits(scores, labels)

    checks, interval = [], STEPS_PER_CHECK_AND_AXIS * size
    for step in problem.progress.track("adversarial training", range(1, CHECKS * interval + 1)):
        for _ in range(CRITIC_STEPS):
            optimizer.zero_grad()
            batch = nn.functional.dropout(torch.cat([draw(x) @ weight, draw(z)]), 0.1)
            penalty = SLOPE_PENALTY * _excess_slope(critic, batch) if wasserstein else 0
            (loss(batch, is_mapped) + penalty).backward()
            optimizer.step()
        moving = weight.clone().requires_grad_()
        weight = weight - MAP_RATE * torch.autograd.grad(loss(draw(x) @ moving, is_mapped[BATCH:]), moving)[0]
        weight = weight + ORTHOGONALITY_PULL * (weight - weight @ weight.T @ weight)
        if step % interval == 0:
            checks.append((criterion(normalize(x @ weight), z, CORE_WORDS), weight))
    return max(checks, key=lambda check: check[0])[1]


def _excess_slope(critic: nn.Module, batch: Tensor) -> Tensor:
    """Returns how far the critic's gradient exceeds 1, at random points between mapped and real words.

    Only half of the batch is used.
    """
    mapped, real = batch[::2].chunk(2)
    between = mapped.lerp(real, torch.rand_like(real[:, :1])).requires_grad_()
    gradient = torch.autograd.grad(critic(between).sum(), between, create_graph=True)[0]
    return gradient.norm(dim=1).sub(1).relu().square().mean()
