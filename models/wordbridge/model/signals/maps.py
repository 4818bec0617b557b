"""How near the candidate is in each shared space."""

import numpy as np

from wordbridge.model.arrays import Floats, unit
from wordbridge.model.shortlist import Shortlist, Signals
from wordbridge.model.spaces import ENCODER, MAIN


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
    cosines = _tuned(shortlist, MAIN, plain=False)
    return cosines | {"behind the best": _behind(np.mean(list(cosines.values()), 0))}


def other_spaces(shortlist: Shortlist) -> Signals:
    signals: Signals = {}
    for space in shortlist.target.spaces.keys() - {MAIN}:
        for name, cosines in _tuned(shortlist, space, plain=True).items():
            signals |= {name: cosines, f"{name}, behind the best": _behind(cosines)}
    if ENCODER in shortlist.target.rivals:
        signals[f"{ENCODER} hubness"] = shortlist.target.rivals[ENCODER].hubness[shortlist.ids]
    return dict(sorted(signals.items()))


def _tuned(shortlist: Shortlist, space: str, plain: bool) -> Signals:
    """The target's matrix is moved to the query's side, so that all tunings share the candidates' stored images."""
    images, own = shortlist.queries.images[space], shortlist.source.spaces[space].tunings
    tunings, places = shortlist.target.spaces[space].tunings, shortlist.target.places(space, shortlist.ids)
    probes = [unit(images @ own[name].matrix) @ tuning.matrix.T for name, tuning in tunings.items()]
    dots = shortlist.dots(space, *probes, *[images] * plain)
    cosines = {f"{space}, {name}": dots[n] / tunings[name].lengths[places] for n, name in enumerate(tunings)}
    return cosines | ({space: dots[-1]} if plain else {})


def _behind(scores: Floats) -> Floats:
    return scores - scores.max(1, keepdims=True)
