"""Finds every word's candidates, in one pass for both directions, and ranks the frequent words for the tables."""

from dataclasses import replace
from functools import partial

import numpy as np
import torch
from torch import Tensor

from wordbridge.compute import csls
from wordbridge.compute.search import top_k_both
from wordbridge.compute.threads import run_in_threads
from wordbridge.fitting import passes
from wordbridge.fitting.candidates import blended_words, word_rows
from wordbridge.model.arrays import Rows, in_smallest_type
from wordbridge.model.pair_model import PairModel, Ranking
from wordbridge.progress import Progress

# This many of the most frequent words, not counting punctuation, are ranked in training.
TABLE_WORDS = 10_000
# Ranking by CSLS alone costs a twentieth as much, so a named method's table has this many times the rows.
PLAIN_TABLE_FACTOR = 5
_BLOCK = 1024


def with_candidates(model: PairModel, embeddings: tuple[Tensor, Tensor], progress: Progress) -> PairModel:
    """Returns the model with each word's candidates, so that ranking it later needs no search."""
    ranker = model.directions[0].words
    device = embeddings[0].device
    found = _by_csls(model, embeddings, progress) if ranker.reads_only_vectors else _by_blend(model, device, progress)
    for side, ids in enumerate(found):
        # The pass leaves out tokens that are not words, such as punctuation, so their candidates are searched here.
        tokens = np.flatnonzero(~model.sides[side].is_word[: len(ids)])
        for first in range(0, len(tokens), _BLOCK):
            rows = tokens[first : first + _BLOCK]
            ids[rows] = ranker.blend.search(model.sides[side].queries(rows), model.sides[1 - side])[:, : ids.shape[1]]
    source, target = (
        replace(side, candidates=in_smallest_type(ids)) for side, ids in zip(model.sides, found, strict=True)
    )
    return replace(model, sides=(source, target))


def tabulate(model: PairModel, progress: Progress) -> list[Ranking]:
    """Returns the rankings of each side's most frequent words."""
    tables = []
    for side in (0, 1):
        rows = np.arange(_table_rows(model, side))
        tasks = [partial(model.rank_rows, side, rows[first : first + _BLOCK]) for first in range(0, len(rows), _BLOCK)]
        tables.append(Ranking.joined(run_in_threads(tasks, progress, "answer tables")))
    return tables


def _table_rows(model: PairModel, number: int) -> int:
    """Returns how many rows a side's table has.

    A text's terms are asked for whatever their frequency. A compressed index is tested against the table.
    """
    side, other = model.sides[number], model.sides[1 - number]
    assert side.candidates is not None
    words = np.flatnonzero(side.is_word[: len(side.candidates)])
    wanted = TABLE_WORDS * (PLAIN_TABLE_FACTOR if model.directions[number].words.reads_only_vectors else 1)
    if side.lexicon.parts is not None or len(other.is_word) > len(other.lexicon) or len(words) <= wanted:
        return len(side.candidates)
    return int(words[wanted])


def _by_blend(model: PairModel, device: torch.device, progress: Progress) -> list[Rows]:
    """Returns each side's candidates, from one pass over both lexicons."""
    rows = [word_rows(side, len(side.lexicon)) for side in model.sides]
    blend = model.directions[0].words.blend
    x, z = (blended_words(model.sides[side], rows[side], blend, side, device) for side in (0, 1))
    best = top_k_both(x, z, blend.count, exact=False, report=partial(progress.update, "finding candidates"))
    return [
        _as_vocabulary_rows(best[side].ids, rows[side], rows[1 - side], len(model.sides[side].lexicon))
        for side in (0, 1)
    ]


def _by_csls(model: PairModel, embeddings: tuple[Tensor, Tensor], progress: Progress) -> list[Rows]:
    """Returns each side's candidates by exact CSLS, from the whole of the other vocabulary."""
    report, device = partial(progress.update, "finding candidates"), embeddings[0].device
    rows = [word_rows(side, len(side.is_word)) for side in model.sides]
    chosen = [torch.from_numpy(part).to(device) for part in rows]
    r_terms = [embeddings[0].new_tensor(side.hubness) for side in model.sides]
    if not passes.is_large(*embeddings):
        x, z, r_x, r_z = (whole[side][chosen[side]] for whole in (embeddings, r_terms) for side in (0, 1))
        best = csls.csls_top_both(x, z, r_x, r_z, model.directions[0].words.blend.count, report=report)
        return [
            _as_vocabulary_rows(best[side].ids, rows[side], rows[1 - side], len(embeddings[side])) for side in (0, 1)
        ]
    found = []
    for side in (0, 1):
        asked = slice(min(passes.affordable_words(embeddings[1 - side]), len(model.sides[side].lexicon)))
        x, z, r_x, r_z = embeddings[side][asked], embeddings[1 - side], r_terms[side][asked], r_terms[1 - side]
        among = chosen[1 - side]
        found.append(
            csls.csls_top(x, z, r_x, r_z, model.directions[0].words.blend.count, among, report=report).ids.cpu().numpy()
        )
    return found


def _as_vocabulary_rows(best: Tensor, own: Rows, others: Rows, count: int) -> Rows:
    """Returns places among the words as rows of the vocabularies."""
    found = np.zeros((count, best.shape[1]), np.int64)
    found[own] = others[best.cpu().numpy()]
    return found
