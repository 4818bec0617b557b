"""Writes a pair's version, all but its manifest and compressed indexes."""

import json
from pathlib import Path

import numpy as np
import torch
from safetensors.numpy import save
from torch import Tensor
from torch.nn.functional import normalize

from wordbridge.compute.search import top_k
from wordbridge.fitting.language.normalization import Normalized
from wordbridge.fitting.passes import pivot_terms
from wordbridge.fitting.pipeline import FittedPair
from wordbridge.maps import neighborhoods
from wordbridge.maps.problem import MappingProblem
from wordbridge.model.arrays import Rows
from wordbridge.model.pair_model import Ranking
from wordbridge.model.projection import Projection
from wordbridge.model.side import Side
from wordbridge.model.spaces import MAIN
from wordbridge.model.storing import as_hits, write_model
from wordbridge.progress import Progress
from wordbridge.store import side
from wordbridge.store.files import MatrixWriter, link_file, save_array
from wordbridge.store.language import SUBWORDS, Language
from wordbridge.store.terms import link_terms

MEMBERS = 20
_BLOCK = 2**14


def write_pair(
    folder: Path,
    problem: MappingProblem,
    languages: tuple[Normalized, Normalized],
    fitted: FittedPair,
    tables: list[Ranking],
    own_pairs: list[tuple[int, int]],
    has_neighborhoods: bool,
) -> None:
    """Writes the model, and each side's words, vectors, table and neighbourhoods."""
    settings, progress, model = problem.settings, problem.progress, fitted.model
    r_terms, pairs = [r.cpu().numpy() for r in fitted.r_terms], np.array(own_pairs, np.int64).reshape(-1, 2)
    for number, (name, vectors) in enumerate(zip(side.SIDES, (problem.x, problem.z), strict=True)):
        progress.update("writing", number / 2)
        own, language, table = folder / name, languages[number].language, tables[number]
        write_words(own, language, model.sides[number], pairs[:, ::-1] if number else pairs)
        write_space(
            own,
            fitted.embeddings[number],
            fitted.embeddings[1 - number],
            fitted.r_terms[number],
            settings.pivots,
            progress,
        )
        table = table._replace(hubness=r_terms[number][: len(table.ids), None])
        save_array(own / side.TABLE, as_hits(table, r_terms[1 - number]))
        if has_neighborhoods:
            centers = None if number else fitted.map.centers
            if centers is None:
                centers = neighborhoods.discover(vectors, settings.neighborhood_count, settings.orthogonality, progress)
            _write_neighborhoods(own, languages[number], vectors, centers)
    write_model(folder, model)


def write_words(folder: Path, language: Language, model: Side, own_pairs: Rows) -> None:
    """Writes what a side has that does not depend on the other side's vectors."""
    language.words.write(folder)
    if language.manifest.subwords:
        link_file(language.version.folder / SUBWORDS, folder / SUBWORDS)
    link_terms(language.version.folder, folder)
    _write_map(folder / side.MAP, model.spaces[MAIN].projection)
    save_array(folder / side.IS_WORD, model.is_word)
    write_own_pairs(folder, own_pairs)


def write_own_pairs(folder: Path, pairs: Rows) -> None:
    save_array(folder / side.OWN_PAIRS, pairs[pairs[:, 0].argsort(kind="stable")].astype(np.int32))


def write_space(
    folder: Path, embeddings: Tensor, others: Tensor, r_terms: Tensor, pivots: int, progress: Progress
) -> None:
    """Writes a side's embeddings, with the terms that the retrieval rules need."""
    softmax_terms, pivot_cosines = pivot_terms(embeddings, others, pivots, progress)
    _save(folder / side.PIVOT_COSINES, pivot_cosines)
    with MatrixWriter(folder / side.SPACE) as matrix:
        for columns in zip(*(part.split(_BLOCK) for part in (embeddings, r_terms, softmax_terms)), strict=True):
            matrix.append(torch.column_stack(columns).cpu().numpy())


def _write_neighborhoods(folder: Path, language: Normalized, vectors: Tensor, centers: Tensor) -> None:
    _save(folder / side.MEMBERS, language.rows[top_k(centers, normalize(vectors), MEMBERS).ids].int())
    codes = [neighborhoods.encode(normalize(block), centers) for block in language.blocks()]
    memberships = [torch.stack([ids, (weights.double() * side.UNIT).round()], 2).int() for weights, ids in codes]
    _save(folder / side.MEMBERSHIPS, torch.cat(memberships))


def _write_map(path: Path, projection: Projection | None) -> None:
    assert projection is not None
    steps, layers = projection.steps, projection.layers
    tensors = {f"mean.{place}": mean for place, mean in enumerate(steps) if mean is not None}
    for place, layer in enumerate(layers):
        prefix = f"map.{place}" if len(layers) > 1 else "map"
        tensors |= {f"{prefix}.{name}": np.ascontiguousarray(tensor) for name, tensor in layer.tensors.items()}
    recipe = {"steps": ["unit" if mean is None else "center" for mean in steps], "layers": [one.kind for one in layers]}
    path.write_bytes(save(tensors, {"recipe": json.dumps(recipe)}))


def _save(path: Path, tensor: Tensor) -> None:
    save_array(path, tensor.cpu().numpy())
