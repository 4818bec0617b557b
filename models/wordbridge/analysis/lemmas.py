"""A word's dictionary form, from simplemma."""

from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING

from wordbridge.analysis.cases import lowered, small_spellings
from wordbridge.analysis.codes import covering_code
from wordbridge.analysis.matching import composed

if TYPE_CHECKING:
    from simplemma.strategies import DictionaryFactory

# Forms of one word share at least so many first letters, and differ in at most so many last ones.
STEM_LETTERS, ENDING_LETTERS = 4, 3
# From here on, the time that a whole dictionary in memory saves is worth its size.
MANY_WORDS = 50_000


def has_lemmatizer(code: str) -> bool:
    return dictionary_code(code) is not None


def dictionaries(low_memory: bool) -> "DictionaryFactory":
    """Returns simplemma's dictionaries of forms and lemmas, which are keyed by `dictionary_code`."""
    from simplemma.strategies.dictionaries.dictionary_factory import DEFAULT_DICTIONARY_FACTORY

    return _small_dictionaries() if low_memory else DEFAULT_DICTIONARY_FACTORY


def listed_lemma(spelling: str, code: str) -> str | None:
    """Returns the dictionary's lemma for exactly this spelling, in little memory. A name's has its capital."""
    language = dictionary_code(code)
    if language is None:
        return None
    return _small_dictionaries().get_dictionary(language).get(spelling.encode(errors="replace").decode())


def is_listed(word: str, code: str) -> bool:
    from simplemma import is_known

    return is_known(word, dictionary_code(code) or code)


@cache
def lemmatizer(code: str) -> Callable[[str], str]:
    """Returns a lemmatiser for a server: a tenth of the speed, in a fraction of the memory."""
    return _lemmatizer(code, dictionaries(low_memory=True))


def lemmas_of(words: list[str], code: str, many: int = MANY_WORDS) -> list[str]:
    return list(map(_lemmatizer(code, dictionaries(low_memory=len(words) < many)), words))


def _lemmatizer(code: str, factory: "DictionaryFactory") -> Callable[[str], str]:
    """Lemmas are in lower case, and a phrase's is that of its words."""
    from simplemma.strategies import DefaultStrategy

    strategy = DefaultStrategy(dictionary_factory=factory)
    language = dictionary_code(code) or code

    def of_word(word: str) -> str:
        for spelling in small_spellings(word, language):
            if strategy.is_dictionary_member(spelling, language):
                return strategy.get_lemma(spelling, language) or spelling
        return strategy.get_lemma(word, language) or word

    def lemma(phrase: str) -> str:
        readable = composed(phrase).encode(errors="replace").decode()
        return lowered(" ".join(map(of_word, readable.split())), language)

    return lemma


@cache
def dictionary_code(code: str) -> str | None:
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    return covering_code(code, SUPPORTED_LANGUAGES)


@cache
def _small_dictionaries() -> "DictionaryFactory":
    """simplemma's own keeps eight, so a server with nine languages would load one again for every guess."""
    from simplemma.strategies.dictionaries import StreamDictionaryFactory
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    return StreamDictionaryFactory(cache_max_size=len(SUPPORTED_LANGUAGES))


def stems(word: str) -> list[str]:
    """What may be left of a word without its ending, longest first. For languages that have no lemmatiser."""
    shortest = max(STEM_LETTERS, len(word) - ENDING_LETTERS)
    return [word[:length] for length in range(len(word), shortest - 1, -1)]
