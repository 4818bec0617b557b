"""CSLS between two sets of unit vectors: 2 cos(x, z) - r(x) - r(z)."""

import torch
from torch import Tensor

from wordbridge.compute.search import MAX_COLUMNS, Report, share_of, top_k, top_k_both
from wordbridge.compute.selection import Best

NEIGHBORS = 10
# The constant that multiplies an r-term is small, so that it adds little to the rounding bound.
_SCALE = 0.25


def r_term(words: Tensor, others: Tensor, *, exact: bool = True, report: Report | None = None) -> Tensor:
    """Returns each word's mean cosine with its nearest neighbours in the other language."""
    return top_k(words, others, NEIGHBORS, exact=exact, report=report).scores.mean(1)


def r_terms(x: Tensor, z: Tensor, *, exact: bool = True, report: Report | None = None) -> tuple[Tensor, Tensor]:
    """Returns the r-terms of both languages, from one pass over the similarities."""
    forward, backward = top_k_both(x, z, NEIGHBORS, exact=exact, report=report)
    return forward.scores.mean(1), backward.scores.mean(1)


def csls_top(
    x: Tensor, z: Tensor, r_x: Tensor, r_z: Tensor, k: int, among: Tensor | None = None, *, report: Report | None = None
) -> Best:
    """Returns each word's k best by CSLS. `among` are the rows of `z` to choose from; by default, all."""
    among = torch.arange(len(z), device=z.device) if among is None else among
    best: Best | None = None
    # In parts, so that a very large vocabulary is never copied whole.
    for first in range(0, len(among), MAX_COLUMNS):
        part = among[first : first + MAX_COLUMNS]
        left, right, offset = _with_terms(x, z[part], r_x, r_z[part])
        scores, ids = top_k(left, right, k, report=share_of(report, first, len(right), len(among)))
        found = Best(2 * scores - offset, part[ids])
        best = found if best is None else best.merge(found, k)
    assert best is not None
    return best


def csls_top_both(
    x: Tensor, z: Tensor, r_x: Tensor, r_z: Tensor, k: int, *, exact: bool = True, report: Report | None = None
) -> tuple[Best, Best]:
    """Returns each word's k best by CSLS, for both languages in one pass."""
    left, right, offset = _with_terms(x, z, r_x, r_z)
    forward, backward = top_k_both(left, right, k, exact=exact, report=report)
    return Best(2 * forward.scores - offset, forward.ids), Best(2 * backward.scores - offset, backward.ids)


def _with_terms(x: Tensor, z: Tensor, r_x: Tensor, r_z: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """Returns both matrices with two more columns, and an offset. Their product is half of (CSLS + offset)."""
    terms = [((r.mean() - r) / (2 * _SCALE))[:, None].to(x.dtype) for r in (r_x, r_z)]
    left = torch.cat([x, terms[0], torch.full_like(terms[0], _SCALE)], 1)
    right = torch.cat([z, torch.full_like(terms[1], _SCALE), terms[1]], 1)
    return left, right, r_x.mean() + r_z.mean()
