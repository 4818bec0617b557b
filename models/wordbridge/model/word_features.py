"""What a word's spelling and lemma say about it, as one record of numbers."""

from collections.abc import Callable, Sequence
from typing import Any
from zlib import crc32

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Prefix

from wordbridge.analysis.lemmas import STEM_LETTERS
from wordbridge.analysis.shapes import is_word
from wordbridge.model.arrays import NO_ROW, Floats, Rows

WordFeatures = NDArray[Any]

# Parts of the spelling, each kept as a hash.
SLICES = {
    "last 1": slice(-1, None),
    "last 2": slice(-2, None),
    "last 3": slice(-3, None),
    "first 2": slice(2),
    "first 4": slice(4),
    "first 6": slice(6),
}
FIELDS = np.dtype(
    [
        *((name, np.uint32) for name in SLICES),
        ("inflection", np.uint32),  # How its ending differs from its lemma's; 0 for a lemma.
        ("family", np.int32),  # The number that all forms of its lemma share, or NO_ROW.
        ("base", np.int32),  # The row of the word that is left without a prefix, or NO_ROW.
        ("prefix", np.uint32),  # That prefix, or 0.
        ("base cosine", np.float32),
        ("length", np.float32),
        ("rarity", np.float32),
        ("is word", np.bool_),
    ],
    align=True,
)

MAX_PREFIX_LETTERS = 4
# A word that only happens to end in another ("sample", "ample") has a lower cosine with it than this.
MIN_BASE_COSINE = 0.3
# Among the most frequent words, a difference in rank says little.
RANK_OFFSET = 200.0


def rarity_of(rows: NDArray[Any]) -> Floats:
    """Returns the log of each row's rank, with the most frequent words drawn together."""
    return np.log(rows.astype(np.float32) + RANK_OFFSET)


def word_features(words: Sequence[str], lemmas: Sequence[str], families: Rows, rarity: Floats | float) -> WordFeatures:
    """Returns a record of `FIELDS` for each word. `add_bases` fills in those of its prefix."""
    lower = [word.lower() for word in words]
    features = np.zeros(len(words), FIELDS)
    for name, part in SLICES.items():
        features[name] = _hashes([word[part] for word in lower])
    features["inflection"] = _hashes(list(map(_inflection, lower, lemmas)))
    features["family"], features["base"], features["rarity"] = families, NO_ROW, rarity
    features["length"] = np.log1p([len(word) for word in words])
    features["is word"] = list(map(is_word, words))
    return features


def add_bases(
    features: WordFeatures,
    words: Sequence[str],
    find: Callable[[str], int | None],
    cosines: Callable[[Rows, Rows], Floats],
) -> None:
    """Fills in each word's prefix and base, such as "official" for "unofficial".

    `cosines` takes places among `words`, and rows of the vocabulary.
    """
    for size in range(1, MAX_PREFIX_LETTERS + 1):
        found = [
            (place, row)
            for place, word in enumerate(words)
            if len(word) - size >= STEM_LETTERS and (row := find(word[size:].lower())) is not None
        ]
        places, rows = np.array(found, np.int64).reshape(-1, 2).T
        near = cosines(places, rows)
        kept = near > np.maximum(features["base cosine"][places], MIN_BASE_COSINE)
        places = places[kept]
        features["base"][places], features["base cosine"][places] = rows[kept], near[kept]
        features["prefix"][places] = _hashes([words[place][:size].lower().rstrip("-") for place in places])


def _inflection(word: str, lemma: str) -> str:
    if word == lemma:
        return ""
    shared = Prefix.similarity(word, lemma)
    # Only the ends, so that irregular words fall into a few kinds.
    return f"{word[shared:][-4:]} {lemma[shared:][-2:]}"


def _hashes(parts: list[str]) -> list[int]:
    return [crc32(part.encode(errors="replace")) for part in parts]
