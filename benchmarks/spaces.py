"""Two languages that share no dictionary, in one space with a third that has one with each."""

import argparse
import tempfile
from pathlib import Path

import numpy as np
from gensim.models import KeyedVectors

from benchmarks.gold import accuracies, read_gold
from benchmarks.harness import print_header, print_row, wordbridge


def plain_csls(source: KeyedVectors, target: KeyedVectors, gold: dict[str, set[str]]) -> str:
    """From the exported vectors alone."""
    blocks = np.array_split(target.vectors, len(target) // 256 + 1)
    hubness = np.concatenate([np.partition(block @ source.vectors.T, -10)[:, -10:].mean(1) for block in blocks])
    firsts = (2 * source[list(gold)] @ target.vectors.T - hubness).argmax(1)
    is_right = [target.index_to_key[row] in right for row, right in zip(firsts, gold.values(), strict=True)]
    return f"{100 * np.mean(is_right):.2f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("vectors", type=Path)
    parser.add_argument("dictionaries", type=Path)
    parser.add_argument("--hub", default="en")
    parser.add_argument("--pair", default="ru-fr")
    args = parser.parse_args()
    names, test = args.pair.split("-"), args.dictionaries / f"{args.pair}.test.tsv"
    with tempfile.TemporaryDirectory() as scratch:
        home = Path(scratch)
        for name in (args.hub, *names):
            wordbridge(home, "add", name, args.vectors / f"{name}.vec")
        given = [
            part
            for name in names
            for part in ("--dictionary", args.hub, name, args.dictionaries / f"{args.hub}-{name}.train.5k.tsv")
        ]
        cost = wordbridge(home, "align", "all", args.hub, *names, *given)
        wordbridge(home, "export", "--space", "all", "--binary", "-o", home / "out")
        source, target = (
            KeyedVectors.load_word2vec_format(home / "out" / f"{name}.bin", binary=True) for name in names
        )
        gold = read_gold(test, source, target)
        served = accuracies(wordbridge(home, "induce", *names, "--words", test).output, gold)
        print_header("pair", "P@1, plain CSLS", "P@1, served", "P@5", "P@10", "`align`")
        print_row(args.pair, plain_csls(source, target, gold), *served, cost)


if __name__ == "__main__":
    main()
