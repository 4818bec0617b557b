"""A word and its translation are about equally frequent."""

import numpy as np

from wordbridge.model.arrays import NO_ROW
from wordbridge.model.shortlist import Shortlist, Signals
from wordbridge.model.side import Side
from wordbridge.model.traits import Traits, rarity_of


def frequency(shortlist: Shortlist) -> Signals:
    """Relative only: seed lists hold frequent words, while users ask for rare ones."""
    if shortlist.queries.grounds:
        return {"rarity": shortlist.listed["rarity"]}  # A guess has no frequency to compare with.
    rarer = shortlist.listed["rarity"] - shortlist.asked["rarity"]
    own, asked = _family_rarity(shortlist.target, shortlist.listed), _family_rarity(shortlist.source, shortlist.asked)
    lemmas = _lemma_rarity(shortlist.target, shortlist.listed) - _lemma_rarity(shortlist.source, shortlist.asked)
    return {
        "rarer": rarer,
        "difference of lemmas": np.abs(lemmas),
        "difference": np.abs(rarer),
        "rarer family": own - asked,
        "difference of families": np.abs(own - asked),
        "rarer than its family": shortlist.listed["rarity"] - own,
        "query rarer than its family": shortlist.asked["rarity"] - asked,
    }


def _lemma_rarity(side: Side, traits: Traits) -> Traits:
    return np.where(
        traits["family"] == NO_ROW, traits["rarity"], rarity_of(side.lexicon.families.heads[traits["family"]])
    )


def _family_rarity(side: Side, traits: Traits) -> Traits:
    families = side.lexicon.families
    commonest = rarity_of(families.members[families.bounds[traits["family"]].clip(max=len(families.members) - 1)])
    return np.minimum(commonest, traits["rarity"])
