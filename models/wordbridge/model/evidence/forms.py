"""Features from the other forms of the word and of the candidate."""

import numpy as np

from wordbridge.model.arrays import NO_ROW, listed_dots
from wordbridge.model.evidence import Evidence
from wordbridge.model.shortlist import Features, Shortlist, behind_the_best, space_features
from wordbridge.model.side import Queries
from wordbridge.model.spaces import FORMS, MAIN
from wordbridge.model.unknown_words import UnknownWords

RELATIONS = ("family", "first 4", "first 6")


def describe(queries: Queries, unknown: UnknownWords) -> Queries:
    """Gives a rare word its family's mean. A guessed vector has been made from the word's other forms already."""
    own, families = queries.embeddings[MAIN], queries.features["family"]
    if queries.is_guess:
        return queries.with_embeddings(FORMS, own)
    means = unknown.side.spaces[FORMS].take(families)
    return queries.with_embeddings(FORMS, np.where(families[:, None] == NO_ROW, own, means))


def features(shortlist: Shortlist) -> Features:
    return space_features(FORMS, shortlist) | _among_its_forms(shortlist) | _lemmas(shortlist)


def _among_its_forms(shortlist: Shortlist) -> Features:
    """Returns how much of the list's weight a candidate's relatives have, and how many of them are more frequent."""
    ids, listed = shortlist.ids.astype(np.int32), shortlist.candidate_features
    is_commoner = ids[:, :, None] < ids[:, None]
    found: Features = {
        "is a lemma": listed["inflection"] == 0,
        "query is a lemma": shortlist.query_features["inflection"] == 0,
        "forms": np.log(
            np.diff(shortlist.target.lexicon.families.bounds[[listed["family"], listed["family"] + 1]], axis=0)[0]
        ),
    }
    for relation in RELATIONS:
        kinds = np.ascontiguousarray(listed[relation])
        is_related = kinds[:, :, None] == kinds[:, None]
        together = (shortlist.shares[:, None] @ is_related.astype(np.float32))[:, 0]
        found[f"{relation}, together"] = np.log(together + 1e-3)
        commoner = (is_related & is_commoner).view(np.uint8).sum(1, dtype=np.uint8)
        found[f"{relation}, commoner"] = np.log1p(commoner, dtype=np.float32)
    return found


def _lemmas(shortlist: Shortlist) -> Features:
    """Returns how near the two lemmas are, which leaves out what all plurals, say, have in common."""
    queries, source, target = shortlist.queries, shortlist.source, shortlist.target
    own, heads = source.lexicon.families.heads[queries.features["family"]], target.lexicon.families.heads
    has_other = (queries.features["family"] != NO_ROW) & (own != queries.rows)
    probes = np.where(has_other[:, None], source.spaces[MAIN].vectors[own], queries.embeddings[MAIN])
    listed = heads[shortlist.candidate_features["family"]]
    cosines = listed_dots(probes[:, None], target.spaces[MAIN].vectors, listed)[0]
    csls = 2 * cosines - target.hubness[listed]
    return {"lemmas' cosine": cosines, "lemmas' csls, behind the best": behind_the_best(csls)}


EVIDENCE = Evidence(features, describe=describe)
