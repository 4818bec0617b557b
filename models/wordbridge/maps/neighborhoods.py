"""NORMA's neighbourhoods: a dictionary of centres that reconstructs each word from a few of them."""

import torch
from torch import Tensor
from torch.nn.functional import normalize

from wordbridge.compute.search import top_k
from wordbridge.compute.selection import Best
from wordbridge.progress import Progress

# Dense codes reconstruct just as well, but then the centres mean nothing.
ACTIVE = 8
# With fewer words to each, a centre would only repeat one word.
WORDS_PER_CENTER = 4
# Rarer words have noisy vectors, and would only cost time.
TRAINING_WORDS = 100_000
# A few rounds of k-means place the centres, so that about one pass of gradient steps is enough.
CLUSTERING_ROUNDS, STEPS, BATCH, RATE = 4, 150, 1024, 2e-3


def discover(vectors: Tensor, count: int, orthogonality: float, progress: Progress) -> Tensor:
    """Returns the centres of up to `count` neighbourhoods, at unit length."""
    words = normalize(vectors[:TRAINING_WORDS])
    count = max(1, min(count, len(words) // WORDS_PER_CENTER))
    centers = words[torch.randperm(len(words), device=words.device)[:count]]
    for _ in range(CLUSTERING_ROUNDS):
        nearest = top_k(words, centers, 1, exact=False).ids[:, 0]
        centers = normalize(centers.index_add(0, nearest, words))
    optimizer = torch.optim.Adam([centers.requires_grad_()], RATE)
    for _ in progress.track("finding neighbourhoods", range(STEPS)):
        optimizer.zero_grad()
        reconstruction_loss(words, centers, orthogonality).backward()
        optimizer.step()
    return normalize(centers.detach())


def reconstruction_loss(vectors: Tensor, centers: Tensor, orthogonality: float) -> Tensor:
    """Returns the loss of the paper's equation 2 on a random batch, with the codes held fixed."""
    batch = normalize(vectors[torch.randint(min(len(vectors), TRAINING_WORDS), (BATCH,), device=vectors.device)])
    centers = normalize(centers)
    weights, ids = encode(batch, centers.detach())
    rebuilt = torch.nn.functional.embedding_bag(ids, centers, per_sample_weights=weights, mode="sum")
    loss = (batch - rebuilt).square().sum(1).mean()
    if orthogonality:
        overlap = centers @ centers.T - torch.eye(len(centers), device=centers.device)
        loss = loss + orthogonality * overlap.norm() / len(centers)
    return loss


def encode(words: Tensor, centers: Tensor) -> Best:
    """Returns the non-negative weights on each word's nearest centres that best reconstruct it, strongest first."""
    ids = top_k(words, centers, ACTIVE, exact=False).ids
    chosen = centers[ids]
    gram, cosines = chosen @ chosen.mT, (chosen * words[:, None]).sum(2)
    weights = torch.zeros_like(cosines)
    for _ in range(4):  # Coordinate descent; on so few centres it converges at once.
        for j in range(ids.shape[1]):
            weights[:, j] = (weights[:, j] + cosines[:, j] - (gram[:, j] * weights).sum(1)).relu()
    return Best(weights, ids).keep(ACTIVE)
