"""simplemma's dictionaries of forms and their lemmas."""

from functools import cache, cached_property, lru_cache
from typing import TYPE_CHECKING

from wordbridge.analysis.codes import covering_code
from wordbridge.analysis.lowercase import lowered, small_spellings
from wordbridge.analysis.matching import composed

if TYPE_CHECKING:
    from collections.abc import Mapping

    from simplemma.strategies import DefaultStrategy, DictionaryFactory

# Forms of one word share at least this many first letters, and differ in at most so many last ones.
STEM_LETTERS, ENDING_LETTERS = 4, 3
# From this many words on, a whole dictionary in memory saves enough time to be worth its size.
MANY_WORDS = 50_000
REMEMBERED_LEMMAS = 2**15


class LemmaDictionary:
    """One language's forms with their lemmas.

    With `low_memory`, it takes a seventh of the memory, and ten times as long for each word.
    """

    def __init__(self, code: str, low_memory: bool) -> None:
        self.code, self._low_memory = code, low_memory
        # Finding a text's terms and aligning its words ask for the same lemmas.
        self.by_rules = lru_cache(REMEMBERED_LEMMAS)(self._by_rules)

    @cached_property
    def forms(self) -> "Mapping[str, str]":
        """Each form with its lemma, in sorted order. It takes up to two seconds to load."""
        return self._factory.get_dictionary(self.code)

    @property
    def is_loaded(self) -> bool:
        return "forms" in vars(self)

    def listed(self, spelling: str) -> str | None:
        """Returns the lemma of exactly this spelling. The lemma of a name has a capital."""
        return self.forms.get(spelling.encode(errors="replace").decode())

    def has(self, word: str) -> bool:
        """Returns whether the word is listed, with or without a capital."""
        return any(map(self.listed, {word, word.lower(), word.capitalize()}))

    def _by_rules(self, word: str) -> str | None:
        """Returns simplemma's lemma, for which it also tries its own rules."""
        return self._strategy.get_lemma(word, self.code)

    def lemma(self, phrase: str) -> str:
        """Returns the lemma in lower case, word by word for a phrase. Stored models depend on this."""
        readable = composed(phrase).encode(errors="replace").decode()
        return lowered(" ".join(map(self._of_word, readable.split())), self.code)

    def _of_word(self, word: str) -> str:
        for spelling in small_spellings(word, self.code):
            if self.listed(spelling):
                return self.by_rules(spelling) or spelling
        return self.by_rules(word) or word

    @cached_property
    def _strategy(self) -> "DefaultStrategy":
        from simplemma.strategies import DefaultStrategy

        return DefaultStrategy(dictionary_factory=self._factory)

    @property
    def _factory(self) -> "DictionaryFactory":
        from simplemma.strategies.dictionaries.dictionary_factory import DEFAULT_DICTIONARY_FACTORY

        return _small_dictionaries() if self._low_memory else DEFAULT_DICTIONARY_FACTORY


@cache
def lemma_dictionary(language: str, low_memory: bool = True) -> LemmaDictionary | None:
    """Returns a language's shared dictionary, or None if simplemma lacks the language."""
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    code = covering_code(language, SUPPORTED_LANGUAGES)
    return LemmaDictionary(code, low_memory) if code else None


def lemmas_of(words: list[str], language: str) -> list[str]:
    """Returns the lemmas by which a model groups a whole vocabulary."""
    dictionary = lemma_dictionary(language, len(words) < MANY_WORDS)
    assert dictionary is not None
    return list(map(dictionary.lemma, words))


@cache
def _small_dictionaries() -> "DictionaryFactory":
    """Returns a factory of low-memory dictionaries that keeps every language loaded.

    simplemma's own factory keeps eight, so a server with nine languages would load one again for every guess.
    """
    from simplemma.strategies.dictionaries import StreamDictionaryFactory
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    return StreamDictionaryFactory(cache_max_size=len(SUPPORTED_LANGUAGES))


def stems(word: str) -> list[str]:
    """Returns what may be left of a word without its ending, longest first. For languages with no lemmatiser."""
    shortest = max(STEM_LETTERS, len(word) - ENDING_LETTERS)
    return [word[:length] for length in range(len(word), shortest - 1, -1)]
