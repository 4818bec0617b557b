"""Closed-form maps of every space, and the new pairs that these maps agree on."""

import math
from dataclasses import dataclass, replace

import torch
from torch import Tensor

from wordbridge.compute.csls import NEIGHBORS
from wordbridge.compute.search import listed_dots, top_k, top_k_both
from wordbridge.fitting.data import Maps, TrainingData
from wordbridge.fitting.seeds.weighted import Seeds
from wordbridge.fitting.tensors import Both
from wordbridge.maps.induction import INDUCTION_WORDS, Matches, numbered, without_seed_words
from wordbridge.maps.problem import Linear, Map, project
from wordbridge.maps.vecmap import two_sided

# A word's best partner under a later map is nearly always among this many of its best partners under an earlier map.
SHORTLIST = 16
# The least sure of the mutual pairs are mostly wrong.
INDUCED_SHARE = 0.65


def closed_forms(data: TrainingData, seeds: Seeds) -> Maps:
    """Returns the two-sided map of each space, or the identity where both languages are in it already."""
    maps = {name: Map(Linear()) for name, space in data.spaces.items() if space.shrinkage is None}
    for name, space in data.spaces.items():
        if space.shrinkage is not None:
            inside = seeds.within(*map(len, space.vectors))
            x, z = (space.vectors[side][inside.pairs[:, side]] * inside.weights.sqrt()[:, None] for side in (0, 1))
            source, target = two_sided(x, z, space.shrinkage)
            maps[name] = Map(Linear(source), Linear(target))
    return maps


@dataclass(frozen=True)
class Inducer:
    """Holds each frequent word's likely partners, so that a round of induction needs no pass over all pairs."""

    data: TrainingData
    shortlists: Both

    @classmethod
    def searched(cls, data: TrainingData, maps: Maps) -> "Inducer":
        forward, backward = top_k_both(*blended(data, maps), SHORTLIST, exact=False)
        return cls(data, (forward.ids, backward.ids))

    def searched_again_for(self, pairs: Tensor, vectors: Both) -> "Inducer":
        """Searches anew for these pairs' words, whose lists came from maps that had seen them."""
        forward, backward = shortlists = [ids.clone() for ids in self.shortlists]
        for side, ids in enumerate(shortlists):
            rows = pairs[pairs[:, side] < len(ids), side].unique()
            if len(rows):
                ids[rows] = top_k(vectors[side][rows], vectors[1 - side], SHORTLIST, exact=False).ids
        return replace(self, shortlists=(forward, backward))

    def induce(self, seeds: Tensor, vectors: Both) -> Tensor:
        """Returns the surest of the words that are each other's best by CSLS, and that the seeds lack: (pairs, 2).

        `vectors` are the frequent words, `blended` under the latest maps.
        """
        rarity_weight = self.data.profile.rarity_weight
        cosines = [listed_dots(vectors[side], vectors[1 - side], ids) for side, ids in enumerate(self.shortlists)]
        penalties = [
            listed.topk(min(NEIGHBORS, listed.shape[1])).values.mean(1) / 2
            + rarity_weight * listed.new_tensor(language.lexicon.features["rarity"][: len(listed)].copy())
            for listed, language in zip(cosines, self.data.languages, strict=True)
        ]
        scores, partners = [], []
        for side, ids in enumerate(self.shortlists):
            best, places = (cosines[side] - penalties[1 - side][ids]).max(1, keepdim=True)
            scores.append(best[:, 0] - penalties[side])
            partners.append(numbered(ids.gather(1, places)[:, 0]))
        induced = without_seed_words(seeds, Matches(partners[0], partners[1].flip(1), *scores).mutual())
        return self.data.problem.without_rejected(induced[: math.ceil(INDUCED_SHARE * len(induced))])


def blended(data: TrainingData, maps: Maps, words: int = INDUCTION_WORDS, coarse: bool = True) -> Both:
    """Returns the frequent words of each side, such that an inner product is the blend of their cosines.

    With `coarse`, the vectors are in the coarse type, which is enough to induce pairs with.
    """

    def joined(side: int) -> Tensor:
        count, spaces = min(words, data.sizes[side]), data.spaces
        parts = [
            spaces[name].weights.words ** 0.5 * project(one[side], spaces[name].vectors[side][:count], coarse)
            for name, one in maps.items()
        ]
        return torch.cat(parts, 1)

    return joined(0), joined(1)
