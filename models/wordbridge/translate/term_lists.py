"""A language's terms, less those that the user has marked as not terms."""

from collections.abc import Iterable

import numpy as np

from wordbridge.model.arrays import Rows
from wordbridge.store.language import Language
from wordbridge.store.terms import Term, TermFiles, required
from wordbridge.store.vocabulary import Vocabulary


def ignored_rows(words: Vocabulary, terms: TermFiles | None, ignored: Iterable[str]) -> Rows:
    """Returns the rows of these words, and those of all their forms."""
    rows = np.array([row for row in map(words.find, ignored) if row is not None], np.int64)
    return np.flatnonzero(np.isin(terms.heads, terms.heads[rows])) if terms and len(rows) else rows


def term_rows(words: Vocabulary, terms: TermFiles, ignored: Iterable[str]) -> Rows:
    """Returns the rows of the terms, the likeliest first."""
    return terms.domain[~np.isin(terms.domain, ignored_rows(words, terms, ignored))]


def terms_of(language: Language, ignored: Iterable[str], offset: int, limit: int) -> tuple[int, list[Term]]:
    """Returns how many there are, and a page of them."""
    terms = required(language.terms, f"the language {language.name}")
    rows = term_rows(language.words, terms, ignored)
    return len(rows), [terms.describe(language.words, row) for row in rows[offset : offset + limit].tolist()]
