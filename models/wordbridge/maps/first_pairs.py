"""First word pairs for two languages that have no dictionary."""

from collections.abc import Callable

import torch
from torch import Tensor
from torch.nn.functional import normalize

from wordbridge.maps.induction import match
from wordbridge.maps.problem import MappingProblem

CORE_WORDS = 4000


def shared_spellings(problem: MappingProblem, wanted: Callable[[str], bool] = bool) -> Tensor:
    rows = {word: row for row, word in enumerate(problem.target_words)}
    pairs = [(row, rows[word]) for row, word in enumerate(problem.source_words) if word in rows and wanted(word)]
    return problem.seeds.new_tensor(pairs).view(-1, 2)


def numerals(problem: MappingProblem) -> Tensor:
    return shared_spellings(problem, str.isdigit)


def identity(problem: MappingProblem) -> Tensor:
    """Pairs the words that are each other's nearest with no map.

    This suits spaces that are roughly aligned already, such as one encoder's.
    """
    if problem.x.shape[1] != problem.z.shape[1]:
        return problem.seeds[:0]
    return match(normalize(problem.x[:CORE_WORDS]), normalize(problem.z[:CORE_WORDS])).mutual()


def similarity_profiles(problem: MappingProblem) -> Tensor:
    """Pairs words whose sorted similarities to their own language look alike (Artetxe et al., 2018)."""
    count = min(CORE_WORDS, len(problem.x), len(problem.z))
    return match(_profiles(problem.x[:count]), _profiles(problem.z[:count])).both()


def _profiles(vectors: Tensor) -> Tensor:
    u, s, _ = torch.linalg.svd(vectors, full_matrices=False)
    profiles = normalize(((u * s) @ u.T).sort(1).values)
    return normalize(profiles - profiles.mean(0))


FIRST_PAIRS: dict[str, Callable[[MappingProblem], Tensor]] = {
    "identity": identity,
    "spelling": shared_spellings,
    "numerals": numerals,
    "profile": similarity_profiles,
}
