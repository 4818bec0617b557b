"""Finds the known words that an unknown one is a single edit away from."""

from collections import Counter
from functools import cached_property

from wordbridge.analysis.analyzer import analyzer_for
from wordbridge.analysis.matching import fold
from wordbridge.store.vocabulary import WordIndex

# Nearly any shorter string is one edit from some word, and a name with a capital is so up to a greater length.
MIN_LETTERS, MIN_NAME_LETTERS, MAX_LETTERS = 4, 8, 40
MAX_CORRECTIONS = 3
# The alphabet is the most usual letters of the most frequent words.
_ALPHABET_WORDS, _ALPHABET_LETTERS = 5000, 60


class Corrector:
    def __init__(self, words: WordIndex, language: str) -> None:
        self._words, self._language = words, language

    def corrections(self, word: str) -> list[str]:
        """Returns the likeliest first. A word that the language's dictionary lists is rare, but no typo."""
        typed = fold(word)
        if not (word.isalpha() and MIN_LETTERS <= len(typed) <= MAX_LETTERS) or any(map(str.isupper, word[1:])):
            return []
        cuts = [(typed[:cut], typed[cut:]) for cut in range(len(typed) + 1)]
        edited = [start + end[1] + end[0] + end[2:] for start, end in cuts if len(end) > 1]
        if not word[0].isupper() or len(typed) >= MIN_NAME_LETTERS:
            edited += [start + end[1:] for start, end in cuts if end]
            edited += [start + letter + end[1:] for start, end in cuts if end for letter in self._alphabet]
            edited += [start + letter + end for start, end in cuts for letter in self._alphabet]
        rows = self._words.rows_among(edited)
        if not rows or any(analyzer_for(self._language).listed_lemma(spelling) for spelling in {typed, word}):
            return []
        return [self._words[row] for row in rows[:MAX_CORRECTIONS]]

    @cached_property
    def _alphabet(self) -> list[str]:
        counts = Counter(filter(str.isalpha, fold(" ".join(self._words.first(_ALPHABET_WORDS)))))
        return [letter for letter, _ in counts.most_common(_ALPHABET_LETTERS)]
