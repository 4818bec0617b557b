"""Writes and reads a model and its rankings, as a version keeps them."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wordbridge.model.arrays import Floats
from wordbridge.model.lexicon import Lexicon
from wordbridge.model.pair_model import DirectionRankers, PairModel, Ranking
from wordbridge.model.side import Side
from wordbridge.model.spaces import MAIN
from wordbridge.retrieval.rules import TERMS
from wordbridge.store.bundle import Bundle, write_bundle
from wordbridge.store.side import LEXICON, MODEL, NO_CONFIDENCE, SIDES, UNIT, SideFiles

# More decimal places would only show noise.
CONFIDENCE_STEP = 1e-4


def write_model(folder: Path, model: PairModel) -> None:
    write_bundle(folder / MODEL, model, _own_files(SIDES, model.sides))


def read_model(bundle: Bundle, sides: Sequence[SideFiles]) -> PairModel:
    return bundle.read(PairModel, _mapped_files(SIDES, sides))


def write_member(folder: Path, side: Side) -> None:
    write_bundle(folder / MODEL, side, _own_files(["member"], [side]))


def read_member(bundle: Bundle, files: SideFiles) -> Side:
    return bundle.read(Side, _mapped_files(["member"], [files]))


def read_members(bundles: Sequence[Bundle], files: Sequence[SideFiles], rankers: Bundle) -> PairModel:
    """Returns the model of two members of a space. All directions in a space share its rankers."""
    one, other = map(read_member, bundles, files)
    direction = rankers.read(DirectionRankers, {})
    return PairModel("space", (one, other), (direction, direction), files[0].table.shape[1])


def write_lexicon(folder: Path, lexicon: Lexicon) -> None:
    write_bundle(folder / LEXICON, lexicon, {"subwords": lexicon.subwords.table} if lexicon.subwords else {})


def read_lexicon(bundle: Bundle, subwords: NDArray[Any] | None) -> Lexicon:
    return bundle.read(Lexicon, {"subwords": subwords})


def _own_files(names: Sequence[str], sides: Sequence[Side]) -> dict[str, object]:
    """Returns, by name, the parts of a model that have files of their own."""
    elsewhere: dict[str, object] = {}
    for name, side in zip(names, sides, strict=True):
        elsewhere |= {f"{name} vectors": side.spaces[MAIN].vectors, f"{name} lexicon": side.lexicon}
    return elsewhere


def _mapped_files(names: Sequence[str], sides: Sequence[SideFiles]) -> dict[str, object]:
    elsewhere: dict[str, object] = {}
    for name, side in zip(names, sides, strict=True):
        elsewhere |= {
            f"{name} vectors": side.space[:, :-TERMS],
            f"{name} lexicon": side.lexicon and read_lexicon(side.lexicon, side.subwords),
            f"{name} is word": side.is_word,
            f"{name} subwords": side.subwords,
        }
    return elsewhere


def as_hits(ranking: Ranking, r_terms: Floats) -> NDArray[np.int32]:
    """Returns a ranking in the answer table's form: (queries, answers, 4). `r_terms` are the target words'."""
    hits = np.full((*ranking.ids.shape, 4), NO_CONFIDENCE, np.int32)
    scores = 2 * ranking.cosines - ranking.hubness - r_terms[ranking.ids]
    hits[..., 0], hits[..., 1], hits[..., 2] = ranking.ids, np.rint(scores * UNIT), np.rint(ranking.cosines * UNIT)
    if ranking.confidence is not None:
        hits[..., 3] = np.rint(ranking.confidence / CONFIDENCE_STEP) * round(UNIT * CONFIDENCE_STEP)
    return hits
