"""Finds the candidates of many words at once, in the coarse type. Serving does the same in `Blend.search`."""

from functools import partial

import numpy as np
import torch
from torch import Tensor

from wordbridge.compute.device import coarse_dtype
from wordbridge.compute.search import top_k
from wordbridge.compute.threads import run_in_threads
from wordbridge.model.arrays import Floats, Rows
from wordbridge.model.candidates import Blend
from wordbridge.model.side import Queries, Side
from wordbridge.model.spaces import FORMS
from wordbridge.progress import SILENT

_BLOCK = 512


def word_rows(side: Side, count: int) -> Rows:
    """Returns the rows of the words among the first `count` entries, or all these entries if none is a word."""
    rows = np.flatnonzero(side.is_word[:count])
    return rows if len(rows) else np.arange(count)


def search(blend: Blend, queries: Queries, target: Side, device: torch.device) -> Rows:
    """Returns each query's candidates: (queries, blend.count)."""
    rows = word_rows(target, min(blend.words or len(target.lexicon), len(target.lexicon)))
    asked = _empty(len(queries), target, blend, device)
    _fill(asked, blend, queries.embeddings, np.zeros(len(queries), np.float32), 0)
    return rows[top_k(asked, blended_words(target, rows, blend, 1, device), blend.count, exact=False).ids.cpu().numpy()]


def blended_words(side: Side, rows: Rows, blend: Blend, number: int, device: torch.device) -> Tensor:
    """Returns a vector for each of the rows.

    The inner product of two such vectors, one from each side, is the two words' blended cosine plus both biases.
    """
    blended, spaces = _empty(len(rows), side, blend, device), set(blend.weights)
    if blend.family_share:
        spaces.add(FORMS)
    step = _BLOCK if device.type == "cpu" else 32 * _BLOCK

    def fill(first: int) -> None:
        part = rows[first : first + step]
        embeddings = {name: side.embed(name, part) for name in spaces}
        _fill(blended[first : first + step], blend, embeddings, side.bias[part], number)

    run_in_threads([partial(fill, first) for first in range(0, len(rows), step)], SILENT, "blending")
    return blended


def _empty(count: int, side: Side, blend: Blend, device: torch.device) -> Tensor:
    width = 2 + sum(side.spaces[name].vectors.shape[1] for name in blend.weights)
    return torch.empty(count, width, dtype=coarse_dtype(device), device=device)


def _fill(blended: Tensor, blend: Blend, embeddings: dict[str, Floats], bias: Floats, number: int) -> None:
    parts = [blend.weights[name] ** 0.5 * one for name, one in blend.vectors(embeddings).items()]
    # In the inner product, each side's bias is multiplied by the other side's column of ones.
    parts.append(np.column_stack([np.ones_like(bias), bias] if number else [bias, np.ones_like(bias)]))
    for columns, part in zip(blended.split([part.shape[1] for part in parts], 1), parts, strict=True):
        columns.copy_(torch.from_numpy(part))
