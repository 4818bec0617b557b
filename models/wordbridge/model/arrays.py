"""Small NumPy steps that the model's parts share."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Rows = NDArray[np.int64]

NO_ROW = -1
_SORTED_FIRST = 10_000
# Gathered vectors are multiplied while they are still in the processor's cache.
_GATHERED_BYTES = 2**19
_GROUP = 16
_BLOCK_ROWS = 512
# The square of this number, with room for the rounding, is under 2**24, up to which float32 holds whole numbers
# exactly.
GRID = 4000


def unit(vectors: NDArray[Any]) -> Floats:
    return vectors / np.maximum(np.sqrt(np.einsum("...i,...i->...", vectors, vectors)), 1e-12)[..., None]


def softmax(scores: NDArray[Any]) -> Floats:
    weights = np.exp(scores - scores.max(-1, keepdims=True))
    return weights / weights.sum(-1, keepdims=True)


def sigmoid(scores: NDArray[Any]) -> Floats:
    return (1 + np.tanh(scores / 2)) / 2


def highest(scores: NDArray[Any], count: int) -> Rows:
    """Returns the columns of each row's highest scores, best first: (rows, count)."""
    count = min(count, scores.shape[1])
    if (width := scores.shape[1] // _GROUP) >= _GROUP * count:
        # The highest lie in the groups with the highest maxima, and those are found at the speed of memory.
        groups = highest(scores[:, : width * _GROUP].reshape(len(scores), _GROUP, width).max(1), count)
        members = (groups[:, None] + width * np.arange(_GROUP)[:, None]).reshape(len(scores), -1)
        rest = np.arange(width * _GROUP, scores.shape[1])
        members = np.hstack([members, np.broadcast_to(rest, (len(scores), len(rest)))])
        places = picked(members, np.argpartition(picked(scores, members), -count, axis=1)[:, -count:])
    else:
        places = np.argpartition(scores, -count, axis=1)[:, -count:]
    return picked(places, np.argsort(-picked(scores, places), axis=1, kind="stable"))


def picked(values: NDArray[Any], places: Rows) -> NDArray[Any]:
    """Returns `values[i, places[i, j]]` for every i and j."""
    return values[np.arange(len(places))[:, None], places]


def listed_dots(probes: Floats, vectors: NDArray[Any], rows: Rows) -> Floats:
    """Returns `probes[i, p] @ vectors[rows[i, j]]`, by p, i and j."""
    dots = np.empty((len(rows), probes.shape[1], rows.shape[1]), np.float32)
    step = max(1, _GATHERED_BYTES // (4 * rows.shape[1] * vectors.shape[1]))
    for first in range(0, len(rows), step):
        part = slice(first, first + step)
        np.matmul(probes[part], vectors[rows[part]].astype(np.float32, copy=False).mT, out=dots[part])
    return dots.transpose(1, 0, 2)


def place_among(keys: NDArray[Any], wanted: NDArray[Any]) -> Rows:
    """Returns where each wanted key stands among the sorted keys. One that is absent gets the place after the last."""
    if wanted.ndim == 1 and len(wanted) > _SORTED_FIRST:
        # Searching in order stays in the processor's cache, which more than pays for the sorting.
        order, places = np.argsort(wanted), np.empty(len(wanted), np.int64)
        places[order] = np.searchsorted(keys, wanted[order])
    else:
        places = np.searchsorted(keys, wanted)
    is_there = keys[np.minimum(places, len(keys) - 1)] == wanted if len(keys) else False
    return np.where(is_there, places, len(keys))


def distinct(values: Rows) -> Rows:
    """Returns the sorted values without repeats. `numpy.unique` hashes them, which is ten times as slow."""
    ordered = np.sort(values)
    return np.delete(ordered, np.flatnonzero(ordered[1:] == ordered[:-1]))


def each_times(vectors: Floats, matrix: Floats) -> Floats:
    """Returns `vectors @ matrix`, a row at a time. One product would round a row differently in different batches."""
    return (vectors[:, None] @ matrix)[:, 0]


def on_grid(unit_vectors: Floats) -> Floats:
    """Returns unit vectors as whole numbers. Their products are exact, and so the same in any order of summing."""
    return np.rint(unit_vectors * GRID)


def in_smallest_type(rows: NDArray[Any]) -> NDArray[Any]:
    """Returns numbers from 0 upwards in the smallest type that holds them."""
    return rows.astype(np.min_scalar_type(rows.max(initial=0)))


def quantized(values: Floats, axis: int) -> tuple[NDArray[np.int8], Floats]:
    """Returns a matrix at one byte a value, and the scale that restores each column (axis 0) or each row (axis 1)."""
    scales = np.maximum(np.maximum(values.max(axis), -values.min(axis)), 1e-12) / 127
    codes = np.empty(values.shape, np.int8)
    for first in range(0, len(values), _BLOCK_ROWS):
        part = slice(first, first + _BLOCK_ROWS)
        codes[part] = np.rint(values[part] / (scales[part, None] if axis else scales))
    return codes, scales
