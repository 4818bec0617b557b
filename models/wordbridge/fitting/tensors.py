"""Turns what torch has fitted into the arrays and layers of a model."""

from typing import cast

from torch import Tensor, nn

from wordbridge.model.arrays import Floats
from wordbridge.model.projection import Layer, LayerKind, Projection

# One for the source language, and one for the target.
Both = tuple[Tensor, Tensor]


def as_array(tensor: Tensor) -> Floats:
    return tensor.detach().cpu().numpy()


def followed_by(projection: Projection, module: nn.Module) -> Projection:
    """Returns the projection with the module's layers after its own."""
    modules = list(module) if isinstance(module, nn.Sequential) else [module]
    layers = [
        Layer(cast(LayerKind, type(one).__name__), {name: as_array(t) for name, t in one.state_dict().items()})
        for one in modules
    ]
    return Projection(projection.steps, projection.layers + layers)
