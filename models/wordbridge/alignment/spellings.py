"""Finds how a dictionary would spell the words of a text, whose writers differ in capitals and in optional marks."""

from collections import defaultdict
from dataclasses import replace

import numpy as np
import regex

from wordbridge.alignment.text import IndexedText, bare
from wordbridge.analysis.analyzer import analyzer_for
from wordbridge.analysis.matching import spelling_key
from wordbridge.analysis.usual_case import CaseDictionary

_POINT = regex.compile(r"(?<=[\p{Arabic}\p{Hebrew}\p{Cyrillic}])\p{Mn}")


def with_dictionary_spellings(text: IndexedText, code: str) -> IndexedText:
    """Returns the text with its `common_words` and its `variants`."""
    uses = np.bincount(text.tokens, minlength=len(text.spellings))
    return replace(text, common_words=_common_words(text, code, uses), variants=_variants(text, code, uses))


def _common_words(text: IndexedText, code: str, uses: np.ndarray) -> dict[str, str]:
    """Returns the words that have only a heading's capitals, each with its spelling without them."""
    cases, found = CaseDictionary(analyzer_for(code)), {}
    small, large = (np.bincount(text.spelling_families, uses * one) for one in (~text.is_capital, text.is_capital))
    for number in np.flatnonzero(text.is_capital).tolist():
        word, family = bare(text.spellings[number]), text.spelling_families[number]
        # `WHO` is no form of `who`, however frequent that is.
        is_mostly_small = small[family] > large[family] and not word.isupper()
        if (plain := cases.without_capitals(word, small[family] > 0, is_mostly_small)) != word:
            found[word] = plain
    return found


def _variants(text: IndexedText, code: str, uses: np.ndarray) -> dict[str, str]:
    """Returns the usual spelling of each form that is mostly spelled in another way.

    Lemmas are included, since a lemma may be an answer though the text lacks it.
    """
    groups: dict[tuple[int, str], dict[str, float]] = defaultdict(dict)
    lemmas = ((lemma, family, 0) for family, lemma in enumerate(text.lemmas))
    forms = zip(text.forms, text.family_of.tolist(), np.bincount(text.form_of, uses).tolist(), strict=True)
    words = [*lemmas, *forms]
    # One call for the whole vocabulary is several times as quick.
    keys = spelling_key("\n".join(word for word, _, _ in words)).split("\n")
    for (word, family, count), key in zip(words, keys, strict=True):
        groups[family, key][word] = count
    optional, found = analyzer_for(code).grammar.optional_letter, dict[str, str]()
    mixed = {family for (family, _), counts in groups.items() if len(counts) > 1}
    for (family, _), counts in groups.items():
        if family in mixed:
            # Vowel points and stress marks are for one reading of the word, so a spelling without them comes first.
            usual = max(counts, key=lambda word: (not _POINT.search(word), counts[word]))
            usual = usual.replace(*optional) if optional else usual
            found |= {word: usual for word in counts if word != usual}
    return found
