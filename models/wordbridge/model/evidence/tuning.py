"""How near the candidate is under the maps that were trained to put each seed's translation first."""

from wordbridge.model.evidence import Evidence
from wordbridge.model.shortlist import Features, Shortlist, behind_the_best


def features(shortlist: Shortlist) -> Features:
    found: Features = {}
    for space, embeddings in shortlist.target.spaces.items():
        if embeddings.tuning and (cosines := shortlist.cosines_in(space).tuned) is not None:
            found |= {space: cosines, f"{space}, behind the best": behind_the_best(cosines)}
    return found


EVIDENCE = Evidence(features)
