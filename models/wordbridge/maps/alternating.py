"""The survey's Algorithm 1 (Artetxe et al., 2017): Procrustes and nearest neighbours in turn, and no more."""

from torch.nn.functional import normalize

from wordbridge.compute.search import top_k
from wordbridge.maps.induction import INDUCTION_WORDS, numbered
from wordbridge.maps.problem import Linear, Map, MappingProblem
from wordbridge.maps.procrustes import rotation

WORDS = INDUCTION_WORDS
# The loop ends when the mean cosine of the pairs stops rising.
MAX_ROUNDS, MIN_GAIN = 100, 1e-4


def fit(problem: MappingProblem) -> Map:
    x, z = problem.x[:WORDS], normalize(problem.z[:WORDS])
    pairs, best = problem.seeds, -1.0
    for _ in problem.progress.track("alternating", range(MAX_ROUNDS)):
        weight = rotation(*problem.with_seeds(pairs).seed_vectors())
        cosines, nearest = top_k(normalize(x @ weight), z, 1, exact=False)
        if cosines.mean() < best + MIN_GAIN:
            break
        pairs, best = numbered(nearest[:, 0]), float(cosines.mean())
    return Map(Linear(weight))
