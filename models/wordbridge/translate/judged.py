"""Tells which words the user has not judged yet: by a translation of any of their forms, or as not terms."""

from collections.abc import Sequence

import numpy as np

from wordbridge.budget import charge
from wordbridge.model.arrays import Rows
from wordbridge.spelling.matching import fold
from wordbridge.translate.routes import Route
from wordbridge.translate.term_lists import ignored_rows

_CHUNK = 2000


class Unjudged:
    """Filters lists of a route's source words, by the glossary as it is when this is made.

    Without `rejection_settles`, a word whose translations have only been rejected still waits for one.
    """

    def __init__(self, route: Route, rejection_settles: bool = True) -> None:
        self._rejection_settles = rejection_settles
        self._route, source, ignored = route, route.source, route.overrides.ignored
        self._ignored = set(map(fold, ignored))
        self._ignored_rows = set(ignored_rows(source.words, source.terms, ignored).tolist())

    def __call__(self, words: list[str]) -> list[str]:
        charge("translations", len(words))
        return [word for word in words if not self._is_judged(word) and not self._is_settled(word)]

    def _is_judged(self, word: str) -> bool:
        override = self._route.overrides.of(word)
        return override is not None and (self._rejection_settles or bool(override.approved))

    def _is_settled(self, word: str) -> bool:
        source = self._route.source
        if not (self._ignored or source.terms):
            return False
        if (row := source.words.find(word)) is None:
            return fold(word) in self._ignored
        # More documents may bring a term's dictionary form, after the user has judged another.
        forms = source.terms.forms(row) if source.terms else []
        return row in self._ignored_rows or any(map(self._is_judged, forms))


def first_unjudged(route: Route, rows: Sequence[int] | Rows, count: int | None) -> list[str]:
    """Returns the first so many of these rows' words that wait for a judgement, or all."""
    unjudged, found = Unjudged(route), list[str]()
    for first in range(0, len(rows), _CHUNK):
        if count is not None and len(found) >= count:
            break
        found += unjudged(route.source_words.take(np.asarray(rows[first : first + _CHUNK], np.int64)))
    return found[:count]
