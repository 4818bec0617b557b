"""What the dictionary's pairs show of how words are translated: which endings go together, and so on."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from wordbridge.model.arrays import NO_ROW, Floats, Rows, place_among
from wordbridge.model.word_features import WordFeatures
from wordbridge.store.bundle import Array, stored

# A kind of inflection counts as unlisted if the dictionary has it under half as often as the vocabulary does.
UNLISTED_ODDS = float(np.log(0.5))


@stored("keys", "odds")
@dataclass(frozen=True)
class Odds:
    """For one feature: the log of how much more often the dictionary lists each value than the vocabulary has it."""

    keys: Array
    odds: Array  # With a last entry for other values.

    def of(self, values: Array) -> Floats:
        return self.odds[place_among(self.keys, values)]


@stored("source_feature", "source_keys", "target_kinds", "table")
@dataclass(frozen=True)
class Association:
    """The log of how much more often a source feature and a target feature go together in the seeds than by chance."""

    source_feature: str
    source_keys: Array
    target_kinds: Array  # For each target word, its column of `table`.
    table: Array  # With a last row and column for other values.

    def of(self, source: WordFeatures, candidates: Rows) -> Floats:
        kinds = place_among(self.source_keys, source[self.source_feature])
        return self.table.ravel()[kinds[:, None] * self.table.shape[1] + self.target_kinds[candidates]]


@stored(
    "seeds",
    "seed_families",
    "owners",
    "family_owners",
    "inflections",
    "listed",
    "associations",
    "avoids_forms",
)
@dataclass(frozen=True)
class SeedStatistics:
    """What the seeds show in one direction."""

    seeds: Array  # (source row, target row), sorted by the source's family.
    seed_families: Array
    owners: Array  # For each target word, a seed that has it, or NO_ROW.
    family_owners: Array  # For each target family, a seed that has one of its forms, or NO_ROW.
    inflections: Odds  # The odds of the source words' inflections.
    listed: dict[str, Array]  # For each target word, how typical it is of those that the dictionary lists.
    associations: dict[str, Association]
    # Whether the dictionary avoids inflected words. It must, if this language has more forms than the other.
    avoids_forms: bool

    def is_unlisted(self, inflections: Array) -> NDArray[np.bool_]:
        """Returns whether each inflection is of a kind that the dictionary does not list."""
        return (inflections != 0) & ((self.inflections.of(inflections) < UNLISTED_ODDS) | self.avoids_forms)

    def form_translations(self, features: WordFeatures, rows: Rows, count: int) -> Rows:
        """Returns the translations of each word's other forms: (words, count), padded with NO_ROW."""
        places = np.searchsorted(self.seed_families, features["family"])[:, None] + np.arange(count)
        inside = np.minimum(places, len(self.seeds) - 1)
        is_same_family = (places == inside) & (self.seed_families[inside] == features["family"][:, None])
        return np.where(is_same_family & (self.seeds[inside, 0] != rows[:, None]), self.seeds[inside, 1], NO_ROW)
