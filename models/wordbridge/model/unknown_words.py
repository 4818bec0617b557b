"""Words that the lexicon lacks, and what the vocabulary knows of them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from wordbridge.analysis.shapes import is_word
from wordbridge.model.arrays import NO_ROW, Floats, Rows, unit
from wordbridge.model.lexicon import TERM_PARTS
from wordbridge.model.side import Side
from wordbridge.store.vocabulary import Vocabulary

Encode = Callable[[Sequence[str]], Floats]


class WordAnalysis(NamedTuple):
    """How a word outside the lexicon is made."""

    word: str
    lemma: str
    family: int  # Or NO_ROW.
    parts: list[str]
    basis: str  # The strongest evidence.


def find_in_lexicon(side: Side, vocabulary: Vocabulary, word: str) -> int | None:
    """Returns the word's row, whatever its letter case, if the model covers it."""
    row = vocabulary.find_folded(word)
    return row if row is not None and row < len(side.lexicon) else None


@dataclass(frozen=True)
class UnknownWords:
    """What a source of evidence is given to describe. Each list has an entry for each word."""

    analyses: Sequence[WordAnalysis]
    rows: Rows  # NO_ROW, or the row of a seed that training treats as unknown. That row is not used as evidence.
    side: Side
    vocabulary: Vocabulary
    encode: Encode | None

    @cached_property
    def words(self) -> list[str]:
        return [analysis.word for analysis in self.analyses]

    @cached_property
    def other_forms(self) -> list[list[int]]:
        """The rows of each word's other forms, the most frequent first."""
        families = self.side.lexicon.families
        return [
            [] if analysis.family == NO_ROW else [row for row in families.of(analysis.family) if row != own]
            for analysis, own in zip(self.analyses, self.rows.tolist(), strict=True)
        ]

    @cached_property
    def known_parts(self) -> list[list[int]]:
        """The rows of the words that each phrase or compound is made of."""
        found = (
            [find_in_lexicon(self.side, self.vocabulary, part) for part in analysis.parts if is_word(part)]
            for analysis in self.analyses
        )
        return [[row for row in rows if row is not None] for rows in found]

    @cached_property
    def term_parts(self) -> list[list[int]]:
        """The rarest parts, which carry a phrase's meaning. A word without any has its most frequent other form."""
        both = zip(self.known_parts, self.other_forms, strict=True)
        return [sorted(parts)[-TERM_PARTS:] or forms[:1] for parts, forms in both]

    def means(self, space: str, groups: list[list[int]]) -> Floats:
        """Returns each group of rows' mean in a space, at unit length: (groups, dimensions). An empty one gets 0."""
        return unit(np.stack([self.side.embed(space, np.array(rows, np.int64)).sum(0) for rows in groups]))

    def project(self, space: str, vectors: Floats) -> Floats:
        """Returns raw vectors, carried into a space."""
        projection = self.side.spaces[space].projection
        assert projection is not None
        return projection(vectors)
