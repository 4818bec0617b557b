"""Finds the lemma of a word, and its form outside a sentence, by the dictionary and the rules together."""

import unicodedata
from collections.abc import Callable, Sequence

from wordbridge.analysis.affixes import Frequency, Rule, likeliest_base, possible_bases
from wordbridge.analysis.languages import Grammar
from wordbridge.analysis.lemmas import LemmaDictionary
from wordbridge.analysis.lowercase import lowered

# A sign of a base counts if it has at least this share of the word's frequency.
SIGN_SHARE = 0.02


class Morphology:
    """Takes a language's affixes off its words. Words go in and come out in NFC. The rules get words in lower case."""

    def __init__(self, code: str, grammar: Grammar, dictionary: LemmaDictionary | None) -> None:
        self._code, self._grammar, self._dictionary = code, grammar, dictionary
        self.has_rules = bool(grammar.markers or grammar.inflections)

    def bases(self, word: str, is_loose: bool = False) -> list[str]:
        """Returns all that the word may be a form of by the rules. Look the results up among known words."""
        grammar = self._grammar
        rules = [*grammar.markers, *grammar.inflections, *(grammar.loose_inflections if is_loose else ())]
        return list(map(self._composed, possible_bases(self._decomposed(word), rules))) if rules else []

    def unmarked(self, word: str, frequency: Frequency) -> str:
        """Returns the word without what its sentence has added, such as a case. Its number stays."""
        return self._reduced(word, self._grammar.markers, frequency, lambda one: self._is_base(one, frequency))

    def lemma(self, word: str, frequency: Frequency) -> str:
        """Returns the lemma in lower case. `frequency` shows which of the possible bases are words."""
        if not self.has_rules:
            return self._dictionary.lemma(word) if self._dictionary else lowered(word, self._code)
        unmarked = self.unmarked(lowered(word, self._code), frequency)
        if self._dictionary and self._dictionary.has(unmarked):
            return self._dictionary.lemma(unmarked)
        base = self._reduced(unmarked, self._grammar.inflections, frequency, self._is_lemma)
        return self._dictionary.lemma(base) if self._dictionary else base

    def _reduced(self, word: str, rules: Sequence[Rule], frequency: Frequency, is_base: Callable[[str], bool]) -> str:
        if not rules:
            return word
        composed = self._composed
        base = likeliest_base(
            self._decomposed(word), rules, lambda one: frequency(composed(one)), lambda one: is_base(composed(one))
        )
        return composed(base)

    def _is_base(self, word: str, frequency: Frequency) -> bool:
        least = SIGN_SHARE * frequency(word)
        return self._is_lemma(word) or any(
            frequency(sign.format(word)) > least for sign in self._grammar.signs_of_a_base
        )

    def _is_lemma(self, word: str) -> bool:
        return self._dictionary is not None and self._dictionary.listed(word) == word

    def _decomposed(self, word: str) -> str:
        return unicodedata.normalize("NFD", word) if self._grammar.has_syllable_blocks else word

    def _composed(self, word: str) -> str:
        return unicodedata.normalize("NFC", word) if self._grammar.has_syllable_blocks else word
