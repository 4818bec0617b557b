"""The retrieval rules, straight from their definitions, on whole matrices."""

import numpy as np


def shared_space(direction):
    return (side.space[:, :-2].astype(np.float64) for side in (direction.model.source, direction.model.target))


def rule_scores(rule, x, z, pivots):
    cosines = x @ z.T
    with_pivots = cosines[np.arange(min(pivots, len(x))) * len(x) // min(pivots, len(x))]
    if rule == "csls":
        return 2 * cosines - np.sort(cosines, 1)[:, -10:].mean(1, keepdims=True) - np.sort(cosines, 0)[-10:].mean(0)
    if rule == "isf":
        return np.log(np.exp(10 * cosines) / np.exp(10 * with_pivots).sum(0))
    if rule == "gc":
        return cosines - np.array([np.minimum(33, 1 + (with_pivots > row + 1e-5).sum(0)) for row in cosines])
    return cosines
