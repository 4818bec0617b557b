"""What is known of one language's words, whatever the dictionary."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_64_intdigest

from wordbridge.analysis.lemmas import lemma_dictionary, stems
from wordbridge.analysis.subwords import sequences
from wordbridge.model.arrays import NO_ROW, Floats, Rows, place_among
from wordbridge.store.bundle import Array, stored

# Long enough to be typical of a language, and short enough for its vocabulary to hold nearly all that it allows.
FAMILIAR_LETTERS = (3, 4)
TERM_PARTS = 4


@stored("lemmatizer", "heads", "members", "bounds", "keys", "keyed")
@dataclass(frozen=True)
class Families:
    """The forms of each lemma. The families are numbered in the order of their most frequent forms."""

    lemmatizer: str | None  # The lemmatiser's language, or None where the families were learned from the vectors.
    heads: Array  # For each family, the row of its lemma or else of its most frequent form.
    members: Array  # Family f is `members[bounds[f]:bounds[f + 1]]`, most frequent first.
    bounds: Array
    keys: Array  # Sorted hashes of lemmas, or of stems.
    keyed: Array  # The family of each key.

    def of(self, family: int) -> Rows:
        """Returns the rows of a family's forms, the most frequent first."""
        return self.members[self.bounds[family] : self.bounds[family + 1]]

    def firsts(self, families: Rows, count: int) -> Rows:
        """Returns each family's most frequent forms: (*families.shape, count), padded with NO_ROW."""
        places = self.bounds[families, None] + np.arange(count)
        is_there = (places < self.bounds[families + 1, None]) & (families[..., None] != NO_ROW)
        return np.where(is_there, self.members[np.minimum(places, len(self.members) - 1)], NO_ROW)

    def look_up(self, word: str) -> tuple[int, str | None]:
        """Returns any word's family or NO_ROW, and its lemma if there is a lemmatiser."""
        dictionary = lemma_dictionary(self.lemmatizer) if self.lemmatizer else None
        lemma = dictionary.lemma(word) if dictionary else None
        places = place_among(self.keys, key_hashes(stems(word.lower()) if lemma is None else [lemma]))
        return next((int(self.keyed[place]) for place in places if place < len(self.keys)), NO_ROW), lemma


@stored("table", "shortest", "longest", "scales")
@dataclass(frozen=True)
class Subwords:
    """Vectors of letter sequences, from fastText or learned from the vocabulary."""

    table: Array
    shortest: int
    longest: int
    scales: Array | None = None  # For each row, where the table is kept at one byte a value.

    def vectors(self, words: Sequence[str], power: float = 1.0) -> Floats:
        """Returns each word's sum, divided by this power of its number of sequences: (words, dimensions)."""
        found = sequences(words, self.shortest, self.longest, len(self.table))
        return found.sums(self.table, self.scales) / np.maximum(found.counts, 1).astype(np.float32)[:, None] ** power


@stored("features", "latin", "is_word", "families", "letter_vectors", "familiar", "subwords", "parts", "entries")
@dataclass(frozen=True)
class Lexicon:
    """The words that the model was fitted on: in a very large vocabulary, the most frequent."""

    features: Array
    latin: Array
    is_word: Array  # For the whole vocabulary.
    families: Families
    letter_vectors: Subwords  # Predicts the normalised vector of a word in lower case.
    familiar: Array  # By hash, the letter sequences that the vocabulary has.
    subwords: Subwords | None = None
    parts: Array | None = None  # For a language made from text: the rows of each term's words, padded with NO_ROW.
    # For a language made from text: how its rows are forms of terms, as `store.terms.ENTRY`.
    entries: Array | None = None

    def __len__(self) -> int:
        return len(self.features)

    @cached_property
    def family(self) -> NDArray[np.int32]:
        return np.ascontiguousarray(self.features["family"])

    @cached_property
    def plain_rows(self) -> Rows:
        """For a language made from text: the rows that are dictionary forms, and no fragments."""
        assert self.entries is not None
        return np.flatnonzero((self.entries["head"] == np.arange(len(self.entries))) & ~self.entries["is_fragment"])

    def familiarity(self, words: Sequence[str]) -> Floats:
        """Returns the share of each word's letter sequences that the language has. It is low for gibberish."""
        found = sequences([word.lower() for word in words], *FAMILIAR_LETTERS, len(self.familiar))
        return (found.sums(self.familiar) / np.maximum(found.counts, 1)).astype(np.float32)


def key_hashes(keys: Sequence[str]) -> NDArray[np.uint64]:
    return np.array([xxh3_64_intdigest(key.encode(errors="replace")) for key in keys], np.uint64)
