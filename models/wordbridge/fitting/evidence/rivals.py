"""Finds each word's nearest words in the other language, which compete for it."""

from dataclasses import dataclass

import numpy as np
import torch

from wordbridge.compute import csls
from wordbridge.compute.search import listed_dots
from wordbridge.compute.selection import Best
from wordbridge.fitting.data import Fit, Source
from wordbridge.fitting.tensors import Both, as_array
from wordbridge.model.arrays import in_smallest_type
from wordbridge.model.spaces import MAIN, Rivals


@dataclass(frozen=True)
class NearestRivals(Source):
    name: str = "rivals"
    by_blend: bool = False  # For a main space that is too poor to find a word's rivals.

    def fit(self, fit: Fit) -> None:
        if fit.final:
            for side, own in enumerate(fit.final.sides):
                fit.change(side, rivals=own.rivals)
            return
        hubness = fit.nearest[0].scores.mean(1), fit.nearest[1].scores.mean(1)
        for side, best in enumerate(_nearest_by_blend(fit, hubness) if self.by_blend else fit.nearest):
            # In a very large vocabulary, the lexicon's r-terms must be those that the rivals' scores have.
            r_terms = np.concatenate([as_array(hubness[side]), fit.sides[side].hubness[len(best.ids) :]])
            fit.change(side, rivals=_rivals(fit, side, best, hubness), hubness=r_terms)


def _rivals(fit: Fit, side: int, best: Best, hubness: Both) -> Rivals:
    scores = 2 * best.scores - hubness[side][:, None] - hubness[1 - side][best.ids]
    weights = {name: space.weights.claims for name, space in fit.data.spaces.items() if space.weights.claims}
    support = torch.zeros_like(scores)
    for name in sorted(weights):
        space, both = fit.data.spaces[name], fit.embeddings[name]
        cosines = listed_dots(both[side], both[1 - side], best.ids)
        if space.shrinkage is None:
            cosines -= space.r_terms[1 - side][best.ids] / 2
        support += weights[name] * cosines
    rows, scores, support = (part.T.contiguous() for part in (best.ids.int(), scores, support))
    return Rivals(in_smallest_type(as_array(rows)), as_array(scores), as_array(support.half()), weights)


def _nearest_by_blend(fit: Fit, hubness: Both) -> tuple[Best, Best]:
    """Returns each word's nearest words by the CSLS of the whole blend, with their cosines in the main space."""
    blend = {name: space.weights.words for name, space in fit.data.spaces.items()}
    r_terms = {name: space.r_terms for name, space in fit.data.spaces.items() if space.shrinkage is None}
    r_terms[MAIN] = hubness
    x, z = (torch.cat([blend[name] ** 0.5 * fit.of_lexicons(name)[side] for name in blend], 1) for side in (0, 1))
    r_x, r_z = (torch.stack([blend[name] * both[side] for name, both in r_terms.items()]).sum(0) for side in (0, 1))
    forward, backward = csls.csls_top_both(x, z, r_x, r_z, csls.NEIGHBORS, exact=False)
    x, z = fit.of_lexicons(MAIN)
    return Best(listed_dots(x, z, forward.ids), forward.ids), Best(listed_dots(z, x, backward.ids), backward.ids)
