"""How near the candidate is under the served map, and what a guessed vector was made from."""

import numpy as np

from wordbridge.model.evidence import Evidence
from wordbridge.model.shortlist import Features, Shortlist, behind_the_best

CSLS, FAMILIARITY = "vectors: csls", "vectors: guess, familiarity"


def features(shortlist: Shortlist) -> Features:
    return {
        "cosine": shortlist.cosines,
        "csls": shortlist.csls,
        "behind the best": behind_the_best(shortlist.csls),
        "hubness": shortlist.hubness,
        "place": np.log1p(np.arange(shortlist.ids.shape[1], dtype=np.float32))[None],
        **{f"guess, {name}": values[:, None] for name, values in shortlist.queries.guess_features.items()},
    }


EVIDENCE = Evidence(features)
