"""The languages' own vectors, which every profile maps into the main space."""

from dataclasses import dataclass
from typing import Self

from wordbridge.fitting.data import InputSpace, Source, TrainingData
from wordbridge.model.spaces import MAIN

# What is added to each variance before whitening, in units of their mean.
SHRINKAGE = 0.1


@dataclass(frozen=True)
class Vectors(Source):
    name: str = MAIN

    def prepare(self, data: TrainingData) -> tuple[TrainingData, Self]:
        source, target = data.languages
        projections = source.normalized.projection, target.normalized.projection
        space = InputSpace((source.vectors, target.vectors), self.weights, projections, SHRINKAGE)
        return data.with_space(self.name, space), self
