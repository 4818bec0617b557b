"""Finds the words that have strayed into a vocabulary from another language, as `la` has into English.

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
# A suspect's rank here is so many times its rank at home. The offset keeps the very first ranks from deciding.
RARER, RANK_OFFSET = 3, 20
NEIGHBORS, FOREIGN_NEIGHBORS = 10, 5
# Among fewer words for each suspect, suspects are neighbours by chance.
WORDS_FOR_EACH = 20
SEARCHED_WORDS = 50_000
# What a stray loses as a candidate. It is more than any difference between cosines.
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
    inside = (pair for pair in seeds if pair[0] < len(source.words) and pair[1] < len(target.words))
    alike = [pair for pair in inside if fold(source.words[pair[0]]) == fold(target.words[pair[1]])]
    sources, targets = (set(stray_rows(*both)) if alike else () for both in ((source, target), (target, source)))
    return {pair for pair in alike if pair[0] in sources or pair[1] in targets}
