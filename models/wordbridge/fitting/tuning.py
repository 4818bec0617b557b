"""A second opinion: a further linear map of a space, trained to put each seed's translation first."""

from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy, normalize

from wordbridge.compute.device import mixed_precision
from wordbridge.compute.search import top_k
from wordbridge.compute.threads import own_generator
from wordbridge.fitting.descent import descend
from wordbridge.model.spaces import ENCODER, FAMILY, MAIN

# On held-out pairs, four times as many smaller steps do no better.
STEPS, RATE = 20, 4e-3
BATCH = 512
# A word's translation is told from the other words of its batch, and from their nearest wrong words.
WRONG_WORDS, WRONG_AMONG = 8, 30_000
# The inverse temperature; 7 and 20 both lose about a point.
SHARPNESS = 12.0

Matrices = tuple[Tensor, Tensor]


@dataclass(frozen=True)
class Contrasted:
    """Pairs, and for each of their words the wrong ones that lie nearest to its partner."""

    sides: Matrices
    columns: Tensor
    wrong: list[Tensor]
    generator: torch.Generator

    @classmethod
    def of(cls, sides: Matrices, pairs: Tensor, steps: int, maps: Matrices | None = None) -> "Contrasted":
        """`maps` lead into a shared space, if the two sides are not in one yet."""
        generator = own_generator(pairs.device)
        drawn = torch.randperm(len(pairs), generator=generator, device=pairs.device)
        columns = pairs[drawn[: steps * BATCH]].T.contiguous()

        def placed(side: int, rows: Tensor | slice) -> Tensor:
            return normalize(sides[side][rows] @ maps[side]) if maps else sides[side][rows]

        wrong = [
            top_k(placed(1 - side, columns[1 - side]), placed(side, slice(WRONG_AMONG)), WRONG_WORDS, exact=False).ids
            for side in (0, 1)
        ]
        return cls(sides, columns, wrong, generator)

    def loss(self, matrices: Matrices) -> Tensor:
        """Of a fresh batch: one softmax from each side (after Li et al., 2022)."""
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
            images = [normalize(self.sides[side][rows[side]] @ matrices[side]) for side in (0, 1)]
            scores = [SHARPNESS * images[1 - side][: len(batch)] @ images[side].T for side in (0, 1)]
        losses, places = [], torch.arange(len(batch), device=device)
        for listed, ids in zip(scores, rows, strict=True):
            is_twin = (ids[: len(batch), None] == ids).fill_diagonal_(False)
            losses.append(cross_entropy(listed.float().masked_fill(is_twin, -torch.inf), places))
        return torch.stack(losses).sum()


def contrast(sides: Matrices, pairs: Tensor) -> Matrices:
    """Starts from the identity."""
    source, target = (torch.eye(one.shape[1], device=one.device, requires_grad=True) for one in sides)
    if len(pairs):
        task = Contrasted.of(sides, pairs, STEPS)
        descend(
            [source, target], lambda _: torch.autograd.grad(task.loss((source, target)), [source, target]), STEPS, RATE
        )
    return source.detach(), target.detach()


# The spaces that are tuned.
TUNED = (MAIN, FAMILY, ENCODER)
