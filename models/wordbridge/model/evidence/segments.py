"""Whether the aligned segments link a word to the candidate, or the candidate to another word."""

import numpy as np

from wordbridge.model.arrays import NO_ROW, Rows
from wordbridge.model.evidence import Evidence
from wordbridge.model.shortlist import Features, Shortlist

SEGMENTS = "segments"


def _rows(shortlist: Shortlist) -> Rows:
    """A guess is of a word that the segments lack, even where training passes a seed off as one."""
    rows = shortlist.queries.rows
    return np.full_like(rows, NO_ROW) if shortlist.queries.is_guess else rows


def propose(shortlist: Shortlist) -> Rows:
    return shortlist.source.tables[SEGMENTS]["partners"][_rows(shortlist), None].astype(np.int64)


def features(shortlist: Shortlist) -> Features:
    is_linked = shortlist.ids == propose(shortlist)
    shares = shortlist.target.tables[SEGMENTS]["shares"][shortlist.ids]
    return {"linked": shares * is_linked, "linked to another": shares * ~is_linked}


EVIDENCE = Evidence(features, propose)
