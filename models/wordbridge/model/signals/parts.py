"""Whether each word of a term has a counterpart in the candidate, and the other way round."""

import numpy as np

from wordbridge.model.arrays import NO_ROW
from wordbridge.model.shortlist import Shortlist, Signals
from wordbridge.model.spaces import PARTS


def parts(shortlist: Shortlist) -> Signals:
    own, listed = shortlist.queries.parts, shortlist.target.lexicon.parts
    if own is None or listed is None or PARTS not in shortlist.target.spaces:
        return {}
    listed = listed[shortlist.ids]
    counts = (own != NO_ROW).sum(1, keepdims=True), (listed != NO_ROW).sum(2)
    # Repeating the first part in place of the padding changes no minimum and no maximum.
    own, listed = (np.where(rows == NO_ROW, rows[..., :1], rows) for rows in (own, listed))
    distinct, places = np.unique(listed, return_inverse=True)
    cosines = shortlist.source.spaces[PARTS].images[own.ravel()] @ shortlist.target.spaces[PARTS].images[distinct].T
    # By the query's part, the candidate's part, query and candidate.
    firsts = np.arange(own.size).reshape(own.shape).T[:, None, :, None]
    cosines = cosines[firsts, np.moveaxis(places.reshape(listed.shape), 2, 0)] * (counts[0] > 0)
    signals: Signals = {"more": counts[1] - counts[0], "difference": np.abs(counts[1] - counts[0])}
    for name, covered in (("query", cosines.max(1).min(0)), ("candidate", cosines.max(0).min(0))):
        signals[f"{name}'s worst"] = covered
        signals[f"{name}'s worst, behind the best"] = covered - covered.max(1, keepdims=True)
    words = [
        np.char.count(latin, b" ")
        for latin in (shortlist.queries.latin[:, None], shortlist.target.lexicon.latin[shortlist.ids])
    ]
    return signals | {"query has several": counts[0] > 1, "more words": words[1] - words[0]}
