"""Closed-form maps of vectors and of letters, and the further pairs that they agree on."""

import math
from collections.abc import Callable, Collection
from dataclasses import dataclass, replace

import torch
from torch import Tensor

from wordbridge.compute.csls import NEIGHBORS
from wordbridge.compute.search import listed_dots, top_k, top_k_both
from wordbridge.fitting.material import Materials
from wordbridge.maps.induction import INDUCTION_WORDS, Matches, beside_seeds, numbered
from wordbridge.maps.problem import Linear, Map, Problem, project
from wordbridge.maps.vecmap import two_sided
from wordbridge.model.spaces import CONTEXTS, ENCODER, LETTERS, MAIN, PARTS, SHARED

# Letter sequences are sparse, so their variances need far more shrinking than those of vectors.
SHRINKAGE = {MAIN: 0.1, LETTERS: 1.0}
# Weights in the blend, which gave the most right first answers on held-out pairs.
BLEND = {MAIN: 1.0, LETTERS: 0.25, ENCODER: 0.6}
# The vectors of a small text are poor, so all else counts for more.
TEXT_BLEND = {MAIN: 0.3, LETTERS: 0.3, ENCODER: 1.0, CONTEXTS: 0.7, PARTS: 0.7}
RARITY_WEIGHT = 0.015
# A word's best partner under a later map is nearly always among so many under an earlier one.
SHORTLIST = 16
# The least sure of the mutual pairs are mostly wrong.
INDUCED_SHARE = 0.65

Maps = dict[str, Map]  # By the name of the space.


def blend_of(spaces: Collection[str]) -> dict[str, float]:
    return {name: weight for name, weight in (TEXT_BLEND if CONTEXTS in spaces else BLEND).items() if name in spaces}


def closed_forms(materials: Materials, pairs: Tensor) -> Maps:
    maps = {space: Map(Linear()) for space in SHARED if space in materials[0].sources}
    for space, shrinkage in SHRINKAGE.items():
        x, z = (material.sources[space].vectors for material in materials)
        inside = pairs[(pairs[:, 0] < len(x)) & (pairs[:, 1] < len(z))]
        source, target = two_sided(x[inside[:, 0]], z[inside[:, 1]], shrinkage)
        maps[space] = Map(Linear(source), Linear(target))
    return maps


@dataclass(frozen=True)
class Inducer:
    """Holds each frequent word's likely partners, so that a round of induction needs no pass over all pairs."""

    materials: Materials
    shortlists: tuple[Tensor, Tensor]
    allowed: Callable[[Tensor], Tensor]

    @classmethod
    def searched(cls, materials: Materials, maps: Maps, problem: Problem) -> "Inducer":
        forward, backward = top_k_both(*blended(materials, maps), SHORTLIST, exact=False)
        return cls(materials, (forward.ids, backward.ids), problem.allowed)

    def forgetting(self, pairs: Tensor, maps: Maps) -> "Inducer":
        """Searches anew for these pairs' words, whose lists came from maps that had seen them."""
        vectors = blended(self.materials, maps)
        forward, backward = shortlists = [ids.clone() for ids in self.shortlists]
        for side, ids in enumerate(shortlists):
            rows = pairs[pairs[:, side] < len(ids), side].unique()
            if len(rows):
                ids[rows] = top_k(vectors[side][rows], vectors[1 - side], SHORTLIST, exact=False).ids
        return replace(self, shortlists=(forward, backward))

    def induce(self, seeds: Tensor, maps: Maps) -> Tensor:
        """The surest of the words that are each other's best by CSLS, and that the seeds lack."""
        vectors = blended(self.materials, maps)
        cosines = [listed_dots(vectors[side], vectors[1 - side], ids) for side, ids in enumerate(self.shortlists)]
        penalties = [
            listed.topk(min(NEIGHBORS, listed.shape[1])).values.mean(1) / 2
            + RARITY_WEIGHT * listed.new_tensor(material.lexicon.traits["rarity"][: len(listed)].copy())
            for listed, material in zip(cosines, self.materials, strict=True)
        ]
        scores, partners = [], []
        for side, ids in enumerate(self.shortlists):
            best, places = (cosines[side] - penalties[1 - side][ids]).max(1, keepdim=True)
            scores.append(best[:, 0] - penalties[side])
            partners.append(numbered(ids.gather(1, places)[:, 0]))
        induced = beside_seeds(seeds, Matches(partners[0], partners[1].flip(1), *scores).mutual())
        return self.allowed(induced[: math.ceil(INDUCED_SHARE * len(induced))])


def blended(materials: Materials, maps: Maps, words: int = INDUCTION_WORDS) -> tuple[Tensor, Tensor]:
    """The frequent words, so that an inner product is the blend of their cosines."""
    source, target = (
        torch.cat(
            [
                blend_of(maps)[space] ** 0.5 * project(one[side], material.sources[space].vectors[:count])
                for space, one in maps.items()
            ],
            1,
        )
        for side, material in enumerate(materials)
        for count in [min(words, len(material.lexicon))]
    )
    return source, target
