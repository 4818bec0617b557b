"""How alike the two words look, after transliteration."""

from wordbridge.analysis import letters
from wordbridge.model.evidence import Evidence
from wordbridge.model.shortlist import Features, Shortlist, behind_the_best


def features(shortlist: Shortlist) -> Features:
    shared, beginning = letters.likeness(shortlist.queries.latin, shortlist.target.lexicon.latin[shortlist.ids])
    return {
        "shared letters": shared,
        "shared letters, behind the best": behind_the_best(shared),
        "shared beginning": beginning,
        "equal": shared == 1,
        "length": shortlist.query_features["length"],
        "longer": shortlist.candidate_features["length"] - shortlist.query_features["length"],
    }


EVIDENCE = Evidence(features)
