"""A linear map followed by one or two highway layers (Srivastava et al., 2015), with the max-margin loss."""

import torch
from torch import Tensor, nn
from torch.nn.functional import leaky_relu

from wordbridge.maps.margin_training import closed_form_weights, train
from wordbridge.maps.problem import Linear, Map, MappingProblem


class Highway(nn.Module):
    """A layer whose gate mixes a non-linear transform with the input. The gate starts nearly shut."""

    def __init__(self, size: int, device: torch.device) -> None:
        super().__init__()
        zeros = torch.zeros(size, size, device=device)
        self.transform = Linear(zeros)
        self.gate = Linear(zeros, zeros[0] - 2)

    def forward(self, vectors: Tensor) -> Tensor:
        # Under mixed precision the three terms differ in type. Arithmetic promotes them, and `torch.lerp` does not.
        transformed, gate = leaky_relu(self.transform(vectors), 0.2), self.gate(vectors).sigmoid()
        return vectors + gate * (transformed - vectors)


def fit(problem: MappingProblem) -> Map:
    weight, target = closed_form_weights(problem)
    source = nn.Sequential(Linear(weight), *highway_layers(problem, weight.shape[1]))
    train(problem, source, target)
    return Map(source, target)


def highway_layers(problem: MappingProblem, size: int) -> list[nn.Module]:
    return [Highway(size, problem.x.device) for _ in range(problem.settings.layers)]
