"""Ranks every word of both vocabularies, for the answer tables. One pass finds both directions' candidates."""

from functools import partial

import numpy as np
import torch
from torch import Tensor

from wordbridge.compute import csls
from wordbridge.compute.search import top_k_both
from wordbridge.compute.threads import side_by_side
from wordbridge.fitting import passes
from wordbridge.fitting.candidates import blended_words, word_rows
from wordbridge.model.arrays import Rows
from wordbridge.model.pair_model import PairModel, Ranking
from wordbridge.progress import Progress

_BLOCK = 2048


def tabulate(
    model: PairModel, device: torch.device, progress: Progress, embeddings: tuple[Tensor, Tensor]
) -> list[Ranking]:
    """Returns the rankings of each side's most frequent words: all of them, unless a vocabulary is very large."""
    by_csls = model.directions[0].words.reads_only_vectors
    found = _by_csls(model, embeddings, progress) if by_csls else _by_blend(model, device, progress)
    blocks = [
        [partial(_rank, model, side, first, ids) for first in range(0, len(ids), _BLOCK)]
        for side, ids in enumerate(found)
    ]
    return [Ranking.joined(side_by_side(own, progress, "answer tables")) for own in blocks]


def _rank(model: PairModel, side: int, first: int, found: Rows) -> Ranking:
    ids, source = found[first : first + _BLOCK], model.sides[side]
    queries = source.queries(np.arange(first, first + len(ids)))
    # The pass leaves out punctuation and its like, which only their own kind may be offered.
    if (is_token := ~queries.features["is word"]).any():
        own = model.directions[side].words.blend.search(queries[is_token], model.sides[1 - side])
        ids[is_token] = own[:, : ids.shape[1]]
    return model.rank(side, queries, ids)


def _by_blend(model: PairModel, device: torch.device, progress: Progress) -> list[Rows]:
    """Returns each side's candidates, from one pass over both lexicons."""
    rows = [word_rows(side, len(side.lexicon)) for side in model.sides]
    blend = model.directions[0].words.blend
    x, z = (blended_words(model.sides[side], rows[side], blend, side, device) for side in (0, 1))
    best = top_k_both(x, z, blend.count, exact=False, report=partial(progress.update, "finding candidates"))
    return [_spread(best[side].ids, rows[side], rows[1 - side], len(model.sides[side].lexicon)) for side in (0, 1)]


def _by_csls(model: PairModel, embeddings: tuple[Tensor, Tensor], progress: Progress) -> list[Rows]:
    """Returns each side's candidates by exact CSLS, from the whole of the other vocabulary."""
    report, device = partial(progress.update, "finding candidates"), embeddings[0].device
    rows = [word_rows(side, len(side.is_word)) for side in model.sides]
    chosen = [torch.from_numpy(part).to(device) for part in rows]
    r_terms = [embeddings[0].new_tensor(side.hubness) for side in model.sides]
    if not passes.is_large(*embeddings):
        x, z, r_x, r_z = (whole[side][chosen[side]] for whole in (embeddings, r_terms) for side in (0, 1))
        best = csls.csls_top_both(x, z, r_x, r_z, model.directions[0].words.blend.count, report=report)
        return [_spread(best[side].ids, rows[side], rows[1 - side], len(embeddings[side])) for side in (0, 1)]
    found = []
    for side in (0, 1):
        asked = slice(min(passes.affordable(embeddings[1 - side]), len(model.sides[side].lexicon)))
        x, z, r_x, r_z = embeddings[side][asked], embeddings[1 - side], r_terms[side][asked], r_terms[1 - side]
        among = chosen[1 - side]
        found.append(
            csls.csls_top(x, z, r_x, r_z, model.directions[0].words.blend.count, among, report=report).ids.cpu().numpy()
        )
    return found


def _spread(best: Tensor, own: Rows, others: Rows, count: int) -> Rows:
    """Returns places among the words as rows of the vocabularies."""
    found = np.zeros((count, best.shape[1]), np.int64)
    found[own] = others[best.cpu().numpy()]
    return found
