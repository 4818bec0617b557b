"""Puts both languages' words where a set of maps carries them, and lets each source of evidence add its part."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any

import numpy as np
import torch
from torch import Tensor

from wordbridge.compute.csls import NEIGHBORS
from wordbridge.compute.search import top_k_both
from wordbridge.compute.selection import Best
from wordbridge.compute.threads import side_by_side
from wordbridge.fitting import passes
from wordbridge.fitting.data import TrainingData
from wordbridge.fitting.seeds.strays import STRAY_PENALTY
from wordbridge.fitting.seeds.weighted import Seeds
from wordbridge.fitting.tensors import Both, as_array, followed_by
from wordbridge.maps.problem import Map, project
from wordbridge.model.side import Side, Tables
from wordbridge.model.spaces import MAIN, Embeddings
from wordbridge.progress import SILENT

Maps = dict[str, Map]  # By the name of the space.


@dataclass
class Fit:
    """The two sides of a model, under one set of maps: the final model's, or a fold's."""

    data: TrainingData
    maps: Maps
    seeds: Seeds  # Within the lexicons. A fold's lack its held-out pairs.
    embeddings: dict[str, Both]  # The sides' vectors, as tensors.
    final: "Fit | None" = None  # A fold may borrow from it what one pair hardly moves, and what costs a pass.
    sides: list[Side] = field(default_factory=list)

    def change(self, side: int, **fields: Any) -> None:
        self.sides[side] = replace(self.sides[side], **fields)

    def set_space(self, side: int, name: str, embeddings: Embeddings) -> None:
        self.change(side, spaces=self.sides[side].spaces | {name: embeddings})

    def set_tables(self, side: int, source: str, tables: Tables) -> None:
        """Keeps a source's arrays with one side. Ranking finds them in `Side.tables[source]`."""
        self.change(side, tables=self.sides[side].tables | {source: tables})

    def compact(self) -> None:
        """Keeps every space but the main one at a byte a value, as the model will, and lets go of its tensors."""
        spaces = [(side, name) for name in self.sides[0].spaces if name != MAIN for side in (0, 1)]
        tasks = [self.sides[side].spaces[name].compact for side, name in spaces]
        for (side, name), compact in zip(spaces, side_by_side(tasks, SILENT, "compacting"), strict=True):
            self.set_space(side, name, compact)
        self.embeddings = {MAIN: self.embeddings[MAIN]}

    def of_lexicons(self, space: str) -> Both:
        """Returns a space's embeddings, without the words of a very large vocabulary that lie past its lexicon."""
        (x, z), (sources, targets) = self.embeddings[space], self.data.sizes
        return x[:sources], z[:targets]

    @cached_property
    def nearest(self) -> tuple[Best, Best]:
        """Each word's nearest words of the other lexicon, in the main space."""
        report = partial(self.data.progress.update, "CSLS r-terms")
        return top_k_both(*self.of_lexicons(MAIN), NEIGHBORS, report=report)

    @cached_property
    def r_terms(self) -> Both:
        """The r-terms of CSLS in the main space, for every word that has been embedded."""
        if self.final:
            x, z = (self.data.problem.x.new_tensor(side.hubness[: len(side.lexicon)]) for side in self.final.sides)
            return x, z
        if passes.is_large(*self.embeddings[MAIN]):
            return passes.bounded_r_terms(*self.embeddings[MAIN], self.data.progress)
        return self.nearest[0].scores.mean(1), self.nearest[1].scores.mean(1)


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
    """Returns a space's vectors under its maps. A fold's are multiplied in the `coarse` type, which is quicker."""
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
    """Returns the side's bias, less what hubs, rare words and strays lose as candidates, around a mean of 0."""
    rarity = data.profile.rarity_weight * side.lexicon.features["rarity"]
    bias = side.bias - (data.spaces[MAIN].weights.words * side.hubness[: len(side.lexicon)] / 2 + rarity)
    for name, space in data.spaces.items():
        if (hubness := side.spaces[name].hubness) is not None:
            bias -= space.weights.words * hubness / 2
    bias -= bias.mean()
    bias[[row for row in strays if row < len(bias)]] -= STRAY_PENALTY
    return bias
