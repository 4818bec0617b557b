"""Keeps a name or a code from being given as an unrelated word. Vectors put `Wuhan` beside `pékin`."""

from functools import lru_cache

from anyascii import anyascii
from rapidfuzz.distance import Indel

from wordbridge.analysis.analyzer import analyzer_for
from wordbridge.analysis.transliteration import sounds_of
from wordbridge.translate.answers import Translation
from wordbridge.translate.numbers import has_digits

# The share of its letters that a transliteration has in common with the name, once both are in Latin letters.
MIN_LIKENESS = 0.78
# From these confidences on, an answer stands although it is not spelled like the word: for a name with a capital,
# and for a word in lower case that no dictionary lists.
SURE_OF_NAME, SURE_OF_WORD = 0.7, 0.3
# A name is compared with each of its candidates, and many names have the same candidates.
_sounds_of = lru_cache(2**14)(sounds_of)


def may_be_name(word: str) -> bool:
    """Returns whether it is one word with a capital. This is quick, and `is_name` decides."""
    return word.lower() != word and (word.isalpha() or is_code(word))


def is_code(word: str) -> bool:
    return word[:1].isalpha() and " " not in word and bool(has_digits(word))


def is_name(word: str, entry: str | None, language: str) -> bool:
    """Returns whether a word with a capital is no everyday word. `entry` is the vocabulary's spelling of it."""
    if is_code(word):
        return True
    if not may_be_name(word) or (analyzer_for(language).grammar.has_capital_nouns and word.istitle()):
        return False
    if analyzer_for(language).dictionary is None:
        return bool(language) and entry is not None and entry.lower() != entry
    return not is_everyday(word, language)


def is_everyday(word: str, language: str) -> bool:
    if analyzer_for(language).grammar.has_capital_nouns and analyzer_for(language).listed_lemma(word.capitalize()):
        return True
    lemma = analyzer_for(language).listed_lemma(word.lower())
    return lemma is not None and lemma.islower()


def is_unlisted(word: str, language: str) -> bool:
    """Returns whether the language has a dictionary, and this word is no everyday one there."""
    return word.isalpha() and analyzer_for(language).dictionary is not None and not is_everyday(word, language)


def is_transliteration(name: str, word: str, language: str) -> bool:
    """Returns whether a word spells a name in another script or another way.

    An everyday word of the other language only looks like a name, as `moderne` looks like `Moderna`.
    """
    one, other = anyascii(name).lower(), anyascii(word).lower()
    if one == other:
        return name.lower() == word.lower() or not is_everyday(word, language)
    # Two scripts spell one name less alike than one does.
    spellings = (one, other) if name.isascii() == word.isascii() else (_sounds_of(name), _sounds_of(word))
    is_alike = Indel.normalized_similarity(*spellings) >= MIN_LIKENESS and not name.isupper()
    return is_alike and (name.islower() or not is_everyday(word, language))


def related(itself: Translation, entries: list[Translation], language: str, sure: float) -> list[Translation]:
    """Returns the user's entries, the sure ones and the transliterations, and then the word as it is."""
    name = itself.word
    kept = [
        entry
        for entry in entries
        if entry.origin == "dictionary"
        or (entry.confidence or 0) >= sure
        or (has_digits(entry.word) if has_digits(name) else is_transliteration(name, entry.word, language))
    ]
    if any(entry.word.casefold() == name.casefold() for entry in kept):
        return kept
    surer = [entry for entry in kept if entry.confidence is None or entry.confidence >= (itself.confidence or 0)]
    return [*surer, itself, *kept[len(surer) :]]
