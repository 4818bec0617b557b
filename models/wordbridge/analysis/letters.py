"""Spellings in forms that can be compared between scripts."""

from collections.abc import Sequence

import numpy as np
from anyascii import anyascii
from numpy.typing import NDArray
from rapidfuzz.distance import Indel, Prefix
from rapidfuzz.process import cpdist

# Longer words are told apart by their first letters well enough.
MAX_LETTERS = 40
# Enough for a word's twenty or so letter sequences to collide rarely, and few enough to learn a map from the seeds.
GRAM_DIMENSIONS = 256


def in_latin(words: Sequence[str]) -> NDArray[np.bytes_]:
    latin = [(word if word.isascii() else anyascii(word)).lower().replace("\0", "") for word in words]
    return np.array([word[:MAX_LETTERS] or "?" for word in latin], "S")


def likeness(words: NDArray[np.bytes_], others: NDArray[np.bytes_]) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """Returns the share of letters, and of the beginning, that each word has in common with its row of others."""
    left, right = np.repeat(words.astype(object), others.shape[1]).tolist(), others.ravel().tolist()
    shared, beginning = (
        cpdist(left, right, scorer=measure.normalized_similarity, dtype=np.float32).reshape(others.shape)
        for measure in (Indel, Prefix)
    )
    return shared, beginning


def gram_vectors(latin: NDArray[np.bytes_]) -> NDArray[np.float32]:
    """Returns a vector for each word, from signed hashes of its letter pairs and triples, with its two ends."""
    letters = np.frombuffer(b"".join(b"<%s>" % word for word in latin.tolist()), np.uint8).astype(np.uint32)
    owners = np.repeat(np.arange(len(latin)), np.char.str_len(latin) + 2)
    vectors = np.zeros(len(latin) * GRAM_DIMENSIONS, np.float32)
    codes = letters
    for size in (2, 3):
        codes = codes[:-1] * np.uint32(128) + letters[size - 1 :]
        inside = owners[: len(codes)] == owners[size - 1 :]
        hashes = codes[inside] * np.uint32(2654435761)
        hashes = (hashes ^ (hashes >> 15)) * np.uint32(1597334677) >> 16
        places = owners[: len(codes)][inside] * GRAM_DIMENSIONS + (hashes >> 1) % GRAM_DIMENSIONS
        np.add.at(vectors, places, (hashes % 2).astype(np.float32) * 2 - 1)
    return vectors.reshape(len(latin), GRAM_DIMENSIONS)
