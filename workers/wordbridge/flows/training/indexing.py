"""The stages that use FAISS. They run in a process without torch: on macOS the two crash together."""

from pathlib import Path

import numpy as np

from wordbridge.evaluation.evaluate import evaluate, unseen_results
from wordbridge.evaluation.gold import MatchedPairs
from wordbridge.retrieval import index
from wordbridge.retrieval.rules import query_vectors
from wordbridge.scores import Report
from wordbridge.store import side
from wordbridge.store.mapping import map_array
from wordbridge.store.shelf import Version
from wordbridge.translate.pair import OpenPair

RECALL_WORDS = 2000

# A retrieval rule and, for the paper's form of gc, a number of pivots.
Scoring = tuple[str | None, int | None]


def build_index(folder: Path, number: int, gpu: bool) -> float:
    """Writes one side's compressed index, and returns its recall."""
    own, other = (folder / side.SIDES[one] for one in (number, 1 - number))
    # The other side's table has the exact CSLS answers of its words.
    table = map_array(other / side.TABLE)
    rows = np.unique(np.linspace(0, len(table) - 1, RECALL_WORDS).astype(int))
    answers = table[rows, table[rows, :, 1].argmax(1), 0]
    queries = query_vectors("csls", map_array(other / side.SPACE)[rows])
    on_gpu = gpu and index.can_use_gpu()
    return index.build_compressed(map_array(own / side.SPACE), own / side.INDEX, queries, answers, on_gpu)


def score(
    folder: Path, languages: tuple[str, str], source: str, gold: MatchedPairs, rules: list[Scoring], gpu: bool
) -> list[Report]:
    """Returns a report for each of the rules, on the version in `folder`.

    `languages` are in the order of the version's sides. `gold` has the rows of the model's vocabularies.
    """
    direction = OpenPair(Version("the new pair", folder), languages, gpu=gpu).direction(source)
    return [evaluate(direction, gold, rule, paper_pivots=pivots) for rule, pivots in rules]


def results(
    folder: Path, languages: tuple[str, str], source: str, pairs: list[tuple[str, str]], gpu: bool
) -> dict[str, bool]:
    """Returns, for each word that the version was not trained on, whether its first answer is right."""
    return unseen_results(OpenPair(Version("the pair", folder), languages, gpu=gpu).direction(source), pairs)
