"""The stages that use FAISS. They run in a process without torch: on macOS the two crash together."""

from pathlib import Path

import numpy as np

from wordbridge.evaluation.evaluate import evaluate
from wordbridge.evaluation.gold import MatchedPairs
from wordbridge.retrieval import index
from wordbridge.retrieval.rules import query_vectors
from wordbridge.scores import Report
from wordbridge.store import side
from wordbridge.store.files import map_array
from wordbridge.store.manifests import PairManifest
from wordbridge.store.shelf import Version
from wordbridge.translate.routes import Direct, Pair

RECALL_WORDS = 2000


def build_indexes(folder: Path, gpu: bool) -> None:
    """Writes both indexes, and the recall of a compressed one into the manifest."""
    manifest = PairManifest.of(Version("the new pair", folder))
    for (name, other), described in zip(
        (side.SIDES, side.SIDES[::-1]), (manifest.source, manifest.target), strict=True
    ):
        space, path = map_array(folder / name / side.SPACE), folder / name / side.INDEX
        if described.index == "flat":
            index.build_flat(space, path)
            continue
        # The other side's table has the exact CSLS answers of its words.
        table = map_array(folder / other / side.TABLE)
        rows = np.unique(np.linspace(0, len(table) - 1, RECALL_WORDS).astype(int))
        answers = table[rows, table[rows, :, 1].argmax(1), 0]
        queries = query_vectors("csls", map_array(folder / other / side.SPACE)[rows])
        described.recall = index.build_compressed(space, path, queries, answers, gpu and index.gpu_count() > 0)
    manifest.write_into(folder)


def score(folder: Path, gold: MatchedPairs, rules: list[tuple[str | None, int | None]], gpu: bool) -> list[Report]:
    """One report for each rule and, for the paper's form of gc, number of pivots."""
    route = Direct(Pair(Version("the new pair", folder), gpu=gpu), 0)
    return [evaluate(route, gold, rule, paper_pivots=pivots) for rule, pivots in rules]
