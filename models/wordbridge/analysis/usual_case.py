"""The letter case in which a word is usually written."""

from collections.abc import Collection
from enum import IntEnum
from functools import cache

from wordbridge.analysis.analyzer import Analyzer
from wordbridge.analysis.languages import grammar_of, grammar_words
from wordbridge.analysis.lemmas import MANY_WORDS, LemmaDictionary, lemma_dictionary, lemmas_of
from wordbridge.analysis.locale_names import proper_names

ACRONYM_LETTERS = 5


class Case(IntEnum):
    """The usual letter case of a word. Versions store these numbers."""

    SMALL = 0
    CAPITAL = 1
    ALL_CAPITALS = 2
    EITHER = 3  # "turkey" and "Turkey".
    UNLISTED = 4
    SMALL_NAME = 5  # A month or a language that this language writes in lower case, and another may not.


def usual_case(word: str, dictionary: LemmaDictionary, names: Collection[str]) -> Case:
    """Returns the case in which a word is usually written.

    `names` are those of countries, languages, months and days, as the language writes them.
    """
    if not word.islower():
        return Case.SMALL
    if word in names:
        return Case.SMALL_NAME
    lemma, capitalized = dictionary.listed(word), word.capitalize()
    if lemma and not lemma[0].islower():
        return Case.ALL_CAPITALS if lemma == word.upper() else Case.CAPITAL
    if capitalized in names or dictionary.listed(capitalized):
        is_noun = grammar_of(dictionary.code).has_capital_nouns and lemma != word
        return Case.EITHER if lemma and not is_noun else Case.CAPITAL
    if lemma:
        return Case.SMALL
    return Case.ALL_CAPITALS if dictionary.listed(word.upper()) else Case.UNLISTED


def displayed(word: str, case: int, of_source: int) -> str | None:
    """Returns a translation in its usual case, or None if it needs no change.

    Where its case is in doubt, the source word's case decides.
    """
    if case == Case.UNLISTED and of_source in (Case.CAPITAL, Case.ALL_CAPITALS):
        case = of_source if len(word) <= ACRONYM_LETTERS else Case.CAPITAL
    if case == Case.CAPITAL or (case == Case.EITHER and of_source != Case.SMALL and of_source != Case.UNLISTED):
        return "-".join(part.capitalize() for part in word.split("-"))
    return word.upper() if case == Case.ALL_CAPITALS else None


def lemmas_and_cases(words: list[str], language: str, names: Collection[str]) -> tuple[list[str], bytes]:
    """Returns the lemmas by which a model groups a whole vocabulary, and each word's usual case."""
    dictionary = lemma_dictionary(language, len(words) < MANY_WORDS)
    assert dictionary is not None
    return lemmas_of(words, language), bytes(usual_case(word, dictionary, names) for word in words)


class CaseDictionary:
    """The letter case that a language's dictionary gives its words."""

    def __init__(self, analyzer: Analyzer) -> None:
        self._analyzer, self.names = analyzer, proper_names(analyzer.code)
        self.of = cache(self._of)

    def _of(self, spelling: str) -> Case:
        word, dictionary = self._analyzer.lowered(spelling), self._analyzer.dictionary
        case = usual_case(word, dictionary, self.names) if dictionary else Case.UNLISTED
        return Case.SMALL if case == Case.SMALL_NAME else case

    def is_acronym(self, spelling: str) -> bool:
        """Returns whether a word has capitals that no heading would give it, as `VAT` and `GnuCash` do."""
        return any(
            part[1:] != part[1:].lower() and not (part.isupper() and self._is_only_stressed(part))
            for part in spelling.split("-")
        )

    def without_capitals(self, spelling: str, has_small: bool, is_mostly_small: bool) -> str:
        """Returns a word of a term as a dictionary has it. The flags say whether its text writes it in lower case."""
        if self._analyzer.grammar.has_capital_nouns:
            word = self._analyzer.lowered(spelling)
            is_common = self.of(word) == Case.SMALL or any(word in role for role in grammar_words(self._analyzer.code))
            return word if is_common and "-" not in word and not self.is_acronym(spelling) else spelling
        if is_mostly_small:
            return self._analyzer.lowered(spelling)
        parts = []
        for part in spelling.split("-"):
            case = self.of(part)
            is_common = case == Case.SMALL or (has_small and case in (Case.EITHER, Case.UNLISTED))
            is_small = is_common and not self.is_acronym(part) and len(part) > 1
            parts.append(self._analyzer.lowered(part) if is_small else part)
        return "-".join(parts)

    def _is_only_stressed(self, word: str) -> bool:
        return len(word) >= ACRONYM_LETTERS and self.of(word) in (Case.SMALL, Case.EITHER)
