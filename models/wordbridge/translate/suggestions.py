"""Known words that an unknown one may be a misspelling of."""

from rapidfuzz import process
from rapidfuzz.distance import OSA

from wordbridge.spelling.matching import fold
from wordbridge.store.vocabulary import Vocabulary

SEARCHED_WORDS = 200_000
COUNT = 5


def suggest(word: str, vocabulary: Vocabulary) -> list[str]:
    """Nearest first, then most frequent first."""
    word = fold(word)
    if not word:
        return []
    edits = 1 if len(word) < 5 else 2
    found = process.extract(
        word, vocabulary.first(SEARCHED_WORDS), scorer=OSA.distance, score_cutoff=edits, limit=COUNT
    )
    return [spelling for spelling, _, _ in found]
