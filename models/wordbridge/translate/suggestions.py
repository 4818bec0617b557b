"""Known words that a user may mean: by a misspelling, or by the first letters. Their own terms count as known."""

from itertools import islice

from rapidfuzz import process
from rapidfuzz.distance import OSA

from wordbridge.analysis.matching import fold, skeleton
from wordbridge.translate.pair_direction import PairDirection

SEARCHED_WORDS = 200_000
COUNT = 5
# So many of the user's terms are looked into at most, since most may be rejected, or in the vocabulary.
_OWN_TRIED = 500


def suggest(word: str, direction: PairDirection) -> list[str]:
    """Returns the nearest spellings first. Of equals, the user's own terms come first, and then the frequent words."""
    word = fold(word)
    if not word:
        return []
    edits = 1 if len(word) < 5 else 2
    vocabulary, overrides = direction.source_words.first(SEARCHED_WORDS), direction.overrides
    words = process.extract(word, vocabulary, scorer=OSA.distance, score_cutoff=edits, limit=COUNT)
    keys = process.extract(skeleton(word), overrides.keys(), scorer=OSA.distance, score_cutoff=edits, limit=_OWN_TRIED)
    found = {term: OSA.distance(word, fold(term)) for key, _, _ in keys for term in overrides.outside_at(key)}
    found |= {spelling: distance for spelling, distance, _ in words}
    return sorted(found, key=found.__getitem__)[:COUNT]


def complete(prefix: str, direction: PairDirection, count: int) -> list[str]:
    """Returns the user's own terms that begin so, and then the frequent words, which keep half the places."""
    words = [] if direction.source.replaced_language() else direction.source_words.complete(prefix, count)
    if not (start := skeleton(prefix)):
        return words
    keys, typed = direction.overrides.keys(), fold(prefix)
    tried = islice((key for key in keys if key.startswith(start)), _OWN_TRIED)
    own = {term: None for key in tried for term in direction.overrides.outside_at(key) if fold(term).startswith(typed)}
    return [*islice(own, count - min(len(words), count // 2)), *words][:count]
