"""Top-k inner products between two matrices, in blocks, for one side or both at once.

Candidates are selected in the coarse type and rescored in float32. A bound on the rounding error
proves each list exact; the few lists that it cannot prove are searched again in float32.
"""

from collections.abc import Callable
from functools import partial

import torch
from torch import Tensor
from torch.nn.functional import pad

from wordbridge.compute.device import block_bytes, coarse_dtype, with_shrinking_blocks
from wordbridge.compute.selection import ALIGNMENT, Best, BestOfColumns, best_of_rows

SPARE_CANDIDATES = 14
MAX_COLUMNS = 2**18
STRIP_BYTES = 2**26
MIN_STRIP_ROWS, FEWEST_STRIPS = 512, 16
STREAMED_KEYS = 2**15

Report = Callable[[float], None]


def top_k(queries: Tensor, keys: Tensor, k: int, *, exact: bool = True, report: Report | None = None) -> Best:
    """Returns each query's k highest inner products with the keys.

    Without `exact`, scores keep the coarse type's error, which is enough inside training loops.
    """
    spare = _spare(queries, exact)
    if keys.is_cpu and len(keys) > STREAMED_KEYS > len(queries) > ALIGNMENT:
        # A strip of all the keys would not fit into the cache, so the keys are cut into strips instead of the queries.
        best = _stack(_scan(keys, queries, 0, k + spare, coarse_dtype(keys.device), report)[1])
    else:
        best, _ = _scan(queries, keys, k + spare, 0, coarse_dtype(keys.device), report)
    return _certify(queries, keys, best, k) if spare else best


def top_k_both(
    left: Tensor, right: Tensor, k: int, *, exact: bool = True, report: Report | None = None
) -> tuple[Best, Best]:
    """Returns `top_k(left, right)` and `top_k(right, left)` from a single pass over the product."""
    if len(left) < len(right):
        backward, forward = top_k_both(right, left, k, exact=exact, report=report)
        return forward, backward
    spare = _spare(left, exact)
    forward, by_column = _scan(left, right, k + spare, k + spare, coarse_dtype(left.device), report)
    backward = _stack(by_column)
    if spare:
        return _certify(left, right, forward, k), _certify(right, left, backward, k)
    return forward, backward


