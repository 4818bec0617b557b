"""Section 3 of the NORMA paper: is a map trained on one neighbourhood better there than the global one?"""

from collections.abc import Iterator

import torch
from pydantic import BaseModel
from torch import Tensor
from torch.nn.functional import normalize

from wordbridge.compute.device import choose_device
from wordbridge.compute.search import top_k
from wordbridge.errors import InputError
from wordbridge.fitting.seeds.folds import is_right
from wordbridge.flows.machine import Machine
from wordbridge.flows.training.inputs import Inputs
from wordbridge.maps import neighborhoods
from wordbridge.maps.problem import Map, MappingProblem, fit
from wordbridge.methods import AUTO
from wordbridge.progress import Progress

SHOWN_WORDS = 5


class LocalComparison(BaseModel):
    """The P@1 of the global and the local map in one neighbourhood, by nearest neighbour, as in the paper."""

    method: str
    neighborhood: str
    seeds: int
    test_words: int
    global_p_at_1: float
    local_p_at_1: float


def compare_local_maps(inputs: Inputs, regions: int, machine: Machine, progress: Progress) -> Iterator[LocalComparison]:
    """Yields a comparison for each neighbourhood that has both seeds and test words."""
    assert inputs.test is not None
    method = inputs.run.settings.method
    if method == AUTO:
        raise InputError("--local compares plain maps; name one with --methods, such as max-margin")
    problem, _ = inputs.problem(choose_device(machine.device, progress), progress)
    torch.manual_seed(problem.settings.seed)  # Every method gets the same neighbourhoods.
    centers = neighborhoods.discover(problem.x, regions, 0.0, progress)
    overall = fit(problem)
    region_of = top_k(normalize(problem.x), centers, 1).ids[:, 0]
    members = top_k(centers, normalize(problem.x), SHOWN_WORDS).ids.tolist()
    test = problem.seeds.new_tensor(inputs.test.rows)
    test = test[(test[:, 0] < len(problem.x)) & (test[:, 1] < len(problem.z))]
    for region in range(len(centers)):
        seeds, gold = (pairs[region_of[pairs[:, 0]] == region] for pairs in (problem.seeds, test))
        if len(seeds) and len(gold):
            yield LocalComparison(
                method=method,
                neighborhood=" ".join(problem.source_words[row] for row in members[region]),
                seeds=len(seeds),
                test_words=len(gold[:, 0].unique()),
                global_p_at_1=_p_at_1(problem, overall, gold),
                local_p_at_1=_p_at_1(problem, fit(problem.with_seeds(seeds)), gold),
            )


def _p_at_1(problem: MappingProblem, result: Map, gold: Tensor) -> float:
    rows = gold[:, 0].unique()
    nearest = top_k(*result.embed(problem.x[rows], problem.z), 1).ids
    return round(100 * float(is_right(rows, nearest, gold).to(torch.float64).mean()), 2)
