"""How near the candidate is in each shared space."""

import numpy as np

from wordbridge.model.arrays import Floats
from wordbridge.model.shortlist import PLAIN, Shortlist, Signals
from wordbridge.model.spaces import MAIN


def main_map(shortlist: Shortlist) -> Signals:
    return {
        "cosine": shortlist.cosines,
        "csls": shortlist.csls,
        "behind the best": _behind(shortlist.csls),
        "hubness": shortlist.hubness,
        "place": np.log1p(np.arange(shortlist.ids.shape[1], dtype=np.float32))[None],
    }


def grounds(shortlist: Shortlist) -> Signals:
    return {name: values[:, None] for name, values in shortlist.queries.grounds.items()}


def tuned_maps(shortlist: Shortlist) -> Signals:
    return _view(shortlist, MAIN, shortlist.views[MAIN].keys() - {PLAIN})


def other_spaces(shortlist: Shortlist) -> Signals:
    signals: Signals = {}
    for space, view in shortlist.views.items():
        if space != MAIN:
            signals |= _view(shortlist, space, set(view))
        if (hubness := shortlist.target.spaces[space].hubness) is not None:
            signals[f"{space}, hubness"] = hubness[shortlist.ids]
    return signals


def _view(shortlist: Shortlist, space: str, names: set[str]) -> Signals:
    signals: Signals = {}
    for name in sorted(names):
        cosines = shortlist.views[space][name]
        signals |= {f"{space}, {name}": cosines, f"{space}, {name}, behind the best": _behind(cosines)}
    return signals


def _behind(scores: Floats) -> Floats:
    return scores - scores.max(1, keepdims=True)
