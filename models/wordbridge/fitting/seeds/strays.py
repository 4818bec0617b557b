"""Finds a vocabulary's strays: words of another language, such as French `la` in English vectors.

Such words stand in the same foreign sentences, so they are each other's nearest words. A word that is only spelled
like a foreign one, or a loan such as `email`, lies among the words of its own language.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from wordbridge.analysis.codes import is_same_language
from wordbridge.analysis.matching import fold
from wordbridge.model.arrays import Floats, highest

FOREIGN_WORDS = 1000
# A suspect's rank here is at least `RARER` times its rank in its own language. The offset keeps the very first ranks
# from deciding.
RARER, RANK_OFFSET = 3, 20
NEIGHBORS, FOREIGN_NEIGHBORS = 10, 5
# Among fewer words for each suspect, suspects are neighbours by chance.
WORDS_FOR_EACH = 20
SEARCHED_WORDS = 50_000
# What a stray loses as a candidate. The penalty is more than any difference between cosines.
STRAY_PENALTY = 4.0


class FrequentWords(NamedTuple):
    """A language's most frequent words, and their vectors at unit length."""

    language: str
    words: Sequence[str]
    vectors: Floats


def stray_rows(own: FrequentWords, other: FrequentWords) -> list[int]:
    """Returns the rows of `own` that are frequent words of the `other` language."""
    if is_same_language(own.language, other.language):
        return []
    foreign = {word.lower(): rank for rank, word in reversed(list(enumerate(other.words[:FOREIGN_WORDS])))}
    ranks = ((row, foreign.get(word.lower())) for row, word in enumerate(own.words) if word.isalpha())
    suspects = np.array([row for row, rank in ranks if rank is not None and row > RARER * (rank + RANK_OFFSET)], int)
    vectors = own.vectors[:SEARCHED_WORDS]
    if not len(suspects) or len(vectors) < WORDS_FOR_EACH * len(suspects):
        return []
    nearest = highest(own.vectors[suspects] @ vectors.T, NEIGHBORS + 1)
    is_foreign = np.isin(nearest, suspects) & (nearest != suspects[:, None])
    strays: list[int] = suspects[is_foreign.sum(1) >= FOREIGN_NEIGHBORS].tolist()
    return strays


def stray_seeds(seeds: Iterable[tuple[int, int]], source: FrequentWords, target: FrequentWords) -> set[tuple[int, int]]:
    """Returns the seeds that pair a word with its own stray, as `la la` does."""
    inside = ((row, other) for row, other in seeds if row < len(source.words) and other < len(target.words))
    alike = [(row, other) for row, other in inside if fold(source.words[row]) == fold(target.words[other])]
    if not alike:
        return set()
    sources, targets = set(stray_rows(source, target)), set(stray_rows(target, source))
    return {(row, other) for row, other in alike if row in sources or other in targets}
