"""Guesses that need only a vocabulary: a known word with other accents, with one typo, or after an apostrophe."""

from collections.abc import Callable
from functools import cached_property

from wordbridge.analysis.analyzer import analyzer_for
from wordbridge.analysis.parts import written_parts
from wordbridge.analysis.shapes import is_word, shape_of
from wordbridge.store.vocabulary import WordIndex
from wordbridge.translate.answers import Translation
from wordbridge.translate.names import is_everyday, is_name
from wordbridge.translate.overrides import Overrides
from wordbridge.translate.providers import Guess
from wordbridge.translate.typos import Corrector

# The bases of guesses that answer a word as the known one that was meant.
MISSPELLINGS = ("accents", "typo", "affixes")


class Speller:
    """Guesses the known word that an unknown one was meant to be.

    A guess's `parts` are all the known words that may have been meant. It has the translations of the first.
    """

    def __init__(
        self, words: WordIndex, overrides: Overrides, language: str, translations: Callable[[str], list[Translation]]
    ) -> None:
        self._words, self._overrides, self._language, self._translations = words, overrides, language, translations

    def evident(self, word: str) -> Guess | None:
        """Returns a guess that needs no model: for a word typed without its accents, or one such as "l'école"."""
        if shape_of(word) == "number":
            return None
        if word.isascii() and (guess := self._by_accents(word)):
            return guess
        parts = [] if word.isalnum() else written_parts(word, self._words.find)
        words = [part for part in parts if is_word(part)]
        if len(parts) > len(words) == 1 and self._words.has(words[0]):
            return Guess("parts", self._translations(words[0]), parts)
        return None

    def misspelled(self, word: str) -> Guess | None:
        """Returns a guess for a word that has the wrong accents, or is an affix or one typo away from a known one."""
        if not word.isascii() and (guess := self._by_accents(word)):
            return guess
        if guess := self.by_affixes(word):
            return guess
        meant = [] if self._words.has(word) else self._corrector.corrections(word)
        if is_name(word, None, self._language):  # `Feinstein` is no typo for `Einstein`.
            meant = [one for one in meant if is_everyday(one, self._language)]
        return Guess("typo", self._translations(meant[0]), meant) if meant else None

    def without_model(self, word: str) -> Guess | None:
        """Leaves a number or a code as it is, and takes a phrase apart."""
        if len(word.split()) > 1:
            return Guess("parts", [], written_parts(word, self._words.find))
        if shape_of(word) in ("number", "code"):
            return Guess("itself", [Translation(word, None, None, None, "guess")], [])
        return None

    def by_affixes(self, word: str) -> Guess | None:
        """Returns a guess for a known word or a term of the user's that has a prefix or an ending on it."""
        analyzer = analyzer_for(self._language)
        if not analyzer.morphology.has_rules or self._words.has(word):
            return None
        known = (
            one for one in analyzer.dictionary_forms(word) if self._words.has(one) or self._overrides.is_own_term(one)
        )
        return Guess("affixes", self._translations(base), [base]) if (base := next(known, None)) else None

    def _by_accents(self, word: str) -> Guess | None:
        if self._words.has(word):
            return None
        variants = self._words.accent_variants(word) or self._overrides.accent_variants(word)
        return Guess("accents", self._translations(variants[0]), variants) if variants else None

    @cached_property
    def _corrector(self) -> Corrector:
        return Corrector(self._words, self._language)
