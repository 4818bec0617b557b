"""Finds a word that was copied from a text, with its punctuation or its tags."""

from wordbridge.analysis.surroundings import barer_spellings
from wordbridge.store.vocabulary import WordIndex


def copied_row(word: str, words: WordIndex) -> int | None:
    """Returns the row of the fullest spelling that is known, so `U.S.` keeps its dot and `spread.` does not."""
    rows = map(words.find, [word, *barer_spellings(word)])
    return next((row for row in rows if row is not None), None)


def copied_spelling(word: str, words: WordIndex) -> str:
    """Returns the fullest spelling that is known, or else the barest."""
    spellings = [word, *barer_spellings(word)]
    return next(filter(words.has, spellings), spellings[-1])
