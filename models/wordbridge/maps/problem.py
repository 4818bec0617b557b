"""What a method is given, and what it returns."""

from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from importlib import import_module

import torch
from torch import Tensor, nn

from wordbridge.compute.device import coarse_dtype, mixed_precision
from wordbridge.methods import METHODS
from wordbridge.progress import SILENT, Progress
from wordbridge.settings import Settings


@dataclass(frozen=True)
class MappingProblem:
    """Two normalised languages, most frequent word first, and seed pairs as rows of (source, target)."""

    x: Tensor
    z: Tensor
    seeds: Tensor
    source_words: list[str]
    target_words: list[str]
    settings: Settings = field(default_factory=Settings)
    progress: Progress = SILENT
    wrong: Tensor | None = None  # Pairs that the user has rejected.

    def with_seeds(self, seeds: Tensor) -> "MappingProblem":
        return replace(self, seeds=seeds)

    def without_rejected(self, induced: Tensor) -> Tensor:
        """Returns the induced pairs, without those that the user has rejected."""
        if self.wrong is None or not len(self.wrong):
            return induced
        return induced[~torch.isin(induced[:, 0] * 2**32 + induced[:, 1], self.wrong[:, 0] * 2**32 + self.wrong[:, 1])]

    def seed_vectors(self) -> tuple[Tensor, Tensor]:
        return self.x[self.seeds[:, 0]], self.z[self.seeds[:, 1]]

    def sample(self, count: int, among: int) -> Tensor:
        """Returns up to `count` distinct random numbers below `among`."""
        return torch.randperm(among, device=self.x.device)[:count]


class Linear(nn.Module):
    """Computes `vectors @ weight + bias`. Without arguments, it is the identity."""

    def __init__(self, weight: Tensor | None = None, bias: Tensor | None = None) -> None:
        super().__init__()
        self.weight = None if weight is None else nn.Parameter(weight.detach().clone())
        self.bias = None if bias is None else nn.Parameter(bias.detach().clone())

    def forward(self, vectors: Tensor) -> Tensor:
        images = vectors if self.weight is None else vectors @ self.weight
        return images if self.bias is None else images + self.bias


@dataclass(frozen=True)
class Map:
    """One projection per side into a shared space, and the neighbourhood centres if it learned any."""

    source: nn.Module
    target: nn.Module = field(default_factory=Linear)
    centers: Tensor | None = None

    def __getitem__(self, side: int) -> nn.Module:
        return self.target if side else self.source

    def embed(self, x: Tensor, z: Tensor, coarse: bool = False) -> tuple[Tensor, Tensor]:
        return project(self.source, x, coarse), project(self.target, z, coarse)


@torch.no_grad()
def project(projection: nn.Module, vectors: Tensor, coarse: bool = False, dtype: torch.dtype | None = None) -> Tensor:
    """Returns unit vectors in the shared space.

    `coarse` is several times quicker: the vectors are multiplied in the coarse type, and kept in it unless `dtype` is
    given.
    """
    step = 2048 if vectors.is_cpu else 2**16
    dtype = dtype or (coarse_dtype(vectors.device) if coarse else torch.float32)
    images = vectors.new_empty(len(vectors), projection(vectors[:1].float()).shape[1], dtype=dtype)
    with mixed_precision(vectors.device) if coarse else nullcontext():
        for block, out in zip(vectors.split(step), images.split(step), strict=True):
            mapped = projection(block.float()).float()
            torch.mul(mapped, mapped.norm(dim=1, keepdim=True).clamp(min=1e-12).reciprocal(), out=out)
    return images


def fit(problem: MappingProblem) -> Map:
    """Runs the method that the problem's settings name."""
    torch.manual_seed(problem.settings.seed)
    result: Map = import_module(f"wordbridge.maps.{METHODS[problem.settings.method].module}").fit(problem)
    return result
