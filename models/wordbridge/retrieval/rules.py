"""The retrieval rules. A word's row in the shared space is `[unit vector, CSLS r-term, softmax term]`."""

from typing import Literal, get_args

import numpy as np
from numpy.typing import NDArray

from wordbridge.errors import InputError

Rule = Literal["nn", "csls", "isf", "gc"]
RULES: tuple[Rule, ...] = get_args(Rule)

TERMS = 2
# Stored softmax terms depend on this, so it is part of the store's format. With a sample of pivots, the usual 30
# does worse than no correction on held-out pairs.
SOFTMAX_BETA = 10.0
# Global correction keeps this many pivots per target; every later rank counts as the next one.
RANKED_PIVOTS = 32
# A word that is itself a pivot must not outrank itself through rounding.
_SAME_COSINE = 1e-5

# Weights on the candidate's vector, r-term and softmax term, which make each rule one inner product.
_WEIGHTS = {"nn": (1, 0, 0), "csls": (2, -1, 0), "isf": (SOFTMAX_BETA, 0, -1), "gc": (1, 0, 0)}


def check_rule(rule: str | None) -> None:
    if rule is not None and rule not in RULES:
        raise InputError(f"unknown retrieval rule {rule!r}; choose one of {', '.join(RULES)}")


def query_vectors(rule: str, words: NDArray[np.float32]) -> NDArray[np.float32]:
    queries = words * np.float32(_WEIGHTS[rule][0])
    queries[:, -TERMS:] = _WEIGHTS[rule][1:]
    return queries


def scores(
    rule: str, word: NDArray[np.float32], candidates: NDArray[np.float32], pivot_cosines: NDArray[np.float32] | None
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Returns the rule's scores and the cosines, in double precision so that no batch size can change them."""
    cosines = np.einsum("ij,j->i", candidates[:, :-TERMS], word[:-TERMS], dtype=np.float64)
    if pivot_cosines is not None:
        return globally_corrected(cosines, pivot_cosines), cosines
    on_cosine, *on_terms = _WEIGHTS[rule]
    own_term = float(word[-TERMS]) if rule == "csls" else 0.0
    return on_cosine * cosines + (candidates[:, -TERMS:] * on_terms).sum(1) - own_term, cosines


def globally_corrected(cosines: NDArray[np.floating], pivot_cosines: NDArray[np.float32]) -> NDArray[np.float64]:
    """Returns the cosine minus the word's rank, among the pivots, in each target's own list (Dinu et al., 2015)."""
    ranks = np.full(len(cosines), pivot_cosines.shape[1] + 1.0)
    near = np.flatnonzero(cosines + _SAME_COSINE >= pivot_cosines[:, -1])
    ranks[near] = 1 + (pivot_cosines[near] > cosines[near, None] + _SAME_COSINE).sum(1)
    return cosines - ranks
