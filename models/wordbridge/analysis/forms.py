"""Decides whether a word of a text is a form of a word of a term.

simplemma's dictionaries and the language's rules decide where they know the words. Snowball's stems decide for the
rest, and for a language that has neither, the words' beginnings do.
"""

import threading
from collections.abc import Callable
from contextlib import suppress
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

import regex
from rapidfuzz.distance import Indel, LCSseq, Prefix

from wordbridge import limits
from wordbridge.analysis.languages import Grammar
from wordbridge.analysis.lemmas import LemmaDictionary, stems
from wordbridge.analysis.lowercase import lowered, small_spellings
from wordbridge.analysis.matching import composed, skeleton, spelling_key
from wordbridge.analysis.morphology import Morphology
from wordbridge.analysis.tokens import is_unspaced

REMEMBERED_WORDS = 2**18
# Stands for the last kana of a Japanese verb, whatever it is.
ANY_KANA = "〜"
# How many letters two forms of one word may differ by: where both are in the dictionary, and where one is not.
_NEAR_LETTERS, _ENDING_LETTERS = 2, 4
_HIRAGANA = regex.compile(r"\p{Hiragana}")
_PLURAL_LETTERS = "sxen"


class Distance(IntEnum):
    """How a word of a text differs from a term's word, closest first."""

    SAME = 0
    SPELLING = 1  # By a hyphen, or by an accent that a capital may do without.
    FORM = 2  # "masks", of the term "mask".
    SIBLING = 3  # "mask", of the term "masks".
    STEM = 4
    BASE = 5  # "meet", of the term "meeting", which is a word in its own right. It counts only in a phrase.
    PART = 6  # A part of a compound.


class Word(NamedTuple):
    """A token with all that is needed to compare it with another."""

    written: str
    folded: str
    lemmas: tuple[str, ...]
    stems: tuple[str, ...]
    is_known: bool  # Whether the lemmatiser's dictionary has the word.
    loose_lemmas: tuple[str, ...]  # Less certain lemmas, for uses where a doubt should raise no alarm.
    keys: frozenset[str]  # Two words can be forms of each other only if they share one.


