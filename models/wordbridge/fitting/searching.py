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
    rows = np.flatnonzero(side.is_word[:count])
    return rows if len(rows) else np.arange(count)


def search(blend: Blend, queries: Queries, target: Side, device: torch.device) -> Rows:
    rows = word_rows(target, min(blend.words or len(target.lexicon), len(target.lexicon)))
    asked = _joined(blend, queries.images, np.zeros(len(queries), np.float32), 0).to(device)
    return rows[top_k(asked, blended_words(target, rows, blend, 1, device), blend.count, exact=False).ids.cpu().numpy()]


def blended_words(side: Side, rows: Rows, blend: Blend, number: int, device: torch.device) -> Tensor:
    """The inner product of a word of side 0 and one of side 1 is their blended cosine plus the appeal of both."""
    width = 2 + sum(side.spaces[name].images.shape[1] for name in blend.weights)
    blended = torch.empty(len(rows), width, dtype=coarse_dtype(device), device=device)
    for first in range(0, len(rows), _BLOCK):
        part = rows[first : first + _BLOCK]
        images = {name: space.images[side.places(name, part)] for name, space in side.spaces.items()}
        blended[first : first + _BLOCK] = _joined(blend, images, side.appeal[part], number)
    return blended


def _joined(blend: Blend, images: dict[str, Floats], appeal: Floats, number: int) -> Tensor:
    columns = [blend.weights[name] ** 0.5 * one for name, one in blend.vectors(images).items()]
    return torch.from_numpy(np.column_stack(columns + [appeal, np.ones_like(appeal)][:: -1 if number else 1]))
