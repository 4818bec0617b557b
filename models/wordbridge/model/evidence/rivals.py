"""Whether other source words have a better claim to the candidate."""

import numpy as np

from wordbridge.model.arrays import NO_ROW, Floats, listed_dots, picked
from wordbridge.model.evidence import Evidence
from wordbridge.model.shortlist import CSLS_SHARPNESS, NEIGHBORS, Features, Shortlist
from wordbridge.model.spaces import MAIN
from wordbridge.model.word_features import rarity_of

# A rival's likeness to the query costs a vector to read, so only the first candidates get it.
COMPARED_CANDIDATES = 8
_NO_RIVAL = np.float32(-1)


def features(shortlist: Shortlist) -> Features:
    ids, query, csls = shortlist.ids, shortlist.query_features, shortlist.csls
    # Rivals are the first axis: reducing over a short last axis is slow.
    known = shortlist.target.rivals
    assert known is not None
    rows, scores = known.rows.take(ids, 1), known.scores.take(ids, 1)
    scores[rows == shortlist.queries.rows[:, None]] = _NO_RIVAL
    # Another form of the query's own lemma may well share its translation.
    other_lemmas = np.where(shortlist.source.lexicon.family.take(rows) == query["family"], _NO_RIVAL, scores)
    strongest = other_lemmas.max(0)
    first = slice(COMPARED_CANDIDATES)
    best_rivals = np.take_along_axis(rows[..., first], other_lemmas[..., first].argmax(0)[None], 0)[0]
    closeness = np.zeros_like(csls)
    closeness[:, first] = listed_dots(
        shortlist.queries.embeddings[MAIN][:, None], shortlist.source.spaces[MAIN].vectors, best_rivals
    )[0]
    claims = np.exp(CSLS_SHARPNESS * (other_lemmas - np.maximum(strongest, csls)))
    own_claim = np.exp(CSLS_SHARPNESS * np.minimum(csls - strongest, 0))
    total = claims.sum(0) + own_claim
    support = sum(weight * _claim(shortlist, space) for space, weight in known.weights.items())
    supported = csls + support - (other_lemmas + known.support.take(ids, 1)).max(0)
    found = {
        "lead": csls - strongest,
        "lead with the other spaces": supported,
        "shortfall with the other spaces": np.minimum(supported, 0),
        "lead over other forms": csls - scores.max(0),
        "stronger": np.log1p((other_lemmas > csls).sum(0, dtype=np.float32)),
        "share of the claims": own_claim / total,
        "closeness of the strongest": closeness,
        "the base claims it": ((rows == query["base"]) & (scores > csls)).any(0) & (query["base"] != NO_ROW),
    }
    if not shortlist.queries.is_guess:
        # In a tight group such as the numerals, the nth most frequent word tends to have the nth most frequent
        # translation.
        among_sources = ((claims * (rows < shortlist.queries.rows[:, None])).sum(0) + own_claim / 2) / total
        gap = among_sources - _order_among_candidates(shortlist)
        found |= {"order in the group": gap, "order in the group, either way": np.abs(gap)}
        nearer = np.abs(rarity_of(rows) - shortlist.candidate_features["rarity"])
        found["rivals of a likelier frequency"] = (
            claims * (nearer < np.abs(query["rarity"] - shortlist.candidate_features["rarity"]))
        ).sum(0) / total
    return found


def _claim(shortlist: Shortlist, space: str) -> Floats:
    """Returns the cosine, less half of the query's r-term if the space has r-terms: a hub is near everything."""
    cosines, hubness = shortlist.cosines_in(space).plain, shortlist.source.spaces[space].hubness
    if hubness is None:
        return cosines
    rows = shortlist.queries.rows
    if shortlist.queries.is_guess or rows.max() >= len(hubness):
        return cosines - np.sort(cosines, 1)[:, -NEIGHBORS:].mean(1, keepdims=True) / 2
    return (cosines - hubness[rows, None] / 2).astype(np.float32)


def _order_among_candidates(shortlist: Shortlist) -> Floats:
    """Returns how much of each list's weight lies on words more frequent than each candidate."""
    order = shortlist.ids.argsort(1)
    shares = picked(shortlist.shares, order)
    return picked(shares.cumsum(1) - shares / 2, order.argsort(1))


EVIDENCE = Evidence(features)