def listed_dots(queries: Tensor, keys: Tensor, ids: Tensor) -> Tensor:
    """Returns `queries[i] @ keys[ids[i, j]]` for every i and j."""
    room = 2**20 if keys.is_cpu else block_bytes(keys.device)
    step = max(1, room // (keys.itemsize * ids.shape[1] * keys.shape[1]))
    dots, queries = keys.new_empty(ids.shape), queries.to(keys.dtype)
    for start in range(0, len(ids), step):
        rows = slice(start, start + step)
        listed = keys.index_select(0, ids[rows].flatten()).view(*ids[rows].shape, -1)
        torch.bmm(queries[rows, None], listed.mT, out=dots[rows, None])
    return dots.float()


def share_of(report: Report | None, start: int, size: int, total: int) -> Report:
    """Returns a function that reports the progress of one part as progress of the whole.

    `start` and `size` say where the part lies in the `total`.
    """
    return lambda done: report((start + done * size) / total) if report else None


def _spare(matrix: Tensor, exact: bool) -> int:
    return SPARE_CANDIDATES if exact and coarse_dtype(matrix.device) != torch.float32 else 0


def _stack(parts: list[Best]) -> Best:
    return Best(torch.cat([part.scores for part in parts]), torch.cat([part.ids for part in parts]))


def _scan(
    left: Tensor, right: Tensor, row_k: int, column_k: int, dtype: torch.dtype, report: Report | None
) -> tuple[Best, list[Best]]:
    """Returns the best `row_k` of each row of the product, and the best `column_k` of each column. Either may be 0."""
    by_row: Best | None = None
    by_column = []
    for start in range(0, len(right), MAX_COLUMNS):
        keys = right[start : start + MAX_COLUMNS]
        report_share = share_of(report, start, len(keys), len(right))
        scan = partial(_scan_strips, left, keys, row_k, column_k, dtype, report_share)
        rows, columns = with_shrinking_blocks(left.device, scan)
        rows = Best(rows.scores, rows.ids + start)
        by_row = rows if by_row is None else by_row.merge(rows, row_k)
        if columns is not None:
            by_column.append(columns)
    assert by_row is not None
    return by_row, by_column


def _scan_strips(
    left: Tensor, right: Tensor, row_k: int, column_k: int, dtype: torch.dtype, report: Report, room: int
) -> tuple[Best, Best | None]:
    keys = _aligned(right.to(dtype))
    row_bytes = len(keys) * dtype.itemsize
    height = room // row_bytes
    if left.is_cpu:
        # Each strip has a fixed cost, but tall strips are worth their memory only in a long pass.
        height = min(height, max(MIN_STRIP_ROWS, min(STRIP_BYTES // row_bytes, len(left) // FEWEST_STRIPS)))
    height = min(max(height, column_k), len(left))
    height += -height % ALIGNMENT
    buffer = keys.new_empty(height, len(keys))
    # A processor lays the keys out anew for every strip, and is twice as quick if they are transposed already.
    transposed = keys.T.contiguous() if left.is_cpu and len(left) > 2 * height else keys.T
    shape = len(left), min(row_k, len(right))
    rows = Best(left.new_empty(shape, dtype=torch.float32), left.new_empty(shape, dtype=torch.long))
    columns = None
    for start in range(0, len(left), height):
        queries = left[start : start + height]
        aligned = _aligned(queries.to(dtype))
        strip = torch.mm(aligned, transposed, out=buffer[: len(aligned)])
        strip[len(queries) :] = strip[:, len(right) :] = -torch.inf
        done = start + len(queries)
        if row_k:
            rows.scores[start:done], rows.ids[start:done] = best_of_rows(strip[: len(queries)], shape[1])
        if columns is not None:
            columns.offer(strip, start)
        elif column_k:
            columns = BestOfColumns(strip, min(column_k, len(left)))
        report(done / len(left))
    return rows, Best(*(part[: len(right)] for part in columns.result())) if columns else None


def _aligned(matrix: Tensor) -> Tensor:
    """Returns the matrix, padded with zeros to the sizes that the selectors need."""
    # Tensor cores also need the inner dimension to be a multiple of 8.
    extra_columns = -matrix.shape[1] % 8 if matrix.is_cuda else 0
    padding = 0, extra_columns, 0, -len(matrix) % ALIGNMENT
    return pad(matrix, padding) if any(padding) else matrix


def _certify(queries: Tensor, keys: Tensor, coarse: Best, k: int) -> Best:
    """Rescores the coarse lists in float32, and searches again for each list that cannot be proved exact."""
    best = Best(listed_dots(queries, keys, coarse.ids), coarse.ids).keep(k)
    if coarse.ids.shape[1] == len(keys):
        return best
    # No key outside the list scored above its last entry, except for the rounding of the result
    # and, by Cauchy-Schwarz, that of the two vectors.
    query_length, query_error = _lengths_and_errors(queries)
    key_length, key_error = (part.max() for part in _lengths_and_errors(keys))
    last = coarse.scores[:, -1]
    ceiling = last + last.abs() * torch.finfo(coarse_dtype(keys.device)).eps / 2
    ceiling += query_error * (key_length + key_error) + query_length * key_error
    unproven = (best.scores[:, -1] < ceiling).nonzero()[:, 0]
    if len(unproven):
        again, _ = _scan(queries[unproven], keys, k, 0, torch.float32, None)
        best.scores[unproven], best.ids[unproven] = again
    return best


def _lengths_and_errors(matrix: Tensor) -> tuple[Tensor, Tensor]:
    """Returns each row's length, and the length of its rounding error in the coarse type."""
    dtype = coarse_dtype(matrix.device)
    blocks = matrix.split(2048 if matrix.is_cpu else 2**17)
    return matrix.norm(dim=1), torch.cat([(block - block.to(dtype)).norm(dim=1) for block in blocks])
