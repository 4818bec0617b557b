"""Whether the candidate's affixes go with the word's, such as plural with plural, or "un-" with "in-"."""

import numpy as np

from wordbridge.model.arrays import NO_ROW
from wordbridge.model.shortlist import Shortlist, Signals
from wordbridge.model.spaces import MAIN

# The traits of the source word and of the target word that are counted together in the seeds.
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


def association_name(source_trait: str, target_trait: str) -> str:
    return f"{source_trait} with {target_trait}"


def endings(shortlist: Shortlist) -> Signals:
    habits = shortlist.habits
    return {
        **_associations(shortlist, ENDINGS),
        **{f"typical {name}": odds[shortlist.ids] for name, odds in habits.listed.items()},
        "typical query": habits.inflections.of(shortlist.asked["inflection"]),
    }


def prefixes(shortlist: Shortlist) -> Signals:
    """A word lies beside its opposite in any space, so "unofficial" is drawn to the translation of "official"."""
    asked, listed = shortlist.asked, shortlist.listed
    lead = np.zeros_like(shortlist.cosines)
    if len(prefixed := np.flatnonzero(asked["base"] != NO_ROW)):
        bases = shortlist.source.spaces[MAIN].images[asked["base"][prefixed]]
        candidates = shortlist.target.spaces[MAIN].images[shortlist.ids[prefixed]]
        lead[prefixed] = (bases @ candidates.mT)[:, 0] - shortlist.cosines[prefixed]
    return {
        **_associations(shortlist, PREFIXES),
        "query's base": asked["base cosine"],
        "candidate's base": listed["base cosine"],
        "only one has a base": np.abs(asked["base cosine"] - listed["base cosine"]),
        "lead of the query's base": lead,
        DROPS_THE_PREFIX: (lead > 0) & (listed["base"] == NO_ROW),
    }


def _associations(shortlist: Shortlist, traits: list[tuple[str, str]]) -> Signals:
    names = (association_name(*pair) for pair in traits)
    return {name: shortlist.habits.associations[name].of(shortlist.queries.traits, shortlist.ids) for name in names}
