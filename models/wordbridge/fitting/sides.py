"""Embeds both languages' words under a set of maps, and lets each source of evidence add its part."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from wordbridge.fitting.data import Fit, Maps, TrainingData
from wordbridge.fitting.seeds.strays import STRAY_PENALTY
from wordbridge.fitting.seeds.weighted import Seeds
from wordbridge.fitting.tensors import Both, as_array, followed_by
from wordbridge.maps.problem import Map, project
from wordbridge.model.side import Side
from wordbridge.model.spaces import MAIN, Embeddings


def fit_sides(data: TrainingData, maps: Maps, seeds: Seeds, final: Fit | None = None, whole: bool = False) -> Fit:
    """Returns the sides under these maps. With `whole`, words past the lexicons get a place in the main space too."""
    embeddings = {name: _embedded(data, name, maps[name], whole and name == MAIN, bool(final)) for name in data.spaces}
    fit = Fit(data, maps, seeds.within(*data.sizes), embeddings, final)
    for side, language in enumerate(data.languages):
        spaces = {name: _space(fit, name, side) for name in data.spaces}
        bias = np.zeros(len(language.lexicon), np.float32)
        fit.sides.append(Side(language.lexicon, spaces, as_array(fit.r_terms[side]), bias))
    for source in data.sources:
        source.fit(fit)
    for side in (0, 1):
        fit.change(side, bias=_with_penalties(fit.sides[side], data, data.strays[side]))
    return fit


def _embedded(data: TrainingData, name: str, maps: Map, whole: bool, coarse: bool) -> Both:
    """Returns a space's vectors under its maps.

    A fold's vectors are multiplied in the `coarse` type, which is quicker.
    """
    space = data.spaces[name]

    def embedded(side: int) -> Tensor:
        normalized, vectors = data.languages[side].normalized, space.vectors[side][: data.sizes[side]]
        if whole and len(normalized.language.words) > len(vectors):
            return normalized.embed(maps[side])
        return vectors if space.shrinkage is None else project(maps[side], vectors, coarse, torch.float32)

    return embedded(0), embedded(1)


def _space(fit: Fit, name: str, side: int) -> Embeddings:
    space = fit.data.spaces[name]
    projection = space.projections and followed_by(space.projections[side], fit.maps[name][side])
    hubness = as_array(space.r_terms[side]) if space.shrinkage is None else None
    return Embeddings(as_array(fit.embeddings[name][side]), projection, hubness=hubness)


def _with_penalties(side: Side, data: TrainingData, strays: Sequence[int]) -> np.ndarray:
    """Returns the side's bias with the penalties for hubs, rare words and strays, around a mean of 0."""
    rarity = data.profile.rarity_weight * side.lexicon.features["rarity"]
    bias = side.bias - (data.spaces[MAIN].weights.words * side.hubness[: len(side.lexicon)] / 2 + rarity)
    for name, space in data.spaces.items():
        if (hubness := side.spaces[name].hubness) is not None:
            bias -= space.weights.words * hubness / 2
    bias -= bias.mean()
    bias[[row for row in strays if row < len(bias)]] -= STRAY_PENALTY
    return bias
