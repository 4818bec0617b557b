"""Learns from a bitext which words are forms of one word, where the analyser does not know them.

Two words are such forms if they mostly translate the same word, and differ only by a short affix.
"""

from collections import defaultdict

import numpy as np
from rapidfuzz.distance import Postfix, Prefix

from wordbridge.alignment.candidates import LinkedText
from wordbridge.alignment.likelihood import Ints
from wordbridge.alignment.text import IndexedText
from wordbridge.alignment.words import FULL_STRENGTH
from wordbridge.analysis.analyzer import analyzer_for
from wordbridge.analysis.tokens import is_unspaced

# A word mostly translates another if so much of its uses is linked to that one.
LINKED_SHARE = 0.4
# Two forms share at least this many letters, and this share of the shorter form. The longer form adds at most
# `AFFIX_LETTERS`.
SHARED_LETTERS, SHARED_SHARE, AFFIX_LETTERS = 3, 0.7, 9
# In a language that has a dictionary, an affix that it does not know is seldom an inflection unless it is short.
UNLISTED_AFFIX_LETTERS = 2
LEARNED_TOKENS, MOST_FORMS = 2_000_000, 60


def join_forms(own: LinkedText, other: LinkedText, code: str | None) -> IndexedText:
    """Returns the text of `own`, with the forms of one word joined into one family. The shortest is its lemma."""
    text = own.text
    if code is None or (analyzer := analyzer_for(code)).grammar.is_uninflected:
        return text
    dictionary, grammar = analyzer.dictionary, analyzer.grammar
    longest = UNLISTED_AFFIX_LETTERS if dictionary else AFFIX_LETTERS
    heads = np.arange(len(text.lemmas))
    for families in _by_translation(own, other):
        found: list[int] = []
        for family in sorted(families, key=lambda one: (len(text.lemmas[one]), -text.counts[one]))[:MOST_FORMS]:
            word = text.lemmas[family]
            fitting = (one for one in found if _are_forms(text.lemmas[one], word, longest, grammar.is_prefixing))
            head = next(fitting, None)
            if head is None or (dictionary and dictionary.has(word)):
                found.append(family)
            else:
                heads[family] = head
    return text.joined(heads) if (heads != np.arange(len(heads))).any() else text


def _by_translation(own: LinkedText, other: LinkedText) -> list[list[int]]:
    """Returns the groups of content words that mostly translate one and the same word."""
    text, strengths = own.text, own.links.strengths[:LEARNED_TOKENS, 0]
    places = np.flatnonzero(strengths)
    partners = other.text.starts[text.segments_at(places)] + own.links.partners[places, 0]
    width = len(other.text.lemmas)
    pairs: Ints = text.families_at(places).astype(np.int64) * width + other.text.families_at(partners)
    keys, kinds = np.unique(pairs, return_inverse=True)
    families, translations = np.divmod(keys, width)
    uses = np.bincount(text.spelling_families[text.tokens[:LEARNED_TOKENS]])
    is_usual = np.bincount(kinds, strengths[places] / FULL_STRENGTH) > LINKED_SHARE * uses[families]
    is_usual &= (text.commonness[families] < 0.5) & (other.text.commonness[translations] < 0.5)
    groups = defaultdict(list)
    for family, translation in zip(families[is_usual].tolist(), translations[is_usual].tolist(), strict=True):
        lemma = text.lemmas[family]
        if not is_unspaced(lemma) and not any(map(str.isdigit, lemma)):
            groups[translation].append(family)
    return [group for group in groups.values() if len(group) > 1]


def _are_forms(shorter: str, longer: str, longest_affix: int, is_prefixing: bool) -> bool:
    shared = (Postfix if is_prefixing else Prefix).similarity(shorter, longer)
    return shared >= max(SHARED_LETTERS, SHARED_SHARE * len(shorter)) and len(longer) - shared <= longest_affix