class WordForms:
    """Compares the word forms of one language. Safe to share between threads."""

    def __init__(self, code: str, grammar: Grammar, dictionary: LemmaDictionary | None, morphology: Morphology) -> None:
        self.code, self.grammar, self.has_dictionary = code, grammar, dictionary is not None
        self._dictionary, self._morphology = dictionary, morphology
        self._lock = threading.Lock()
        self._stem = _snowball(grammar.library_code or code)
        self.word = lru_cache(REMEMBERED_WORDS)(self._analyze)
        self.listed = lru_cache(REMEMBERED_WORDS)(self._listed)
        self._is_headword = lru_cache(REMEMBERED_WORDS)(self._has_own_forms)

    def distance(self, used: Word, listed: Word, is_lenient: bool = False) -> Distance | None:
        """Returns how the `used` word differs from the `listed` one, or None if it is another word.

        A dictionary gives one lemma for a word that may have two, so `is_lenient` also trusts a near stem over it.
        """
        if used.folded == listed.folded:
            return Distance.SAME
        if _lacks_only_accents_of_capitals(used, listed) or _lacks_only_accents_of_capitals(listed, used):
            return Distance.SPELLING
        if listed.folded in used.lemmas:
            return Distance.FORM
        if any(lemma in used.lemmas for lemma in listed.lemmas) or used.folded in listed.lemmas:
            return Distance.BASE if not is_lenient and self._is_headword(listed.folded) else Distance.SIBLING
        if is_lenient and listed.folded in used.loose_lemmas:
            return Distance.STEM
        return Distance.STEM if self._shares_stem(used, listed, is_lenient) else None

    def _shares_stem(self, used: Word, listed: Word, is_lenient: bool) -> bool:
        own, other = used.stems, listed.stems
        if used.written.isupper():
            own, other = tuple(map(skeleton, own)), tuple(map(skeleton, other))
        if set(own).isdisjoint(other):
            return False
        shared = LCSseq.similarity(used.folded, listed.folded)
        added, dropped = len(used.folded) - shared, len(listed.folded) - shared
        if not (used.is_known and listed.is_known):
            if self._stem is None and not is_lenient:
                return dropped <= 1 and shared > _ENDING_LETTERS
            return dropped <= _ENDING_LETTERS - 1 and (added <= _ENDING_LETTERS or (is_lenient and not used.is_known))
        if is_lenient:
            return any(_are_near(form, listed.folded) for form in (used.folded, *used.lemmas))
        # "стали" is listed as a form of "стать", but is nearer to "сталь".
        far = Indel.distance(used.folded, listed.folded)
        return far <= _NEAR_LETTERS and all(far < Indel.distance(used.folded, lemma) for lemma in used.lemmas)

    def _analyze(self, token: str) -> Word:
        lower = lowered(token if token.isascii() else composed(token), self.code)
        folded = spelling_key(lower)
        if _HIRAGANA.match(folded):
            return Word(token, folded, (ANY_KANA,), (), True, (), frozenset((folded, ANY_KANA)))
        if not self._may_inflect(folded):
            return Word(token, folded, (), (), False, (), frozenset((folded, skeleton(folded))))
        listed, is_known = self._lemmas(token, lower, folded)
        # A word that the dictionary has as a lemma only looks as if it had an affix.
        by_rules = [] if is_known and folded in listed else self._by_rules(lower, is_loose=False)
        lemmas = tuple(dict.fromkeys([*listed, *by_rules]))
        # "abgeglichene" is listed under "abgeglichen", and that under "abgleichen".
        lemmas_of_lemmas = [spelling_key(one) for one in map(self.listed, listed) if one]
        loose = tuple(one for one in (*lemmas_of_lemmas, *self._by_rules(lower, is_loose=True)) if one not in lemmas)
        # In syllables, a shared beginning is no sign of a shared stem.
        own_stems = () if self.grammar.has_syllable_blocks else self._stems(folded)
        keys = frozenset((folded, skeleton(folded), *lemmas, *loose, *map(skeleton, own_stems)))
        return Word(token, folded, lemmas, own_stems, is_known, loose, keys)

    def _by_rules(self, lower: str, is_loose: bool) -> list[str]:
        """Returns the keys of the word's possible bases, and of their lemmas."""
        bases = self._morphology.bases(lower, is_loose)
        return list(map(spelling_key, [*bases, *filter(None, map(self.listed, bases))])) if bases else []

    def _may_inflect(self, folded: str) -> bool:
        if self.grammar.is_uninflected or len(folded) > limits.WORD_LENGTH // 4 or is_unspaced(folded):
            return False
        if len(folded) < 2 and not self.grammar.has_syllable_blocks:
            return False
        return folded.isalpha() or bool(regex.fullmatch(r"[\p{L}\p{M}']+", folded))

    def _lemmas(self, token: str, lower: str, folded: str) -> tuple[tuple[str, ...], bool]:
        """Returns the word's lemmas, and whether they are from the dictionary and not from rules."""
        if self._dictionary is None:
            return (), False
        spellings = dict.fromkeys((lower, folded, *small_spellings(token, self.code)))
        found = [lemma for spelling in spellings if (lemma := self.listed(spelling))]
        if (not found or token[0].isupper()) and (lemma := self.listed(lower.capitalize())):
            found.append(lemma)
        if not found:
            guessed = self._dictionary.by_rules(lower.encode(errors="replace").decode())
            return ((self._key(guessed),) if guessed else ()), False
        for lemma in tuple(found):
            # "infectée" is listed under "infecté", and that under "infecter".
            lemma_of_lemma = self.listed(lemma) if lemma != lower else None
            if (
                lemma_of_lemma
                and _are_near(lemma, lemma_of_lemma)
                and self._stems(lemma)[-1:] == self._stems(lemma_of_lemma)[-1:]
            ):
                found.append(lemma_of_lemma)
        return tuple(dict.fromkeys(map(self._key, found))), True

    def _stems(self, folded: str) -> tuple[str, ...]:
        if self._stem is None:
            return tuple(stems(folded))
        with self._lock:
            return (self._stem(folded),)

    def _listed(self, spelling: str) -> str | None:
        """Returns the dictionary's lemma for exactly this spelling."""
        return self._dictionary.listed(spelling) if self._dictionary else None

    def _has_own_forms(self, folded: str) -> bool:
        """Returns whether a word is the lemma of a longer one, as "meeting" is of "meetings"."""
        return folded.isascii() and any(self.listed(folded + letter) == folded for letter in _PLURAL_LETTERS)

    def _key(self, word: str) -> str:
        return spelling_key(lowered(word, self.code))


def _snowball(code: str) -> Callable[[str], str] | None:
    from Stemmer import Stemmer

    with suppress(KeyError):
        return Stemmer(code, 0).stemWord
    return None


def _are_near(one: str, other: str) -> bool:
    return max(len(one), len(other)) - Prefix.similarity(one, other) <= _NEAR_LETTERS


def _lacks_only_accents_of_capitals(word: Word, accented: Word) -> bool:
    """Returns whether the word is `ETAT` or `Etat` for `état`."""
    if (
        not word.written[0].isupper()
        or not word.written.isascii()
        or skeleton(word.folded) != skeleton(accented.folded)
    ):
        return False
    return word.written.isupper() or word.folded[1:] == accented.folded[1:]
