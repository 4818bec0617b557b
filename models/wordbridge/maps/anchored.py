"""The method that the survey's conclusion proposes: one objective with four terms.

    minimise  - CSLS of the seed pairs            (never forget the dictionary)
              - CSLS of a matching of all words   (align the two vocabularies)
              + distance of the map from an isometry

Hubs are penalised by the r-terms inside CSLS. The matching and the map are improved in turn.
"""

import torch
from torch.nn.functional import normalize

from wordbridge.maps.induction import INDUCTION_WORDS, match, without_seed_words
from wordbridge.maps.problem import Linear, Map, MappingProblem
from wordbridge.maps.procrustes import rotation
from wordbridge.maps.rcsls import loss_gradient
from wordbridge.maps.self_learning import learn_pairs

WORDS = INDUCTION_WORDS
# Each round's matching costs a pass over all pairs of words, so it is used for several steps, at RCSLS's rate.
ROUNDS, STEPS, RATE = 4, 3, 10.0
# A seed counts double, because an induced pair may be wrong.
SEED_WEIGHT = 2.0
# The weight is low, so that the map may stretch where the pairs need it.
ISOMETRY_WEIGHT = 1e-3


def fit(problem: MappingProblem) -> Map:
    sources, targets = normalize(problem.x[:WORDS]), normalize(problem.z[:WORDS])
    seeds = [normalize(side) for side in problem.seed_vectors()]
    # A handful of seeds gives no first matching worth improving.
    first = problem.seeds if len(problem.seeds) >= 2 * sources.shape[1] else learn_pairs(problem)
    weight = rotation(*problem.with_seeds(first).seed_vectors())
    for _ in problem.progress.track("anchored training", range(ROUNDS)):
        matching = without_seed_words(problem.seeds, match(normalize(sources @ weight), targets).mutual())
        matched = sources[matching[:, 0]], targets[matching[:, 1]]
        seed_share = SEED_WEIGHT * len(problem.seeds) / (SEED_WEIGHT * len(problem.seeds) + len(matching))
        for _ in range(STEPS):
            gradient = seed_share * loss_gradient(seeds[0], seeds[1], weight, sources, targets)
            if len(matching):
                gradient += (1 - seed_share) * loss_gradient(*matched, weight, sources, targets)
            u, _, vt = torch.linalg.svd(weight, full_matrices=False)
            weight = weight - RATE * (gradient + ISOMETRY_WEIGHT * (weight - u @ vt))
    return Map(Linear(weight))
