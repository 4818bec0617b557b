"""Writes one side of a pair's version, all but its FAISS index."""

import json
from dataclasses import dataclass
from pathlib import Path

import torch
from safetensors.torch import save
from torch import Tensor, nn
from torch.nn.functional import normalize

from wordbridge.compute.search import listed_dots, top_k
from wordbridge.maps import neighborhoods
from wordbridge.pipeline.preparing import Normalized
from wordbridge.pipeline.terms import pivot_terms
from wordbridge.progress import Progress
from wordbridge.store import side
from wordbridge.store.files import MatrixWriter, save_array

MEMBERS = 20
_BLOCK = 2**14


@dataclass(frozen=True)
class Mapped:
    """A whole language in the shared space."""

    normalized: Normalized
    projection: nn.Module
    images: Tensor
    r: Tensor


def write_space(folder: Path, own: Mapped, other: Mapped, pivots: int, progress: Progress) -> None:
    own.normalized.language.words.copy_to(folder)
    softmax_terms, pivot_cosines = pivot_terms(own.images, other.images, pivots, progress)
    _save(folder / side.PIVOT_COSINES, pivot_cosines)
    with MatrixWriter(folder / side.SPACE) as matrix:
        for images, r, terms in zip(*(part.split(_BLOCK) for part in (own.images, own.r, softmax_terms)), strict=True):
            matrix.append(torch.column_stack([images, r, terms]).cpu().numpy())
    _write_map(folder / side.MAP, own)


def write_answers(
    folder: Path, own: Mapped, other: Mapped, ids: Tensor, confidence: Tensor | None, pairs: Tensor
) -> None:
    """`ids` are the table's rows, and `pairs` the user's own."""
    _save(folder / side.TABLE, _hits(own, other, slice(len(ids)), ids, confidence))
    pairs = pairs[pairs[:, 0].argsort(stable=True)]
    hits = _hits(own, other, pairs[:, 0], pairs[:, 1:], torch.ones_like(pairs[:, 1:]))
    _save(folder / side.OWN_PAIRS, torch.column_stack([pairs[:, 0].int(), hits[:, 0]]))


def write_neighborhoods(folder: Path, language: Normalized, vectors: Tensor, centers: Tensor) -> None:
    _save(folder / side.MEMBERS, language.rows[top_k(centers, normalize(vectors), MEMBERS).ids].int())
    codes = [neighborhoods.encode(normalize(block), centers) for block in language.blocks()]
    memberships = [torch.stack([ids, (weights.double() * side.UNIT).round()], 2).int() for weights, ids in codes]
    _save(folder / side.MEMBERSHIPS, torch.cat(memberships))


def _hits(own: Mapped, other: Mapped, rows: slice | Tensor, ids: Tensor, confidence: Tensor | None) -> Tensor:
    cosines = listed_dots(own.images[rows], other.images, ids)
    scores = 2 * cosines - own.r[rows, None] - other.r[ids]
    hits = torch.full((*ids.shape, 4), side.NO_CONFIDENCE, dtype=torch.int32, device=ids.device)
    hits[..., 0], hits[..., 1], hits[..., 2] = ids, (scores * side.UNIT).round(), (cosines * side.UNIT).round()
    if confidence is not None:
        hits[..., 3] = (confidence * 1e4).round() * (side.UNIT / 1e4)
    return hits


def _write_map(path: Path, own: Mapped) -> None:
    steps = own.normalized.steps
    tensors = {f"mean.{place}": mean for place, mean in enumerate(steps) if mean is not None}
    tensors |= {f"map.{name}": tensor for name, tensor in own.projection.state_dict().items()}
    layers = list(own.projection) if isinstance(own.projection, nn.Sequential) else [own.projection]
    recipe = {
        "steps": ["unit" if mean is None else "center" for mean in steps],
        "layers": [type(layer).__name__ for layer in layers],
    }
    tensors = {name: tensor.cpu().contiguous() for name, tensor in tensors.items()}
    path.write_bytes(save(tensors, {"recipe": json.dumps(recipe)}))


def _save(path: Path, tensor: Tensor) -> None:
    save_array(path, tensor.cpu().numpy())
