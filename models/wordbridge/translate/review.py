"""Chooses which words a person should judge next."""

from collections.abc import Callable, Sequence

import numpy as np

from wordbridge import limits
from wordbridge.errors import TooLargeError
from wordbridge.translate.routes import Route

# Without a list of the user's, review goes through the frequent words so many at a time.
POOL = 2000

# From words and their rows, to the order in which they are judged.
Order = Callable[[Route, list[int]], Sequence[int]]


def least_sure_first(route: Route, rows: list[int]) -> Sequence[int]:
    """A correction teaches more than a confirmation. Without confidences, the first answer's lead stands in."""
    sureness = [
        entries[0].score - entries[-1].score if entries[0].confidence is None else entries[0].confidence
        for entries in route.rank(rows, 2, None)
    ]
    return np.argsort(sureness, kind="stable").tolist()


def waiting(route: Route, words: list[str] | None, wanted: int, order: Order = least_sure_first) -> list[str]:
    """The words on which the user has not spoken yet: all of a list's, or at least so many of the vocabulary's."""
    if words is not None:
        if len(words) > limits.BATCH_WORDS:
            raise TooLargeError(f"a list to review may have at most {limits.BATCH_WORDS:,} words")
        return _ordered(route, list(dict.fromkeys(words)), order)
    source, found = route.source, list[str]()
    rows = source.terms.domain if source.terms else source.frequent_rows(len(source.words))
    for first in range(0, len(rows), POOL):
        found += _ordered(route, source.words.take(np.asarray(rows[first : first + POOL])), order)
        if len(found) >= wanted:
            break
    return found


def _ordered(route: Route, words: list[str], order: Order) -> list[str]:
    """Words outside the vocabulary teach the maps nothing, so they come last."""
    found = {word: route.source_words.find(word) for word in words if route.say.ruling(word) is None}
    rows = {word: row for word, row in found.items() if row is not None}
    known = list(rows)
    return [known[place] for place in order(route, list(rows.values()))] + [word for word in found if word not in rows]
