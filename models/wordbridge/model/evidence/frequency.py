"""Features that compare frequencies: a word and its translation are about equally frequent."""

import numpy as np

from wordbridge.model.arrays import NO_ROW
from wordbridge.model.evidence import Evidence
from wordbridge.model.shortlist import Features, Shortlist
from wordbridge.model.side import Side
from wordbridge.model.word_features import WordFeatures, rarity_of


def features(shortlist: Shortlist) -> Features:
    """Returns only differences in rarity: seeds are frequent words, while users ask for rare ones."""
    query, candidate = shortlist.query_features, shortlist.candidate_features
    if shortlist.queries.is_guess:
        return {"rarity": candidate["rarity"]}  # A guess has no frequency to compare with.
    rarer = candidate["rarity"] - query["rarity"]
    own, asked = _family_rarity(shortlist.target, candidate), _family_rarity(shortlist.source, query)
    lemmas = _lemma_rarity(shortlist.target, candidate) - _lemma_rarity(shortlist.source, query)
    return {
        "rarer": rarer,
        "difference of lemmas": np.abs(lemmas),
        "difference": np.abs(rarer),
        "rarer family": own - asked,
        "difference of families": np.abs(own - asked),
        "rarer than its family": candidate["rarity"] - own,
        "query rarer than its family": query["rarity"] - asked,
    }


def _lemma_rarity(side: Side, words: WordFeatures) -> WordFeatures:
    """Returns the rarity of each word's lemma."""
    return np.where(words["family"] == NO_ROW, words["rarity"], rarity_of(side.lexicon.families.heads[words["family"]]))


def _family_rarity(side: Side, words: WordFeatures) -> WordFeatures:
    """Returns the rarity of each word's most frequent form."""
    families = side.lexicon.families
    commonest = rarity_of(families.members[families.bounds[words["family"]].clip(max=len(families.members) - 1)])
    return np.minimum(commonest, words["rarity"])


EVIDENCE = Evidence(features)
