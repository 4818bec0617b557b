"""Tells whether the two sides of some segments are an original and its translation, in this order."""

import re
from collections.abc import Iterable, Sequence

from wordbridge.analysis.analyzer import analyzer_for
from wordbridge.terminology.findings import SegmentPair
from wordbridge.terminology.termbase import Termbase
from wordbridge.terminology.translations import TranslatedText

_WORD = re.compile(r"[^\W\d_]{2,}")
_SAMPLE_LETTERS = 500


def has_swapped_stop_words(sample: Sequence[SegmentPair], source: str, target: str) -> bool:
    """Returns whether each side has clearly more of the other language's stop words than of its own."""
    own, other = analyzer_for(source).stop_words, analyzer_for(target).stop_words
    own, other = own - other, other - own
    originals, translations = _words(one.source for one in sample), _words(one.target for one in sample)
    straight = sum(word in own for word in originals) + sum(word in other for word in translations)
    crossed = sum(word in other for word in originals) + sum(word in own for word in translations)
    return bool(own and other) and crossed > 2 * straight + 1


def has_swapped_terms(sample: Sequence[SegmentPair], termbase: Termbase) -> bool:
    """Returns whether a term stands in a translation, and its own translation in the original."""
    return any(
        TranslatedText(one.source, termbase.target_language).uses(translation, is_lenient=False)
        for one in sample
        for use in termbase.annotate(one.target[:_SAMPLE_LETTERS])
        for translation in (*use.approved, *use.rejected)
    )


def _words(texts: Iterable[str]) -> list[str]:
    return [word for text in texts for word in _WORD.findall(text[:_SAMPLE_LETTERS].lower())]
