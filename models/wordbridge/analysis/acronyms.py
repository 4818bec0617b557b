"""Tells an abbreviation such as `WHO` from the ordinary word that it spells."""

from collections.abc import Iterable
from itertools import islice

# Few abbreviations are this long, so terms of this length show whether a whole list is written in capitals.
LONG_LETTERS = 8
MIN_LONG_TERMS, SAMPLE = 3, 500


def is_acronym_of_word(term: str, word: str) -> bool:
    """Whether the term is in capitals, and the word that it matches is not."""
    return term.isupper() and len(term) > 1 and not word.isupper()


def is_in_capitals(terms: Iterable[str]) -> bool:
    """Whether a list has all its terms in capitals, as some old termbases do. Capitals then mark no acronym."""
    long_terms = [term for term in islice(terms, SAMPLE) if len(term) >= LONG_LETTERS]
    in_capitals = sum(term.isupper() for term in long_terms)
    return in_capitals >= MIN_LONG_TERMS and in_capitals > 0.9 * len(long_terms)
