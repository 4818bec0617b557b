"""Whether the aligned segments link a word to the candidate, or the candidate to another word."""

from functools import partial

import numpy as np

from wordbridge.model.arrays import NO_ROW, Rows
from wordbridge.model.evidence import Evidence
from wordbridge.model.shortlist import Features, Shortlist

SEGMENTS = "segments"


def partners(source: str, shortlist: Shortlist) -> Rows:
    """Returns the word that a source pairs each query with, as a column.

    A guess gets NO_ROW, even when it is a seed that training treats as unknown.
    """
    queries, known = shortlist.queries, shortlist.source.tables[source]["partners"]
    rows = np.where(queries.is_guess | (queries.rows >= len(known)), NO_ROW, queries.rows)
    return known[rows, None].astype(np.int64)


def features(shortlist: Shortlist) -> Features:
    is_linked = shortlist.ids == partners(SEGMENTS, shortlist)
    shares = shortlist.target.tables[SEGMENTS]["shares"][shortlist.ids]
    return {"linked": shares * is_linked, "linked to another": shares * ~is_linked}


EVIDENCE = Evidence(features, partial(partners, SEGMENTS))
