"""Which order of review teaches most. A simulated reviewer answers from the training list.

It starts from 100 seeds. One judgement settles one word: the reviewer approves its translation, typing it if need be,
and rejects a wrong first answer. The test list is used only to score the version that is trained afterwards.
"""

import argparse
import random
import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path

from benchmarks.gold import read_gold
from benchmarks.harness import print_header, print_row
from wordbridge.glossary.database import Glossary
from wordbridge.glossary.entries import Edit
from wordbridge.store.home import Store
from wordbridge.training import add, evaluate, train
from wordbridge.translate import review
from wordbridge.translate.answers import Answer
from wordbridge.translate.catalog import Catalog

SEEDS, JUDGEMENTS = 100, 400


Order = Callable[[list[Answer]], list[Answer]]


def least_sure_first(answers: list[Answer]) -> list[Answer]:
    """Without confidences, the first answer's lead stands in."""

    def sureness(answer: Answer) -> float:
        first, second = answer.translations
        return first.score - second.score if first.confidence is None else first.confidence

    return sorted(answers, key=sureness)


ORDERS: dict[str, Order] = {"most frequent first": list, "least sure first": least_sure_first}


def judge(store: Store, names: list[str], known: dict[str, set[str]], order: Order) -> None:
    direction, edits = Catalog(store).direction(*names), []
    for answer in order(direction.answer(review.waiting(direction, list(known), JUDGEMENTS), 2))[:JUDGEMENTS]:
        first, right = answer.translations[0].word, known[answer.word]
        edits += [Edit(answer.word, first, "rejected")] * (first not in right)
        edits.append(Edit(answer.word, first if first in right else min(right), "approved"))
    Glossary(store, *names).apply(edits)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("vectors", type=Path)
    parser.add_argument("dictionaries", type=Path)
    parser.add_argument("--pairs", nargs="+", default=["en-fr", "en-ru"])
    args = parser.parse_args()
    print_header("pair", "judgements", "P@1", "P@10", "ECE")
    for pair in args.pairs:
        with tempfile.TemporaryDirectory() as scratch:
            names, first = pair.split("-"), Store(Path(scratch, "first"))
            for name in names:
                add(name, args.vectors / f"{name}.vec", home=first.home)
            known = read_gold(
                args.dictionaries / f"{pair}.train.5k.tsv",
                *(set(Catalog(first).language(name).words.first(10**7)) for name in names),
            )
            seeds = [(word, min(known[word])) for word in random.Random(0).sample(sorted(known), SEEDS)]
            for title, order in {"none": None, **ORDERS}.items():
                store = Store(shutil.copytree(first.home, Path(scratch, title))) if order else first
                if order:
                    judge(store, names, known, order)
                train(*names, seeds, force=True, home=store.home)
                scores = evaluate(*names, args.dictionaries / f"{pair}.test.tsv", home=store.home)
                print_row(pair, title, scores.p_at_1, scores.p_at_10, scores.calibration_error)


if __name__ == "__main__":
    main()
