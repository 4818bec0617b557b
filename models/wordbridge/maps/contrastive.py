"""Stage C1 of ContrastiveBLI (Li et al., 2022), in mini-batches, with hard negatives refreshed now and then."""

import torch
from torch import Tensor
from torch.nn.functional import embedding_bag, normalize

from wordbridge.compute.search import listed_dots, top_k
from wordbridge.maps.induction import beside_seeds, match
from wordbridge.maps.problem import Linear, Map, Problem
from wordbridge.maps.self_learning import with_induced_seeds
from wordbridge.maps.vecmap import two_sided

ROUNDS = 2
STEPS = 200
REFRESH = 20
BATCH = 512
NEGATIVES = 100
NEGATIVE_WORDS = 60_000
INDUCTION_WORDS = 20_000
INDUCED_PAIRS = 10_000
RATE, DECAY, MAX_GRADIENT = 1.5, 0.99, 0.15
SHRINK=0.0


def fit(problem: Problem) -> Map:
    problem = with_induced_seeds(problem)
    pairs = problem.seeds
    for round_ in range(ROUNDS):
        weights = _tune(problem, *two_sided(*problem.with_seeds(pairs).seed_vectors(), SHRINK))
        result = Map(*map(Linear, weights))
        if round_ + 1 < ROUNDS:
            found = match(*result.embed(problem.x[:INDUCTION_WORDS], problem.z[:INDUCTION_WORDS])).mutual()
            pairs = torch.cat([problem.seeds, beside_seeds(problem.seeds, found)[:INDUCED_PAIRS]])
    return result


def _tune(problem: Problem, *weights: Tensor) -> tuple[Tensor, ...]:
    seeds = problem.seed_vectors()
    pools = problem.x[:NEGATIVE_WORDS], problem.z[:NEGATIVE_WORDS]
    for step in problem.progress.track("contrastive tuning", range(STEPS)):
        if step % REFRESH == 0:
            images = [pool @ weight for pool, weight in zip(pools, weights)]
            lengths = [image.norm(dim=1) for image in images]
            negatives = [top_k(normalize(seeds[1-s] @ weights[1-s]), normalize(images[s]), NEGATIVES, exact=False).ids for s in (0,1)]
        batch = problem.sample(BATCH, len(problem.seeds))
        raw = [side[batch] for side in seeds]
        im = [raw[s] @ weights[s] for s in (0,1)]
        raw = [raw[s]/im[s].norm(dim=1,keepdim=True) for s in (0,1)]
        im = [normalize(i) for i in im]
        ids=[n[batch] for n in negatives]
        sc=[(listed_dots(im[1-s]@weights[s].T,pools[s],ids[s])/lengths[s][ids[s]]).masked_fill(ids[s]==problem.seeds[batch,s,None],-torch.inf) for s in (0,1)]
        p=torch.cat([(im[0]*im[1]).sum(1,keepdim=True),*sc],1).softmax(1)
        pos,*ps=p.split([1,ids[0].shape[1],ids[1].shape[1]],1)
        m=[embedding_bag(ids[s],pools[s],per_sample_weights=ps[s]/lengths[s][ids[s]],mode="sum") for s in (0,1)]
        cross=((pos-1)*raw[0]+m[0]).T@raw[1]+raw[0].T@m[1]
        g=[cross@weights[1]/len(batch),cross.T@weights[0]/len(batch)]
        rate=RATE*DECAY**step*(MAX_GRADIENT/torch.cat(g).norm()).clamp(max=1)
        weights=tuple(w-rate*d for w,d in zip(weights,g))
    return weights
