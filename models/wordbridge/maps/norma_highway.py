"""NORMA with highway layers in place of the last linear map (equation 4 of the paper)."""

from wordbridge.maps.highway import highway_layers
from wordbridge.maps.norma import fit_jointly
from wordbridge.maps.problem import Map, MappingProblem


def fit(problem: MappingProblem) -> Map:
    return fit_jointly(problem, highway_layers(problem, min(problem.x.shape[1], problem.z.shape[1])))
