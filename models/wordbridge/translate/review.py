"""Chooses which words a person should judge next.

Frequent words come first. Beginning with the least sure ones teaches the model no more, and skews its confidences.
"""

import numpy as np

from wordbridge import limits
from wordbridge.errors import TooLargeError
from wordbridge.translate.routes import Route

_CHUNK = 2000


def waiting(route: Route, words: list[str] | None, wanted: int) -> list[str]:
    """The words on which the user has not spoken yet: all of a list's, or at least so many of the vocabulary's."""
    if words is not None:
        if len(words) > limits.BATCH_WORDS:
            raise TooLargeError(f"a list to review may have at most {limits.BATCH_WORDS:,} words")
        return _by_frequency(route, _unjudged(route, list(dict.fromkeys(words))))
    source, found = route.source, list[str]()
    rows = source.terms.domain if source.terms else source.frequent_rows(len(source.words))
    for first in range(0, len(rows), _CHUNK):
        found += _unjudged(route, source.words.take(np.asarray(rows[first : first + _CHUNK])))
        if len(found) >= wanted:
            break
    return found


def _unjudged(route: Route, words: list[str]) -> list[str]:
    return [word for word in words if route.say.ruling(word) is None]


def _by_frequency(route: Route, words: list[str]) -> list[str]:
    """Words outside the vocabulary teach the maps nothing, so they come last."""
    vocabulary = route.source_words
    return sorted(words, key=lambda word: len(vocabulary) if (row := vocabulary.find(word)) is None else row)
