"""Alternates between fitting a map and inducing a dictionary with it (Artetxe et al., 2018).

It differs from the paper in three ways that save hours: the vocabulary grows as the map improves,
the random dropping of scores skips whole columns of the product, and each level stops early.
"""

import torch
from torch import Tensor
from torch.nn.functional import normalize

from wordbridge.compute.csls import r_terms
from wordbridge.compute.device import coarse_dtype
from wordbridge.errors import InputError
from wordbridge.maps import vecmap
from wordbridge.maps.first_pairs import CORE_WORDS, FIRST_PAIRS
from wordbridge.maps.induction import criterion, match
from wordbridge.maps.problem import Map, MappingProblem
from wordbridge.maps.procrustes import rotation

# Seeing few of the words at first helps the map to leave poor optima.
KEEP_PROBABILITIES = (0.1, 0.3, 1.0)
# A check costs a full pass, where a round costs a share of one.
ROUNDS_PER_CHECK = 4
# A level ends after `PATIENCE` checks that gain less than the random dropping moves the objective anyway.
PATIENCE, MIN_GAIN = 3, 5e-4
MAX_CHECKS = 60
# The paper also stops at 20,000 words: rarer ones give more wrong pairs than right ones.
GROWTH = (8000, 20_000, 20_000)
# Fewer seeds, such as a glossary's first entries, are only one of the starts that are tried.
ENOUGH_SEEDS = 25
# As many pairs as are in the dictionaries that the supervised methods were made for.
INDUCED_SEEDS = 5000


def fit(problem: MappingProblem) -> Map:
    return vecmap.fit(problem.with_seeds(learn_pairs(problem)))


def with_induced_seeds(problem: MappingProblem) -> MappingProblem:
    """Returns the problem with seeds. If it has none, it gets the pairs that self-learning is surest of.

    This lets a supervised method run without a dictionary.
    """
    if len(problem.seeds):
        return problem
    x, z = fit(problem).embed(problem.x[: GROWTH[-1]], problem.z[: GROWTH[-1]])
    return problem.with_seeds(match(x, z).mutual()[:INDUCED_SEEDS])


def learn_pairs(problem: MappingProblem) -> Tensor:
    weight = (
        refine_until_stable(problem, problem.seeds) if len(problem.seeds) >= ENOUGH_SEEDS else _best_first_map(problem)
    )
    return refine_on_more_words(problem, weight)[1]


def refine_on_more_words(problem: MappingProblem, weight: Tensor) -> tuple[Tensor, Tensor]:
    """Refines a rotation on more and more words. Returns the rotation, and the pairs that it was last fitted on."""
    for words in problem.progress.track("growing the vocabulary", GROWTH):
        pairs = match(normalize(problem.x[:words] @ weight), normalize(problem.z[:words])).both()
        weight = rotation(*problem.with_seeds(pairs).seed_vectors())
    return weight, pairs


def _best_first_map(problem: MappingProblem) -> Tensor:
    chosen = problem.settings.start
    tried = []
    names = ("identity", "spelling", "profile") if chosen == "auto" else (chosen,)
    for name, pairs in {"your pairs": problem.seeds, **{name: FIRST_PAIRS[name](problem) for name in names}}.items():
        if len(pairs):
            weight = refine_until_stable(problem, pairs)
            x, z = normalize(problem.x[:CORE_WORDS] @ weight), normalize(problem.z[:CORE_WORDS])
            tried.append((criterion(x, z), name, weight))
    if not tried:
        raise InputError(f"the start {chosen} gives no pairs for these languages; use the start auto, or a dictionary")
    _, name, weight = max(tried, key=lambda trial: trial[0])
    problem.progress.note(f"Self-learning started from: {name}.")
    return weight


def refine_until_stable(problem: MappingProblem, pairs: Tensor) -> Tensor:
    """Returns a rotation, refined from these pairs by the randomised loop until it stops improving.

    Only the most frequent words are used.
    """
    weight = rotation(*problem.with_seeds(pairs).seed_vectors())
    x, z = normalize(problem.x[:CORE_WORDS]), normalize(problem.z[:CORE_WORDS])
    for keep in problem.progress.track("self-learning", KEEP_PROBABILITIES):
        best, stale = -1.0, 0
        for _ in range(MAX_CHECKS):
            r_x, r_z = r_terms(normalize(x @ weight), z, exact=False)
            objective = float(r_x.mean() + r_z.mean()) / 2
            best, stale = (objective, 0) if objective > best + MIN_GAIN else (best, stale + 1)
            if stale >= (PATIENCE if keep < 1 else 1):
                break
            for _ in range(ROUNDS_PER_CHECK):
                mapped = normalize(x @ weight)
                forward, backward = _partners(mapped, z, r_z, keep), _partners(z, mapped, r_x, keep)
                weight = rotation(torch.cat([x, x[backward]]), torch.cat([z[forward], z]))
    return weight


def _partners(queries: Tensor, keys: Tensor, r_keys: Tensor, keep: float) -> Tensor:
    """Returns each query's best key by CSLS among a random share of the keys, drawn anew for each block."""
    dtype = coarse_dtype(keys.device)
    keys, penalty = keys.to(dtype), (-r_keys / 2).to(dtype)
    partners = []
    for block in queries.to(dtype).split(256):
        kept = torch.randperm(len(keys), device=keys.device)[: max(1, int(keep * len(keys)))]
        partners.append(kept[torch.addmm(penalty[kept], block, keys[kept].T).argmax(1)])
    return torch.cat(partners)
