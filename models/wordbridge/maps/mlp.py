"""A network with one or two hidden layers of leaky ReLUs, trained with the max-margin loss."""

import torch
from torch import nn

from wordbridge.maps.margin_training import closed_form_weights, train
from wordbridge.maps.problem import Linear, Map, MappingProblem

SLOPE = 0.2


def fit(problem: MappingProblem) -> Map:
    weight, target = closed_form_weights(problem)
    # leaky(a) - leaky(-a) is (1 + slope) a, so paired units start the network as the closed-form map.
    eye = torch.eye(weight.shape[1], device=weight.device)
    split, join = torch.cat([eye, -eye], 1), torch.cat([eye, -eye]) / (1 + SLOPE)
    layers: list[nn.Module] = []
    for incoming in [weight, join][: problem.settings.layers]:
        layers += [Linear(incoming @ split), nn.LeakyReLU(SLOPE)]
    source = nn.Sequential(*layers, Linear(join))
    train(problem, source, target)
    return Map(source, target)
