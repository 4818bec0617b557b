"""One language's half of a model, and its words as queries."""

from dataclasses import dataclass, field, fields
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from wordbridge.model.arrays import Floats, Rows
from wordbridge.model.habits import Habits
from wordbridge.model.lexicon import Lexicon
from wordbridge.model.spaces import FAMILY, Rivals, Space
from wordbridge.model.traits import Traits
from wordbridge.store.bundle import Array


@dataclass(frozen=True)
class Queries:
    """All that is known of some words, whether or not the vocabulary has them."""

    rows: Rows  # NO_ROW for a word outside the vocabulary.
    traits: Traits
    latin: NDArray[np.bytes_]
    images: dict[str, Floats]  # By the name of the space.
    hubness: Floats | None = None  # Where it is not known, the candidates give it.
    parts: Rows | None = None
    # For guesses only: what the vector was made from, and how sure that is.
    grounds: dict[str, Floats] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, chosen: Any) -> Self:
        def part(value: Any) -> Any:
            if isinstance(value, dict):
                return {name: array[chosen] for name, array in value.items()}
            return None if value is None else value[chosen]

        return type(self)(*(part(getattr(self, one.name)) for one in fields(self)))


@dataclass(frozen=True)
class Side:
    """A named method has only the main space, and no rivals or habits."""

    lexicon: Lexicon
    spaces: dict[str, Space]
    hubness: Array
    appeal: Array  # What each word adds to its blended cosine as a candidate.
    rivals: Rivals | None = None
    habits: Habits | None = None  # With this language as the source.

    @property
    def is_word(self) -> NDArray[np.bool_]:
        return self.lexicon.is_word

    def queries(self, rows: Rows) -> Queries:
        """For words of the lexicon."""
        lexicon = self.lexicon
        images = {name: space.images[self.places(name, rows)] for name, space in self.spaces.items()}
        parts = None if lexicon.parts is None else lexicon.parts[rows]
        return Queries(rows, lexicon.traits[rows], lexicon.latin[rows], images, self.hubness[rows], parts)

    def places(self, space: str, rows: Rows) -> Rows:
        """Where words stand among the images of a space."""
        return self.lexicon.family[rows].astype(np.int64) if space == FAMILY else rows
