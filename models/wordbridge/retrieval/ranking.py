"""Turns an index's shortlist into an exact, repeatable ranking."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wordbridge import limits
from wordbridge.retrieval import rules
from wordbridge.retrieval.index import Index, nearest
from wordbridge.store.side import NO_CONFIDENCE, UNIT, SideFiles

# Rows of (word, score, cosine, confidence), best first, as in the answer table.
Hits = NDArray[np.int32]

# A row of the vocabulary, or a word outside it.
Asked = int | str

USUAL_DEPTH = 100
_SPARE = 28
_BATCH = 1024
_GC_COSINES = 2**24


class Search(NamedTuple):
    """One kind of search. `key` holds all that its results depend on, the version included."""

    key: str
    run: Callable[[Sequence[Any]], list[Hits]]
    work: str = "searches"  # What each word is charged as, in a request's budget.


# A server puts its cache and its batching here.
Searcher = Callable[[Search, Sequence[Asked]], list[Hits]]


def search_now(search: Search, asked: Sequence[Asked]) -> list[Hits]:
    return search.run(asked)


def depth_for(k: int) -> int:
    """Returns how many hits to search for. There are two depths, so that one cached result serves many values of k."""
    return USUAL_DEPTH if k <= USUAL_DEPTH else limits.K


def translations(
    source: SideFiles, target: SideFiles, index: Index, rule: str, depth: int, rows: Sequence[int]
) -> list[Hits]:
    results = []
    step = max(1, _GC_COSINES // len(target.space)) if rule == "gc" else _BATCH
    for start in range(0, len(rows), step):
        words = source.space[list(rows[start : start + step])]
        queries, count = rules.query_vectors(rule, words), min(depth + _SPARE, len(target.space))
        shortlists = _corrected_shortlists(queries, target, count) if rule == "gc" else index.search(queries, count)
        for word, ids in zip(words, shortlists, strict=True):
            pivots = target.pivot_cosines[ids] if rule == "gc" else None
            results.append(_ordered(ids, *rules.scores(rule, word, target.space[ids], pivots))[:depth])
    return results


def neighbors(vectors: NDArray[np.float32], depth: int, rows: Sequence[int]) -> list[Hits]:
    results = []
    for row, found in zip(rows, nearest(vectors[list(rows)], vectors, depth + _SPARE), strict=True):
        ids = found[found != row]
        cosines = np.einsum("ij,j->i", vectors[ids], vectors[row], dtype=np.float64)
        results.append(_ordered(ids, cosines, cosines)[:depth])
    return results


def _corrected_shortlists(queries: NDArray[np.float32], target: SideFiles, count: int) -> list[NDArray[np.int64]]:
    """Returns the candidates of the rule `gc`. A rank is no inner product, so it scans every target."""
    corrected = (rules.globally_corrected(cosines, target.pivot_cosines) for cosines in queries @ target.space.T)
    return [np.argpartition(-scores, count - 1)[:count] for scores in corrected]


def _ordered(ids: NDArray[np.int64], scores: NDArray[np.float64], cosines: NDArray[np.float64]) -> Hits:
    hits = np.full((len(ids), 4), NO_CONFIDENCE, np.int32)
    hits[:, 0], hits[:, 1], hits[:, 2] = ids, np.rint(scores * UNIT), np.rint(cosines * UNIT)
    return hits[np.lexsort((ids, -scores))]
