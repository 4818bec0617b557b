"""Whether the candidate's affixes go with the word's, such as plural with plural, or "un-" with "in-"."""

import numpy as np

from wordbridge.model.arrays import NO_ROW
from wordbridge.model.evidence import Evidence
from wordbridge.model.shortlist import Features, Shortlist
from wordbridge.model.spaces import MAIN

# The word features of the source word and of the target word that are counted together in the seeds.
ENDINGS = [
    ("last 1", "last 1"),
    ("last 2", "last 2"),
    ("last 3", "last 3"),
    ("last 2", "last 3"),
    ("last 3", "last 2"),
    ("inflection", "inflection"),
    ("inflection", "last 2"),
    ("last 2", "inflection"),
]
PREFIXES = [("prefix", "prefix"), ("prefix", "first 2"), ("first 2", "first 2")]
# The candidate has no prefix, and is nearer to the word without its own.
DROPS_THE_PREFIX = "drops the prefix"
MAY_BE_OPPOSITE = f"affixes: {DROPS_THE_PREFIX}"


def association_name(source_feature: str, target_feature: str) -> str:
    return f"{source_feature} with {target_feature}"


def features(shortlist: Shortlist) -> Features:
    return _endings(shortlist) | _prefixes(shortlist)


def _endings(shortlist: Shortlist) -> Features:
    """Returns how well the two endings go together, and how typical each is of what the dictionary lists."""
    statistics = shortlist.seed_statistics
    return {
        **_associations(shortlist, ENDINGS),
        **{f"typical {name}": odds[shortlist.ids] for name, odds in statistics.listed.items()},
        "typical query": statistics.inflections.of(shortlist.query_features["inflection"]),
    }


def _prefixes(shortlist: Shortlist) -> Features:
    """Returns how well the two prefixes go together.

    A word lies near its opposite, so "unofficial" is near "officiel" as well.
    """
    query, listed = shortlist.query_features, shortlist.candidate_features
    lead = np.zeros_like(shortlist.cosines)
    if len(prefixed := np.flatnonzero(query["base"] != NO_ROW)):
        bases = shortlist.source.spaces[MAIN].vectors[query["base"][prefixed]]
        candidates = shortlist.target.spaces[MAIN].vectors[shortlist.ids[prefixed]]
        lead[prefixed] = (bases @ candidates.mT)[:, 0] - shortlist.cosines[prefixed]
    return {
        **_associations(shortlist, PREFIXES),
        "query's base": query["base cosine"],
        "candidate's base": listed["base cosine"],
        "only one has a base": np.abs(query["base cosine"] - listed["base cosine"]),
        "lead of the query's base": lead,
        DROPS_THE_PREFIX: (lead > 0) & (listed["base"] == NO_ROW),
    }


def _associations(shortlist: Shortlist, pairs: list[tuple[str, str]]) -> Features:
    names = (association_name(*pair) for pair in pairs)
    return {
        name: shortlist.seed_statistics.associations[name].of(shortlist.queries.features, shortlist.ids)
        for name in names
    }


EVIDENCE = Evidence(features)
