"""Carries a word's vector into a shared space. `docs/formats.md` gives the same steps for other programs."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from wordbridge.model.arrays import Floats, sigmoid, unit
from wordbridge.store.bundle import Array, stored

LayerKind = Literal["Linear", "LeakyReLU", "Highway"]

LEAKY_SLOPE = 0.2


@stored("kind", "tensors")
@dataclass(frozen=True)
class Layer:
    kind: LayerKind
    tensors: dict[str, Array]

    def __call__(self, vectors: Floats) -> Floats:
        if self.kind == "Linear":
            return self._affine(vectors, "")
        if self.kind == "LeakyReLU":
            return _leaky(vectors)
        gate = sigmoid(self._affine(vectors, "gate."))
        return gate * _leaky(self._affine(vectors, "transform.")) + (1 - gate) * vectors

    def _affine(self, vectors: Floats, prefix: str) -> Floats:
        weight, bias = (self.tensors.get(prefix + name) for name in ("weight", "bias"))
        embeddings = vectors if weight is None else vectors @ weight
        return embeddings if bias is None else embeddings + bias


@stored("steps", "layers")
@dataclass(frozen=True)
class Projection:
    """Normalises vectors, and then maps them. Each step is a mean to subtract, or None for scaling to unit length."""

    steps: list[Array | None]
    layers: list[Layer]

    def __call__(self, vectors: Floats) -> Floats:
        for mean in self.steps:
            vectors = unit(vectors) if mean is None else vectors - mean
        return self.of_normalized(vectors)

    def of_normalized(self, vectors: Floats) -> Floats:
        """Returns the embeddings of vectors that have been through the steps already."""
        for layer in self.layers:
            vectors = layer(vectors)
        return unit(vectors)


def _leaky(vectors: Floats) -> Floats:
    return np.maximum(vectors, LEAKY_SLOPE * vectors)
