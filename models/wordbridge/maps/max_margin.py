"""A linear map that ranks the right translation above wrong ones by a margin (Lazaridou et al., 2015)."""

from wordbridge.maps.margin_training import closed_form_weights, train
from wordbridge.maps.problem import Linear, Map, MappingProblem


def fit(problem: MappingProblem) -> Map:
    weight, target = closed_form_weights(problem)
    source = Linear(weight)
    train(problem, source, target)
    return Map(source, target)
