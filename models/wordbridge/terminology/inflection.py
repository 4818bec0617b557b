"""Decides whether a word of a text is a form of a word of a term.

simplemma's dictionaries decide where they know both words. Snowball's stems decide for the rest, and for a language
that has neither, the words' beginnings do.
"""

import threading
import unicodedata
from collections.abc import Callable
from contextlib import suppress
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

import regex
from rapidfuzz.distance import Indel, LCSseq, Prefix

from wordbridge import limits
from wordbridge.analysis.cases import lowered, small_spellings
from wordbridge.analysis.codes import standard_code
from wordbridge.analysis.lemmas import dictionaries, dictionary_code, stems
from wordbridge.terminology import grammar
from wordbridge.terminology.tokens import is_unspaced

REMEMBERED_WORDS = 2**18
# Stands for the last kana of a Japanese verb, whatever it is.
ANY_KANA = "〜"
# How many letters two forms of one word may differ by: where both are in the dictionary, and where one is not.
_NEAR_LETTERS, _ENDING_LETTERS = 2, 4
# Stress marks, vowel points, the dots of ё, Greek's accent, and what cannot be seen.
_OPTIONAL_MARKS = regex.compile(
    r"(?<=\p{Cyrillic})(?<![гк])[\u0300\u0301]|(?<=е)\u0308|(?<=\p{Greek}\p{Mn}?)\u0301|(?<=i)\u0307|(?<=.)ー$"
    r"|[\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7\u064b-\u0652\u0670\u0640\p{Default_Ignorable_Code_Point}]"
    r"|(?<=ا)[\u0653-\u0655]"
)
_SAME_LETTERS = str.maketrans(
    {"’": "'", "‘": "'", "ʼ": "'", "œ": "oe", "\u0326": "\u0327", "ی": "ي", "ک": "ك", "“": '"', "”": '"'}
)
_MARKS = regex.compile(r"\p{Mn}")
_HANGUL, _HIRAGANA = regex.compile(r"\p{Hangul}+"), regex.compile(r"\p{Hiragana}")
_PLURAL_LETTERS = "sxen"
_SNOWBALL_CODES = {"nb": "no", "nn": "no", "hr": "sr", "bs": "sr"}


class Distance(IntEnum):
    """How a word of a text differs from a term's word, closest first."""

    SAME = 0
    SPELLING = 1  # By a hyphen, or by an accent that a capital may do without.
    FORM = 2  # "masks", of the term "mask".
    SIBLING = 3  # "mask", of the term "masks".
    STEM = 4
    BASE = 5  # "meet", of the term "meeting", which is a word in its own right. It counts only in a phrase.
    PART = 6  # Of a compound.


class Word(NamedTuple):
    written: str
    folded: str
    lemmas: tuple[str, ...]
    stems: tuple[str, ...]
    is_known: bool  # To the lemmatiser's dictionary.
    keys: frozenset[str]  # Two words can be forms of each other only if they share one.


