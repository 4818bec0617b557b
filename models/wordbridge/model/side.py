"""One language's half of a model, and its words as queries."""

from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Annotated, Any, Self

import numpy as np
from numpy.typing import NDArray

from wordbridge.model.arrays import Floats, Rows, on_grid
from wordbridge.model.lexicon import Lexicon
from wordbridge.model.seed_statistics import SeedStatistics
from wordbridge.model.spaces import FORMS, MAIN, Embeddings, Rivals
from wordbridge.model.word_features import WordFeatures
from wordbridge.store.bundle import MAY_BE_ELSEWHERE, Array, stored

# A source's own arrays for one side, under names of its choice. The names are stored, and so are part of the format.
Tables = dict[str, Array]


@dataclass(frozen=True)
class Queries:
    """All that is known of some words, whether or not the vocabulary has them. Each array has a row for each."""

    rows: Rows  # NO_ROW for a word outside the vocabulary. A seed that training treats as unknown keeps its row.
    features: WordFeatures
    latin: NDArray[np.bytes_]
    embeddings: dict[str, Floats]  # By the name of the space.
    hubness: Floats | None = None  # The words' r-terms. If None, they are computed from the candidates.
    # For guesses only: what the vector was made from, and how sure that is.
    guess_features: dict[str, Floats] = field(default_factory=dict)
    # For words outside the lexicon only: what a source's `describe` has found, for its own later use.
    found: dict[str, NDArray[Any]] = field(default_factory=dict)

    @property
    def is_guess(self) -> bool:
        return bool(self.guess_features)

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, chosen: Any) -> Self:
        def part(value: Any) -> Any:
            if isinstance(value, dict):
                return {name: array[chosen] for name, array in value.items()}
            return None if value is None else value[chosen]

        return type(self)(*(part(getattr(self, one.name)) for one in fields(self)))

    def with_embeddings(self, space: str, embeddings: Floats) -> Self:
        return replace(self, embeddings=self.embeddings | {space: embeddings})

    def with_found(self, name: str, values: NDArray[Any]) -> Self:
        return replace(self, found=self.found | {name: values})


@stored("lexicon", "spaces", "hubness", "bias", "rivals", "seed_statistics", "tables", "candidates")
@dataclass(frozen=True)
class Side:
    """All that a model knows of one language. What no source of its profile has fitted is None or empty."""

    lexicon: Annotated[Lexicon, *MAY_BE_ELSEWHERE]
    spaces: dict[str, Embeddings]
    hubness: Array  # Each word's r-term in the main space.
    bias: Array  # What each word adds to its blended cosine as a candidate.
    rivals: Rivals | None = None
    seed_statistics: SeedStatistics | None = None  # With this language as the source.
    tables: dict[str, Tables] = field(default_factory=dict)  # By the name of the source of evidence.
    # What training's search found for the most frequent words: (words, candidates). Any others are searched live.
    candidates: Array | None = None

    @cached_property
    def seeds_on_grid(self) -> Floats:
        """The seeds' own words in the main space: (seeds, dimensions)."""
        assert self.seed_statistics is not None
        return on_grid(self.embed(MAIN, self.seed_statistics.seeds[:, 0]))

    @property
    def is_word(self) -> NDArray[np.bool_]:
        return self.lexicon.is_word

    def queries(self, rows: Rows) -> Queries:
        """Returns words of the lexicon as queries."""
        embeddings = {name: self.embed(name, rows) for name in self.spaces}
        return Queries(rows, self.lexicon.features[rows], self.lexicon.latin[rows], embeddings, self.hubness[rows])

    def embed(self, space: str, rows: Rows) -> Floats:
        """Returns the words' vectors in a space: (*rows.shape, dimensions)."""
        return self.spaces[space].take(self.places(space, rows))

    def places(self, space: str, rows: Rows) -> Rows:
        """Returns where words stand among the vectors of a space."""
        return self.lexicon.family[rows].astype(np.int64) if space == FORMS else rows
