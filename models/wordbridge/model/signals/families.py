"""How the candidate stands among the candidates that share its lemma or its stem."""

import numpy as np

from wordbridge.model.arrays import NO_ROW, listed_dots
from wordbridge.model.shortlist import Shortlist, Signals
from wordbridge.model.spaces import MAIN

RELATIONS = ("family", "first 4", "first 6")


def families(shortlist: Shortlist) -> Signals:
    ids, listed = shortlist.ids.astype(np.int32), shortlist.listed
    is_commoner = ids[:, :, None] < ids[:, None]
    signals: Signals = {
        "is a lemma": listed["inflection"] == 0,
        "query is a lemma": shortlist.asked["inflection"] == 0,
        "forms": np.log(
            np.diff(shortlist.target.lexicon.families.bounds[[listed["family"], listed["family"] + 1]], axis=0)[0]
        ),
    }
    for relation in RELATIONS:
        kinds = np.ascontiguousarray(listed[relation])
        is_related = kinds[:, :, None] == kinds[:, None]
        together = (shortlist.shares[:, None] @ is_related.astype(np.float32))[:, 0]
        signals[f"{relation}, together"] = np.log(together + 1e-3)
        commoner = (is_related & is_commoner).view(np.uint8).sum(1, dtype=np.uint8)
        signals[f"{relation}, commoner"] = np.log1p(commoner, dtype=np.float32)
    return signals


def lemmas(shortlist: Shortlist) -> Signals:
    """The two lemmas are as near as their forms would be, were it not for what all plurals, say, have in common."""
    queries, source, target = shortlist.queries, shortlist.source, shortlist.target
    own, heads = source.lexicon.families.heads[queries.traits["family"]], target.lexicon.families.heads
    has_other = (queries.traits["family"] != NO_ROW) & (own != queries.rows)
    probes = np.where(has_other[:, None], source.spaces[MAIN].images[own], queries.images[MAIN])
    listed = heads[shortlist.listed["family"]]
    cosines = listed_dots(probes[:, None], target.spaces[MAIN].images, listed)[0]
    csls = 2 * cosines - target.hubness[listed]
    return {"cosine": cosines, "csls, behind the best": csls - csls.max(1, keepdims=True)}
