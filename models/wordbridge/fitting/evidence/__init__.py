"""The sources of evidence, as training fits them. The file of the same name in `model/evidence/` ranks with each."""

from dataclasses import dataclass, field
from typing import ClassVar, Self

from wordbridge.fitting.data import TrainingData, Weights
from wordbridge.fitting.sides import Fit
from wordbridge.model.scoring import Calibration


@dataclass(frozen=True)
class Source:
    """One thing that is known about a pair, with its weights in a profile. As it is, it has nothing to fit."""

    name: str
    weights: Weights = field(default_factory=Weights)  # For a source that adds a space.
    # The weights of features, by their full names, in the fixed rules that rank before any example has been seen.
    word_rule: dict[str, float] = field(default_factory=dict)
    guess_rule: dict[str, float] = field(default_factory=dict)
    # Rates words where no pairs can be held out. Only for a source that makes the fixed rule alike for every pair.
    calibration: Calibration | None = None

    # Whether `prepare` builds on the other sources' spaces, and so must run again if one is added late.
    reads_spaces: ClassVar[bool] = False

    def prepare(self, data: TrainingData) -> tuple[TrainingData, Self] | None:
        """Runs once, in the profile's order. Returns None if the source has nothing to say about this pair.

        Otherwise it returns the data with any space or seeds that it adds, and itself with whatever `fit` will need.
        """
        return data, self

    def fit(self, fit: Fit) -> None:
        """Adds to `fit.sides` what ranking will need. It runs for the final model, and for each fold.

        It may learn from `fit.seeds`, but not from the dictionary in `fit.data`, which has the fold's answers.
        """
