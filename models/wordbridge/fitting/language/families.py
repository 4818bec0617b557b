"""Groups a vocabulary into the forms of each lemma."""

from collections import defaultdict

import numpy as np
from rapidfuzz.distance import Prefix

from wordbridge.analysis.lemmas import ENDING_LETTERS, STEM_LETTERS, stems
from wordbridge.model.arrays import Floats, Rows, unit
from wordbridge.model.lexicon import Families, key_hashes

# Without a lemmatiser, two forms must be nearer than this share of random pairs of words are.
CHANCE_QUANTILE = 0.99
_RANDOM_PAIRS = 20_000


def group_forms(words: list[str], lemmas: list[str], lemmatizer: str | None) -> tuple[Families, Rows]:
    """Returns the families, and each word's family."""
    numbers: dict[str, int] = {}
    family = np.array([numbers.setdefault(lemma, len(numbers)) for lemma in lemmas])
    members = family.argsort(kind="stable")
    bounds = np.concatenate([[0], np.bincount(family).cumsum()])
    heads = members[bounds[:-1]]
    for row in reversed(range(len(words))):
        if words[row].lower() == lemmas[row]:
            heads[family[row]] = row
    if lemmatizer:
        keyed = list(numbers.items())
    else:
        keyed = [(stem, number) for lemma, number in numbers.items() for stem in stems(lemma)]
    keys, firsts = np.unique(key_hashes([key for key, _ in keyed]), return_index=True)
    owners = np.array([number for _, number in keyed], np.int32)[firsts]
    return Families(lemmatizer, heads, members, bounds, keys, owners), family


def learned_lemmas(words: list[str], vectors: Floats) -> list[str]:
    """Returns each word's lemma, as the vectors show it.

    The lemma is the nearest more frequent word that differs only in its ending, if that word is near enough.
    """
    lemmas = [word.lower() for word in words]
    one, other = np.random.default_rng(0).integers(len(words), size=(2, _RANDOM_PAIRS))
    bar = np.quantile((unit(vectors[one]) * unit(vectors[other])).sum(1), CHANCE_QUANTILE)
    heads: dict[str, list[int]] = defaultdict(list)
    for row, word in enumerate(lemmas):
        own = stems(word)
        rows = list({head: None for stem in own for head in heads.get(stem, ()) if _inflects(word, lemmas[head])})
        cosines = unit(vectors[rows]) @ unit(vectors[row]) if rows else None
        if cosines is not None and cosines.max() > bar:
            lemmas[row] = lemmas[rows[cosines.argmax()]]
        else:
            for stem in own:
                heads[stem].append(row)
    return lemmas


def _inflects(word: str, lemma: str) -> bool:
    """Returns whether the word and the lemma differ only in short endings. An ending has no digits."""
    shared = Prefix.similarity(word, lemma)
    endings = word[shared:] + lemma[shared:]
    is_short = shared >= max(STEM_LETTERS, len(word) - ENDING_LETTERS, len(lemma) - ENDING_LETTERS)
    return is_short and not any(map(str.isdigit, endings))
