"""Tells which words the user has not judged yet: by a translation of any of their forms, or as not terms."""

from wordbridge.analysis.matching import fold
from wordbridge.budget import charge
from wordbridge.model.arrays import Rows
from wordbridge.store.vocabulary import WordIndex
from wordbridge.translate.pair_direction import PairDirection

_CHUNK = 2000


class Unjudged:
    """Filters lists of a direction's source words, by the glossary as it is when this is made.

    Without `rejection_counts`, a word whose translations have only been rejected still waits for one.
    """

    def __init__(self, direction: PairDirection, rejection_counts: bool = True) -> None:
        self._rejection_counts = rejection_counts
        self._direction, terms, ignored = direction, direction.source.terms, direction.overrides.ignored
        self._ignored = set(map(fold, ignored))
        self._ignored_rows = {direction.source_words.find(word) for word in ignored} - {None}
        self._ignored_terms = set(terms.rows_of(ignored).tolist()) if terms else set()

    def __call__(self, words: list[str]) -> list[str]:
        charge("translations", len(words))
        return [word for word in words if not self._is_judged(word) and not self._is_ignored_or_form_judged(word)]

    def _is_judged(self, word: str) -> bool:
        override = self._direction.overrides.of(word)
        return override is not None and bool(override.approved or (self._rejection_counts and override.hidden))

    def _is_ignored_or_form_judged(self, word: str) -> bool:
        if self._ignored and (
            fold(word) in self._ignored or self._direction.source_words.find(word) in self._ignored_rows
        ):
            return True
        terms = self._direction.source.terms
        if terms is None or (row := terms.words.find(word)) is None:
            return False
        # More documents may bring a term's dictionary form, after the user has judged another.
        return row in self._ignored_terms or any(map(self._is_judged, terms.forms(row)))


def first_unjudged(direction: PairDirection, words: WordIndex, rows: Rows, count: int | None) -> list[str]:
    """Returns the first so many of these rows' words that wait for a judgement, or all."""
    unjudged, found = Unjudged(direction), list[str]()
    for first in range(0, len(rows), _CHUNK):
        if count is not None and len(found) >= count:
            break
        found += unjudged(words.take(rows[first : first + _CHUNK]))
    return found[:count]
