"""Pools the forms of each lemma, which makes the vectors of rare forms less noisy."""

from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn.functional import normalize

from wordbridge.fitting.data import Fit, Source
from wordbridge.fitting.tensors import as_array
from wordbridge.model.lexicon import Lexicon
from wordbridge.model.spaces import FORMS, MAIN, Embeddings


@dataclass(frozen=True)
class LemmaForms(Source):
    name: str = FORMS

    def fit(self, fit: Fit) -> None:
        x, z = (family_means(fit.embeddings[MAIN][side], fit.sides[side].lexicon) for side in (0, 1))
        fit.embeddings[self.name] = x, z
        for side, means in enumerate((x, z)):
            fit.set_space(side, self.name, Embeddings(as_array(means)))


def family_means(embeddings: Tensor, lexicon: Lexicon) -> Tensor:
    """Returns the mean of each family's forms, at unit length: (families, dimensions)."""
    family = torch.tensor(lexicon.family, device=embeddings.device).long()
    sums = embeddings.new_zeros(int(family.max()) + 1, embeddings.shape[1])
    return normalize(sums.index_add_(0, family, embeddings[: len(family)]), out=sums)
