"""How each recurring sequence is used: how evenly, and what stands beside it."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from wordbridge.model.arrays import NO_ROW, Floats, Rows
from wordbridge.spelling.tokens import is_word
from wordbridge.texts.corpus import BREAK, END, Corpus
from wordbridge.texts.sequences import Sequences

# About a page. A subject's own words gather on a few pages, while function words are on all.
PAGE_TOKENS = 600
# A function word is frequent, and very even; or fairly even, and hardly ever the last of a clause.
FUNCTION_SHARE, VERY_EVEN, FAIRLY_EVEN, SELDOM_LAST = 8e-4, 0.85, 0.72, 0.04
# In the language at large: no rarer word is a function word, and every more frequent one is.
GENERAL_RARE, GENERAL_FREQUENT = 2e-4, 3e-3
# With no such figures: function words are the most frequent, and make up no more than this share of any text.
FUNCTION_MASS = 0.5


@dataclass(frozen=True)
class Usage:
    """For each sequence."""

    evenness: Floats  # The pages that it is on, as a share of those that chance would give it.
    last: Rows  # How often it ends a clause.
    alone: Rows  # How often it is a whole clause, as a heading is, or is marked as a name by a capital.

    @classmethod
    def of(cls, corpus: Corpus, sequences: Sequences) -> "Usage":
        size, page_count = len(sequences.counts), 0.0
        pages, last, alone = np.zeros((3, size), np.int64)
        is_capital = np.array([one.strip()[:1].isupper() for one in corpus.spellings])
        is_name = _usually_capital(corpus, is_capital)
        for chunk in corpus:
            page_count += len(chunk.words) / PAGE_TOKENS
            is_marked = is_capital[chunk.spellings] & ~is_name[chunk.words] & (np.roll(chunk.words, 1) != BREAK)
            for length, numbers in enumerate(sequences.located(chunk.words), 1):
                places = np.flatnonzero(numbers != NO_ROW)
                found, before, after = numbers[places], places - 1, places + length
                pages += np.bincount(np.unique(places // PAGE_TOKENS * size + found) % size, minlength=size)
                is_last = chunk.words[after] == BREAK
                last += np.bincount(found[is_last], minlength=size)
                is_whole = (chunk.spellings[before] == END) & (chunk.spellings[after] == END)
                alone += np.bincount(found[is_whole | is_marked[places]], minlength=size)
        by_chance = page_count * -np.expm1(-sequences.counts / page_count)
        return cls(np.minimum(1, pages / by_chance).astype(np.float32), last, alone)


def _usually_capital(corpus: Corpus, is_capital: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Names, and in some languages all nouns. Their capitals mark nothing."""
    capitals, inside = np.zeros((2, len(corpus.words)))
    for chunk in corpus:
        places = np.flatnonzero(np.roll(chunk.words, 1) != BREAK)
        inside += np.bincount(chunk.words[places], minlength=len(inside))
        capitals += np.bincount(chunk.words[places], is_capital[chunk.spellings[places]], len(inside))
    return capitals > 0.9 * inside


def function_words(
    corpus: Corpus, sequences: Sequences, usage: Usage, general: Mapping[str, float]
) -> NDArray[np.bool_]:
    """For each word of the corpus. `general` has words' shares in the language at large, if those are known."""
    words = sequences.levels[0]
    counts, evenness = sequences.counts[: len(words)], usage.evenness[: len(words)]
    is_seldom_last = usage.last[: len(words)] < SELDOM_LAST * counts
    is_function = (evenness >= VERY_EVEN) | ((evenness >= FAIRLY_EVEN) & is_seldom_last)
    is_function &= counts >= FUNCTION_SHARE * corpus.counts.sum()
    if general:
        shares = np.array([general.get(corpus.words[word].strip("'"), 0.0) for word in words.tolist()])
        is_function = (is_function & (shares >= GENERAL_RARE)) | (shares >= GENERAL_FREQUENT)
    else:
        order = np.argsort(-counts, kind="stable")
        is_function[order[counts[order].cumsum() > FUNCTION_MASS * corpus.counts.sum()]] = False
    flags = np.array([bool(word) and not is_word(word) for word in corpus.words])  # Pieces such as l' and 's.
    flags[words[is_function]] = True
    return flags


def after_function_words(corpus: Corpus, sequences: Sequences, is_function: NDArray[np.bool_]) -> Rows:
    """How often each sequence follows one, as the name of a thing does."""
    counts = np.zeros(len(sequences.counts), np.int64)
    for chunk in corpus:
        follows = np.roll(is_function[chunk.words], 1)
        for numbers in sequences.located(chunk.words):
            counts += np.bincount(numbers[follows & (numbers != NO_ROW)], minlength=len(counts))
    return counts
