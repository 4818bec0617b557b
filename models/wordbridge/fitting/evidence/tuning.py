"""Trains a second linear map of a space, which puts each seed's translation first."""

from dataclasses import dataclass, replace
from functools import partial

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy, normalize

from wordbridge.compute.device import mixed_precision
from wordbridge.compute.search import top_k
from wordbridge.compute.threads import own_generator, run_in_threads
from wordbridge.fitting.adam import train_with_adam
from wordbridge.fitting.data import Fit, Source
from wordbridge.fitting.seeds.weighted import Seeds
from wordbridge.fitting.tensors import Both, as_array
from wordbridge.model.evidence.encoder import ENCODER
from wordbridge.model.spaces import FORMS, MAIN, Tuning
from wordbridge.progress import SILENT

# On held-out pairs, four times as many smaller steps do no better.
STEPS, RATE = 20, 4e-3
BATCH = 512
# A word's translation is contrasted with the other words of its batch, and with their nearest wrong words.
WRONG_WORDS, WRONG_AMONG = 8, 30_000
# The inverse temperature; 7 and 20 both lose about a point.
SHARPNESS = 12.0
_BLOCK = 2**13


@dataclass(frozen=True)
class Tunings(Source):
    name: str = "tuning"
    spaces: tuple[str, ...] = (MAIN, FORMS, ENCODER)  # The spaces that are tuned, if the pair has them.

    def fit(self, fit: Fit) -> None:
        names = [name for name in self.spaces if name in fit.embeddings]
        tuned = run_in_threads(
            [partial(_tuned, fit, name) for name in names], SILENT, "tuning", fit.data.device.type != "cpu"
        )
        for name, both in zip(names, tuned, strict=True):
            for side, tuning in enumerate(both):
                fit.set_space(side, name, replace(fit.sides[side].spaces[name], tuning=tuning))


def _tuned(fit: Fit, space: str) -> list[Tuning]:
    """Returns each side's tuning of a space."""
    both = fit.of_lexicons(space)
    matrices = contrast(both, _of_families(fit) if space == FORMS else fit.seeds)
    return [
        Tuning(as_array(matrix), as_array(_lengths(own, matrix))) for own, matrix in zip(both, matrices, strict=True)
    ]


def _of_families(fit: Fit) -> Seeds:
    """Returns the distinct pairs of families among the seeds, each with its heaviest seed's weight."""
    seeds = fit.seeds
    families = [seeds.pairs.new_tensor(fit.sides[side].lexicon.family)[seeds.pairs[:, side]] for side in (0, 1)]
    pairs, places = torch.stack(families, 1).unique(dim=0, return_inverse=True)
    return Seeds(pairs, seeds.weights.new_zeros(len(pairs)).scatter_reduce_(0, places, seeds.weights, "amax"))


def _lengths(embeddings: Tensor, matrix: Tensor) -> Tensor:
    with mixed_precision(embeddings.device):
        return torch.cat([(block @ matrix).float().norm(dim=1) for block in embeddings.split(_BLOCK)]).clamp(min=1e-9)


@dataclass(frozen=True)
class Contrasted:
    """Pairs, and for each of their words the wrong ones that lie nearest to its partner."""

    sides: Both
    columns: Tensor
    weights: Tensor
    wrong: list[Tensor]
    generator: torch.Generator

    @classmethod
    def of(cls, sides: Both, seeds: Seeds, steps: int, maps: Both | None = None) -> "Contrasted":
        """Draws enough pairs for `steps` steps.

        `maps` lead into a shared space, if the two sides are not in one yet.
        """
        generator = own_generator(seeds.pairs.device)
        drawn = seeds[torch.randperm(len(seeds), generator=generator, device=seeds.pairs.device)[: steps * BATCH]]
        columns = drawn.pairs.T.contiguous()

        def placed(side: int, rows: Tensor | slice) -> Tensor:
            return normalize(sides[side][rows] @ maps[side]) if maps else sides[side][rows]

        wrong = [
            top_k(placed(1 - side, columns[1 - side]), placed(side, slice(WRONG_AMONG)), WRONG_WORDS, exact=False).ids
            for side in (0, 1)
        ]
        return cls(sides, columns, drawn.weights, wrong, generator)

    def loss(self, matrices: Both) -> Tensor:
        """Returns the loss of a fresh batch: one softmax from each side (after Li et al., 2022)."""
        device, generator = self.columns.device, self.generator
        batch = torch.randperm(self.columns.shape[1], generator=generator, device=device)[:BATCH]
        rows = [
            torch.cat(
                [
                    right[batch],
                    near[batch, torch.randint(near.shape[1], batch.shape, generator=generator, device=device)],
                ]
            )
            for right, near in zip(self.columns, self.wrong, strict=True)
        ]
        with mixed_precision(device):
            embeddings = [normalize(self.sides[side][rows[side]] @ matrices[side]) for side in (0, 1)]
            scores = [SHARPNESS * embeddings[1 - side][: len(batch)] @ embeddings[side].T for side in (0, 1)]
        losses, places = [], torch.arange(len(batch), device=device)
        for listed, ids in zip(scores, rows, strict=True):
            is_duplicate = (ids[: len(batch), None] == ids).fill_diagonal_(False)
            losses.append(cross_entropy(listed.float().masked_fill(is_duplicate, -torch.inf), places, reduction="none"))
        return (torch.stack(losses) * self.weights[batch]).sum() / self.weights[batch].sum()


def contrast(sides: Both, seeds: Seeds) -> Both:
    """Returns a matrix for each side, trained from the identity to put each seed's translation first."""
    source, target = (torch.eye(one.shape[1], device=one.device, requires_grad=True) for one in sides)
    if len(seeds):
        task = Contrasted.of(sides, seeds, STEPS)
        train_with_adam(
            [source, target], lambda _: torch.autograd.grad(task.loss((source, target)), [source, target]), STEPS, RATE
        )
    return source.detach(), target.detach()
