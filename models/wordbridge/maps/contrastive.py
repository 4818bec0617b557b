"""Stage C1 of ContrastiveBLI (Li et al., 2022), in mini-batches, with hard negatives refreshed now and then."""

import torch
from torch import Tensor, nn
from torch.nn.functional import embedding_bag

from wordbridge.compute.device import coarse_dtype
from wordbridge.compute.search import listed_dots, top_k
from wordbridge.maps import vecmap
from wordbridge.maps.induction import INDUCTION_WORDS, match, without_seed_words
from wordbridge.maps.problem import Linear, Map, MappingProblem
from wordbridge.maps.self_learning import with_induced_seeds

# The paper's settings, for a dictionary of 5,000 pairs.
ROUNDS, STEPS, NEGATIVE_WORDS, INDUCED_PAIRS = 2, 200, 60_000, 10_000
# Batches, few negatives, and a search for them only every `REFRESH` steps make the method fast enough on a processor.
BATCH, NEGATIVES, REFRESH = 512, 20, 20
# The paper's rate and decay. A batch's gradient is noisier than the whole dictionary's, so its length is bounded.
RATE, DECAY, MAX_GRADIENT = 1.5, 0.99, 0.15


def fit(problem: MappingProblem) -> Map:
    problem = with_induced_seeds(problem)
    result = tune(problem, vecmap.fit(problem), STEPS)
    for _ in range(ROUNDS - 1):
        found = match(*result.embed(problem.x[:INDUCTION_WORDS], problem.z[:INDUCTION_WORDS])).mutual()
        pairs = torch.cat([problem.seeds, without_seed_words(problem.seeds, found)[:INDUCED_PAIRS]])
        result = tune(problem, vecmap.fit(problem.with_seeds(pairs)), STEPS)
    return result


class _Side:
    """One language's map, and the words of that language that its seeds are contrasted with."""

    def __init__(self, vectors: Tensor, seeds: Tensor, projection: nn.Module) -> None:
        self.seeds, self.pool = seeds, vectors[:NEGATIVE_WORDS]
        self._coarse_pool = self.pool.to(coarse_dtype(vectors.device))
        self.seed_vectors = vectors[seeds]
        self.weight = projection.get_parameter("weight").detach().clone()

    def find_negatives(self, partners: Tensor) -> None:
        images = self._coarse_pool @ self.weight.to(self._coarse_pool.dtype)
        lengths = torch.cat([block.float().norm(dim=1) for block in images.split(4096)]).clamp(min=1e-9)
        images *= lengths.reciprocal().to(images.dtype)[:, None]
        self.negatives = top_k(partners, images, NEGATIVES, exact=False).ids
        self.negative_lengths = lengths[self.negatives]

    def scaled_seeds(self, batch: Tensor | slice) -> Tensor:
        """Returns the seeds' vectors, scaled so that their images have unit length.

        The gradient treats the scale as a constant.
        """
        vectors = self.seed_vectors[batch]
        scaled: Tensor = vectors / (vectors @ self.weight).norm(dim=1, keepdim=True).clamp(min=1e-9)
        return scaled

    def negative_cosines(self, batch: Tensor, partners: Tensor) -> Tensor:
        ids = self.negatives[batch]
        cosines = listed_dots(partners @ self.weight.T, self._coarse_pool, ids) / self.negative_lengths[batch]
        return cosines.masked_fill(ids == self.seeds[batch, None], -torch.inf)

    def mean_negative(self, batch: Tensor, shares: Tensor) -> Tensor:
        weights = shares / self.negative_lengths[batch]
        return embedding_bag(self.negatives[batch], self.pool, per_sample_weights=weights, mode="sum")


def tune(problem: MappingProblem, first: Map, steps: int) -> Map:
    """Tunes the `first` map by gradient descent on one softmax over each pair and its negatives from both languages."""
    source = _Side(problem.x, problem.seeds[:, 0], first.source)
    target = _Side(problem.z, problem.seeds[:, 1], first.target)
    for step in problem.progress.track("contrastive tuning", range(steps)):
        if step % REFRESH == 0:
            source.find_negatives(target.scaled_seeds(slice(None)) @ target.weight)
            target.find_negatives(source.scaled_seeds(slice(None)) @ source.weight)
        batch = problem.sample(BATCH, len(problem.seeds))
        x, z = source.scaled_seeds(batch), target.scaled_seeds(batch)
        u, v = x @ source.weight, z @ target.weight
        cosines = [(u * v).sum(1, keepdim=True), source.negative_cosines(batch, v), target.negative_cosines(batch, u)]
        right, wrong_x, wrong_z = torch.cat(cosines, 1).softmax(1).split([part.shape[1] for part in cosines], 1)
        cross = ((right - 1) * x + source.mean_negative(batch, wrong_x)).T @ z + x.T @ target.mean_negative(
            batch, wrong_z
        )
        gradients = cross @ target.weight / len(batch), cross.T @ source.weight / len(batch)
        rate = RATE * DECAY**step * (MAX_GRADIENT / torch.cat(gradients).norm()).clamp(max=1)
        source.weight -= rate * gradients[0]
        target.weight -= rate * gradients[1]
    return Map(Linear(source.weight), Linear(target.weight))
