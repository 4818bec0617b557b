"""Gives a phrase, or a compound, the mean of its words in the blend of the other spaces."""

from dataclasses import dataclass
from typing import ClassVar, Self

import torch
from torch import Tensor
from torch.nn.functional import embedding_bag, normalize

from wordbridge.fitting.data import InputSpace, Source, TrainingData
from wordbridge.fitting.evidence.contexts import principal_axes
from wordbridge.fitting.seeds.induction import blended, closed_forms
from wordbridge.fitting.seeds.weighted import Seeds
from wordbridge.model.arrays import NO_ROW
from wordbridge.model.evidence.parts import PARTS
from wordbridge.model.lexicon import Lexicon


@dataclass(frozen=True)
class Parts(Source):
    """Adds a space in which a term is the mean of its words.

    The maps are fitted on the first pairs alone, so that a seed can still be held out afterwards.
    """

    name: str = PARTS
    reads_spaces: ClassVar[bool] = True

    def prepare(self, data: TrainingData) -> tuple[TrainingData, Self]:
        assert data.first_pairs is not None
        words = blended(data, closed_forms(data, Seeds.of(data.first_pairs)), max(data.sizes), coarse=False)
        axes = principal_axes(words)
        x, z = (_composed(normalize(words[side] @ axes), data.languages[side].lexicon) for side in (0, 1))
        return data.with_space(self.name, InputSpace((x, z), self.weights)), self


def _composed(words: Tensor, lexicon: Lexicon) -> Tensor:
    assert lexicon.parts is not None
    parts = torch.tensor(lexicon.parts, device=words.device).long()
    return normalize(embedding_bag(parts.clamp(min=0), words, per_sample_weights=(parts != NO_ROW).float(), mode="sum"))
