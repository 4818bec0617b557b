"""A word's dictionary form, from simplemma."""

from collections.abc import Callable
from functools import cache

from wordbridge.spelling.matching import composed

# Forms of one word share at least so many first letters, and differ in at most so many last ones.
STEM_LETTERS, ENDING_LETTERS = 4, 3
# From here on, the time that a whole dictionary in memory saves is worth its size.
MANY_WORDS = 50_000


def has_lemmatizer(code: str) -> bool:
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    return code in SUPPORTED_LANGUAGES


def is_listed(word: str, code: str) -> bool:
    from simplemma import is_known

    return is_known(word, code)


@cache
def lemmatizer(code: str) -> Callable[[str], str]:
    """For a server: a tenth of the speed, in a fraction of the memory."""
    return _lemmatizer(code, low_memory=True)


def lemmas_of(words: list[str], code: str) -> list[str]:
    return list(map(_lemmatizer(code, low_memory=len(words) < MANY_WORDS), words))


def _lemmatizer(code: str, low_memory: bool) -> Callable[[str], str]:
    """Lemmas are in lower case, and a phrase's is that of its words."""
    from simplemma.strategies import DefaultStrategy

    strategy = DefaultStrategy(low_memory=low_memory)

    def lemma(word: str) -> str:
        readable = composed(word).encode(errors="replace").decode()
        return " ".join(strategy.get_lemma(part, code) or part for part in readable.split()).lower()

    return lemma


def stems(word: str) -> list[str]:
    """What may be left of a word without its ending, longest first. For languages that have no lemmatiser."""
    shortest = max(STEM_LETTERS, len(word) - ENDING_LETTERS)
    return [word[:length] for length in range(len(word), shortest - 1, -1)]
