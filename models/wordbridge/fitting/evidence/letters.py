"""A space of each word's letter pairs and triples. Its map is fitted on the seeds."""

from dataclasses import dataclass
from typing import Self

import torch

from wordbridge.analysis.letters import gram_vectors
from wordbridge.fitting.data import InputSpace, Source, TrainingData
from wordbridge.fitting.language.normalization import centered
from wordbridge.model.evidence.letters import LETTERS

# Letter sequences are sparse, so their variances need far more shrinking than those of vectors.
SHRINKAGE = 1.0


@dataclass(frozen=True)
class Letters(Source):
    name: str = LETTERS

    def prepare(self, data: TrainingData) -> tuple[TrainingData, Self]:
        (x, source), (z, target) = (
            centered(torch.from_numpy(gram_vectors(language.lexicon.latin)).to(data.device))
            for language in data.languages
        )
        # These vectors are held for the whole run, and counts of letters need no more than half precision.
        space = InputSpace((x.half(), z.half()), self.weights, (source, target), SHRINKAGE)
        return data.with_space(self.name, space), self
