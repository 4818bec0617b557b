"""Whether each word of a term has a counterpart in the candidate, and the other way round."""

import numpy as np

from wordbridge.model.arrays import GRID, NO_ROW, on_grid
from wordbridge.model.evidence import Evidence
from wordbridge.model.lexicon import TERM_PARTS
from wordbridge.model.shortlist import Features, Shortlist, behind_the_best, space_features
from wordbridge.model.side import Queries
from wordbridge.model.unknown_words import UnknownWords

# In its space, a term is the mean of its words.
PARTS = "parts"


def describe(queries: Queries, unknown: UnknownWords) -> Queries:
    rows = np.array([parts + [NO_ROW] * (TERM_PARTS - len(parts)) for parts in unknown.term_parts])
    return queries.with_embeddings(PARTS, unknown.means(PARTS, unknown.term_parts)).with_found(PARTS, rows)


def features(shortlist: Shortlist) -> Features:
    return space_features(PARTS, shortlist) | _counterparts(shortlist)


def _counterparts(shortlist: Shortlist) -> Features:
    """Returns how well the worst-matched part of either term is matched, and how their numbers of parts differ."""
    queries, own, listed = shortlist.queries, shortlist.source.lexicon.parts, shortlist.target.lexicon.parts
    assert own is not None and listed is not None
    own = queries.found[PARTS] if PARTS in queries.found else own[queries.rows]
    listed = listed[shortlist.ids]
    counts = (own != NO_ROW).sum(1, keepdims=True), (listed != NO_ROW).sum(2)
    # Repeating the first part in place of the padding changes no minimum and no maximum.
    own, listed = (np.where(rows == NO_ROW, rows[..., :1], rows) for rows in (own, listed))
    distinct, places = np.unique(listed, return_inverse=True)
    cosines = on_grid(shortlist.source.embed(PARTS, own.ravel())) @ on_grid(shortlist.target.embed(PARTS, distinct)).T
    cosines /= GRID**2
    # By the query's part, the candidate's part, query and candidate.
    firsts = np.arange(own.size).reshape(own.shape).T[:, None, :, None]
    cosines = cosines[firsts, np.moveaxis(places.reshape(listed.shape), 2, 0)] * (counts[0] > 0)
    found: Features = {"more": counts[1] - counts[0], "difference": np.abs(counts[1] - counts[0])}
    for name, covered in (("query", cosines.max(1).min(0)), ("candidate", cosines.max(0).min(0))):
        found[f"{name}'s worst"] = covered
        found[f"{name}'s worst, behind the best"] = behind_the_best(covered)
    words = [
        np.char.count(latin, b" ")
        for latin in (shortlist.queries.latin[:, None], shortlist.target.lexicon.latin[shortlist.ids])
    ]
    return found | {"query has several": counts[0] > 1, "more words": words[1] - words[0]}


EVIDENCE = Evidence(features, describe=describe)
