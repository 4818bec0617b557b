"""A blend's search for many words at once, in the coarse type. Serving does the same in `Blend.search`."""

import numpy as np
import torch
from torch import Tensor

from wordbridge.compute.device import coarse_dtype
from wordbridge.compute.search import top_k
from wordbridge.model.arrays import Floats, Rows
from wordbridge.model.candidates import Blend
from wordbridge.model.side import Queries, Side

_BLOCK = 2048


def word_rows(side: Side, count: int) -> Rows:
    """Returns the rows of the words among the first `count` entries, or all of those if none is a word."""
    rows = np.flatnonzero(side.is_word[:count])
    return rows if len(rows) else np.arange(count)


def search(blend: Blend, queries: Queries, target: Side, device: torch.device) -> Rows:
    """Returns each query's candidates: (queries, blend.count)."""
    rows = word_rows(target, min(blend.words or len(target.lexicon), len(target.lexicon)))
    asked = _joined(blend, queries.embeddings, np.zeros(len(queries), np.float32), 0).to(device)
    return rows[top_k(asked, blended_words(target, rows, blend, 1, device), blend.count, exact=False).ids.cpu().numpy()]


def blended_words(side: Side, rows: Rows, blend: Blend, number: int, device: torch.device) -> Tensor:
    """Returns the rows such that the inner product of a word of each side is their blended cosine plus both biases."""
    width = 2 + sum(side.spaces[name].vectors.shape[1] for name in blend.weights)
    blended = torch.empty(len(rows), width, dtype=coarse_dtype(device), device=device)
    for first in range(0, len(rows), _BLOCK):
        part = rows[first : first + _BLOCK]
        embeddings = {name: side.embed(name, part) for name in side.spaces}
        blended[first : first + _BLOCK] = _joined(blend, embeddings, side.bias[part], number)
    return blended


def _joined(blend: Blend, embeddings: dict[str, Floats], bias: Floats, number: int) -> Tensor:
    columns = [blend.weights[name] ** 0.5 * one for name, one in blend.vectors(embeddings).items()]
    return torch.from_numpy(np.column_stack(columns + [bias, np.ones_like(bias)][:: -1 if number else 1]))
