"""The words by which Unicode's CLDR names the same thing in both languages."""

from dataclasses import dataclass
from typing import Self

from wordbridge.fitting.data import Fit, Source, TrainingData
from wordbridge.fitting.evidence.segments import keep_partners
from wordbridge.fitting.seeds.weighted import Seeds
from wordbridge.model.evidence.cldr import CLDR


@dataclass(frozen=True)
class Cldr(Source):
    """Uses CLDR's pairs only as seeds and evidence, and not as answers: `turkey` and `check` have other senses too."""

    name: str = CLDR

    def prepare(self, data: TrainingData) -> tuple[TrainingData, Self] | None:
        if not data.named:
            return None
        if data.is_borrowed:  # The pairs are seeds already.
            return data, self
        return data.with_seeds(Seeds.of(data.named.pairs)), self

    def fit(self, fit: Fit) -> None:
        assert fit.data.named is not None
        keep_partners(fit, self.name, fit.data.named)
