"""Whether Unicode's CLDR has the word and the candidate as the names of one thing."""

from functools import partial

from wordbridge.model.evidence import Evidence
from wordbridge.model.evidence.segments import partners
from wordbridge.model.shortlist import Features, Shortlist

CLDR = "cldr"


def features(shortlist: Shortlist) -> Features:
    sureness = shortlist.target.tables[CLDR]["shares"][shortlist.ids]
    return {"same thing": sureness * (shortlist.ids == partners(CLDR, shortlist))}


EVIDENCE = Evidence(features, partial(partners, CLDR))
