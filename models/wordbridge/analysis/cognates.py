"""Finds the words of a language that sound like a foreign one, as `asymptomatique` sounds like `asymptomatic`.

They come from the lemmatiser's dictionary, which has many more learned words than a vocabulary of vectors has.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache

from rapidfuzz import process
from rapidfuzz.distance import Indel

from wordbridge.analysis.analyzer import analyzer_for
from wordbridge.analysis.transliteration import sounds_of

# A shorter word sounds like many others by chance.
MIN_LETTERS, MIN_LIKENESS, COUNT = 6, 0.75, 4
# Cognates begin alike, so only the words with these first sounds are compared.
_FIRST_SOUNDS = 3
_ENDING_LETTERS = 2


class Cognates:
    def __init__(self, language: str) -> None:
        self._language = language
        dictionary = analyzer_for(language).dictionary
        words = list(_one_form_each(dictionary.forms)) if dictionary else []
        self._by_beginning: dict[str, tuple[list[str], list[str]]] = defaultdict(lambda: ([], []))
        for word, sounds in zip(words, sounds_of("\n".join(words)).split("\n"), strict=False):
            spoken, written = self._by_beginning[sounds[:_FIRST_SOUNDS]]
            spoken.append(sounds)
            written.append(word)

    def of(self, spellings: Iterable[str]) -> list[tuple[str, float]]:
        """Returns the lemmas that sound most like any of a word's spellings, with their likeness from 0 to 1."""
        found: dict[str, float] = {}
        for spelling in spellings:
            sounds = sounds_of(spelling)
            # A script of syllables is far longer in Latin letters, and its words sound like others only by chance.
            if not (spelling.isalpha() and MIN_LETTERS <= len(sounds) < 2 * len(spelling)):
                continue
            spoken, written = self._by_beginning.get(sounds[:_FIRST_SOUNDS], ([], []))
            near = process.extract(
                sounds, spoken, scorer=Indel.normalized_similarity, score_cutoff=MIN_LIKENESS, limit=COUNT
            )
            for _, likeness, place in near:
                lemma = analyzer_for(self._language).listed_lemma(written[place]) or written[place]
                found[lemma] = max(likeness, found.get(lemma, 0.0))
        return sorted(found.items(), key=lambda one: (-one[1], one[0]))[:COUNT]


@lru_cache(maxsize=16)
def cognates_in(language: str) -> Cognates:
    """Returns a language's shared `Cognates`. The first call for each language takes up to a few seconds."""
    return Cognates(language)


def _one_form_each(forms: Iterable[str]) -> Iterator[str]:
    """Yields the sorted forms, without each one that differs from the one before only in its last letters."""
    stem, longest = "\n", 0
    for form in forms:
        if (len(form) > longest or not form.startswith(stem)) and form.isalpha():
            stem, longest = form[: max(MIN_LETTERS - 1, len(form) - 1)], len(form) + _ENDING_LETTERS
            yield form
