"""The signs that a span of a text is only a piece of a phrase. A span is given as its families."""

import unicodedata

from wordbridge.alignment.text import Text
from wordbridge.analysis.analyzer import Analyzer
from wordbridge.analysis.tokens import is_unspaced

# A stop word needs another word after it if it ends a clause in under this share of at least so many uses.
LAST_SHARE, LEAST_USES, SAMPLE = 0.02, 8, 200

Span = tuple[int, ...]


def is_open_ended(text: Text, family: int, analyzer: Analyzer) -> bool:
    """Returns whether a word is one that no phrase ends in, as a preposition is."""
    if text.counts[family] < LEAST_USES or text.lemmas[family] not in analyzer.stop_words:
        return False
    places = text.locate([family])
    following = text.families_at(places[:: len(places) // SAMPLE + 1] + 1)
    return bool((~text.is_word[following]).mean() < LAST_SHARE)


def has_open_quotation(text: Text, span: Span) -> bool:
    return sum(unicodedata.category(text.lemmas[family][0]) in ("Pi", "Pf") for family in span) % 2 == 1


def cuts_a_word(text: Text, span: Span, longer: list[Span], analyzer: Analyzer) -> bool:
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