class Inflection:
    """One language's words. Safe to share between threads."""

    def __init__(self, code: str, low_memory: bool) -> None:
        self.code, self._dictionary_code = code, dictionary_code(code) or ""
        self.has_dictionary = bool(self._dictionary_code)
        self._lock = threading.Lock()
        self._stem = _snowball(code)
        self.word = lru_cache(REMEMBERED_WORDS)(self._analyze)
        self.listed = lru_cache(REMEMBERED_WORDS)(self._listed)
        self._is_headword = lru_cache(REMEMBERED_WORDS)(self._has_own_forms)
        if self.has_dictionary:
            from simplemma.strategies import DefaultStrategy

            self._rules = DefaultStrategy(dictionary_factory=dictionaries(low_memory))
            self._dictionary = dictionaries(low_memory).get_dictionary(self._dictionary_code)

    def fold(self, token: str) -> str:
        """Returns the token without its case and its optional marks."""
        lower = self._lower(token)
        if lower.isascii():
            return lower
        letters = unicodedata.normalize("NFKD", lower).casefold().translate(_SAME_LETTERS)
        return unicodedata.normalize("NFC", _OPTIONAL_MARKS.sub("", letters)) or lower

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
        if is_lenient and listed.folded in self._regular_bases(used.folded):
            return Distance.STEM
        return Distance.STEM if self._shares_stem(used, listed, is_lenient) else None

    def _regular_bases(self, folded: str) -> list[str]:
        """Returns what the word is a form of by rules that both the dictionaries and the stemmers miss."""
        rules = grammar.REGULAR_FORMS.get(self.code, ())
        return [found.expand(base) for form, base in rules if (found := form.fullmatch(folded))]

    def _shares_stem(self, used: Word, listed: Word, is_lenient: bool) -> bool:
        own, other = used.stems, listed.stems
        if used.written.isupper():
            own, other = tuple(map(_bare, own)), tuple(map(_bare, other))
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
        folded = self.fold(token)
        if _HANGUL.fullmatch(folded):
            cuts = range(max(1, len(folded) - 8), len(folded))
            nouns = tuple(folded[:cut] for cut in cuts if grammar.KOREAN_ENDING.fullmatch(folded, cut))
            return Word(token, folded, nouns, (), True, frozenset((folded, *nouns)))
        if _HIRAGANA.match(folded):
            return Word(token, folded, (ANY_KANA,), (), True, frozenset((folded, ANY_KANA)))
        if not self._may_inflect(folded):
            return Word(token, folded, (), (), False, frozenset((folded, _bare(folded))))
        lemmas, is_known = self._lemmas(token, folded)
        own_stems = self._stems(folded)
        keys = frozenset((folded, _bare(folded), *lemmas, *map(_bare, own_stems), *self._regular_bases(folded)))
        return Word(token, folded, lemmas, own_stems, is_known, keys)

    def _may_inflect(self, folded: str) -> bool:
        if self.code in grammar.UNINFLECTED or not 1 < len(folded) <= limits.WORD_LENGTH // 4 or is_unspaced(folded):
            return False
        return folded.isalpha() or bool(regex.fullmatch(r"[\p{L}\p{M}']+", folded))

    def _lemmas(self, token: str, folded: str) -> tuple[tuple[str, ...], bool]:
        """Returns the word's lemmas, and whether they are from the dictionary and not from rules."""
        if not self.has_dictionary:
            return (), False
        lower = self._lower(token)
        spellings = dict.fromkeys((lower, folded, *small_spellings(token, self.code)))
        found = [lemma for spelling in spellings if (lemma := self.listed(spelling))]
        if (not found or token[0].isupper()) and (lemma := self.listed(lower.capitalize())):
            found.append(lemma)
        if not found:
            guessed = self._rules.get_lemma(lower, self._dictionary_code)
            return ((self.fold(guessed),) if guessed else ()), False
        for lemma in tuple(found):
            # "infectée" is listed under "infecté", and that under "infecter".
            further = self.listed(lemma) if lemma != lower else None
            if further and _are_near(lemma, further) and self._stems(lemma)[-1:] == self._stems(further)[-1:]:
                found.append(further)
        return tuple(dict.fromkeys(map(self.fold, found))), True

    def _stems(self, folded: str) -> tuple[str, ...]:
        if self._stem is None:
            return tuple(stems(folded))
        with self._lock:
            return (self._stem(folded),)

    def _listed(self, spelling: str) -> str | None:
        """Returns the dictionary's lemma for exactly this spelling."""
        return self._dictionary.get(spelling) if self.has_dictionary else None

    def _has_own_forms(self, folded: str) -> bool:
        """Returns whether a word is the lemma of a longer one, as "meeting" is of "meetings"."""
        return folded.isascii() and any(self.listed(folded + letter) == folded for letter in _PLURAL_LETTERS)

    def _lower(self, token: str) -> str:
        return lowered(token if token.isascii() else unicodedata.normalize("NFC", token), self.code)


@lru_cache(maxsize=16)
def _inflection(code: str, low_memory: bool) -> Inflection:
    return Inflection(code, low_memory)


def inflection(language: str, low_memory: bool = True) -> Inflection:
    """Returns the shared words of a language of the store. A whole dictionary in memory is ten times as quick."""
    return _inflection(standard_code(language), low_memory)


def _snowball(code: str) -> Callable[[str], str] | None:
    from Stemmer import Stemmer

    with suppress(KeyError):
        return Stemmer(_SNOWBALL_CODES.get(code, code), 0).stemWord
    return None


def _are_near(one: str, other: str) -> bool:
    return max(len(one), len(other)) - Prefix.similarity(one, other) <= _NEAR_LETTERS


def _bare(folded: str) -> str:
    if folded.isascii():
        return folded
    return _MARKS.sub("", unicodedata.normalize("NFD", folded)).replace("ı", "i")


def _lacks_only_accents_of_capitals(word: Word, accented: Word) -> bool:
    """Returns whether the word is `ETAT` or `Etat` for `état`."""
    if not word.written[0].isupper() or not word.written.isascii() or _bare(word.folded) != _bare(accented.folded):
        return False
    return word.written.isupper() or word.folded[1:] == accented.folded[1:]
