"""The signs that a span of a text is only a piece of a phrase. A span is given as its families."""

import unicodedata

import numpy as np

from wordbridge.alignment.text import IndexedText
from wordbridge.analysis.analyzer import Analyzer
from wordbridge.analysis.tokens import is_unspaced

# A word hardly ever ends a clause if it does so at most this share of the expected times. At least this many must be
# expected.
NEVER_LAST, MIN_EXPECTED_LASTS = 0.05, 5
# An everyday word has at least this share of the general language.
EVERYDAY_SHARE = 1e-4

Span = tuple[int, ...]


def open_words(text: IndexedText, analyzer: Analyzer) -> set[str]:
    """Returns the lemmas that no phrase ends in, as prepositions: everyday words that hardly ever end a clause."""
    if analyzer.frequencies is None:
        return set()
    families = text.spelling_families[text.tokens]
    lasts = np.bincount(families[:-1], ~text.is_word[families[1:]], len(text.lemmas))
    is_content = text.is_word & (text.commonness < 0.5)
    by_chance = text.counts * lasts[is_content].sum() / max(1, text.counts[is_content].sum())
    is_open = text.is_word & (by_chance >= MIN_EXPECTED_LASTS) & (lasts <= NEVER_LAST * by_chance)
    lemmas = [text.lemmas[family] for family in np.flatnonzero(is_open).tolist()]
    return {lemma for lemma in lemmas if analyzer.frequencies.share(lemma) >= EVERYDAY_SHARE}


def has_open_quotation(text: IndexedText, span: Span) -> bool:
    return sum(unicodedata.category(text.lemmas[family][0]) in ("Pi", "Pf") for family in span) % 2 == 1


def cuts_a_word(text: IndexedText, span: Span, longer: list[Span], analyzer: Analyzer) -> bool:
    """Returns whether the letter at a span's edge makes a known word with the next token of a longer span.

    In a script without spaces, the tokeniser cuts a word that it does not know into its letters.
    """
    first, last = text.lemmas[span[0]], text.lemmas[span[-1]]
    joined = []
    if len(last) == 1 and is_unspaced(last):
        joined += [last + text.lemmas[one[-1]] for one in longer if one[:-1] == span]
    if len(first) == 1 and is_unspaced(first):
        joined += [text.lemmas[one[0]] + first for one in longer if one[1:] == span]
    return any(analyzer.frequencies and analyzer.frequencies.share(word) for word in joined)
