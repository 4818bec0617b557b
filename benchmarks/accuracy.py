"""The accuracy table: trains with the command line, and scores what `induce` writes.

VECTORS holds LANG.vec. DICTIONARIES holds SRC-TGT.test.tsv and SRC-TGT.train.SIZE.tsv.
"""

import argparse
import json
import shlex
import tempfile
from pathlib import Path

from benchmarks.gold import accuracies, calibration_error, read_gold, vocabulary
from benchmarks.harness import print_header, print_row, wordbridge

METHODS = ["procrustes", "vecmap", "auto"]


def print_other_lists(home: Path, dictionaries: Path, names: list[str], label: list[str]) -> None:
    """Lists such as SRC-TGT.unknown.tsv, in either direction. Every word counts, and guessing is allowed."""
    for pair in (names, names[::-1]):
        for path in sorted(dictionaries.glob(f"{'-'.join(pair)}.*.tsv")):
            if path.name.split(".")[1] not in ("train", "test"):
                gold = read_gold(path)
                served = accuracies(wordbridge(home, "induce", *pair, "--words", path, "--guess").output, gold)
                report = json.loads(wordbridge(home, "evaluate", *pair, path, "--guess", "--json").output)
                print_row(path.stem, *label, "", *served, "", calibration_error(report), "", "")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("vectors", type=Path)
    parser.add_argument("dictionaries", type=Path)
    parser.add_argument("--pairs", nargs="+", help="such as en-fr; by default, every pair with a test file")
    parser.add_argument("--seeds", nargs="+", default=["5k"], help="SIZE in the training file's name, or none")
    parser.add_argument("--methods", nargs="+", default=METHODS, help="each may bring flags: 'auto --encoder'")
    parser.add_argument("--home", type=Path, help="a store to use and keep, in place of a temporary one")
    args = parser.parse_args()
    pairs = args.pairs or sorted(path.name.partition(".")[0] for path in args.dictionaries.glob("*.test.tsv"))
    print_header("pair", "seeds", "method", "P@1 nn", "P@1", "P@5", "P@10", "hubness", "ECE", "verdict", "cost")
    with tempfile.TemporaryDirectory() as scratch:
        home = args.home or Path(scratch)
        for pair in pairs:
            names, test = pair.split("-"), args.dictionaries / f"{pair}.test.tsv"
            for name in names:
                if not (home / "languages" / name).exists():
                    wordbridge(home, "add", name, args.vectors / f"{name}.vec")
            sources, targets = (vocabulary(args.vectors / f"{name}.vec") for name in names)
            gold = read_gold(test, sources, targets)
            for seeds in args.seeds:
                given = (
                    ["--no-dictionary"]
                    if seeds == "none"
                    else ["--dictionary", args.dictionaries / f"{pair}.train.{seeds}.tsv"]
                )
                for method in args.methods:
                    cost = wordbridge(home, "train", *names, *given, "--force", "--method", *shlex.split(method))
                    nearest, served = (
                        accuracies(wordbridge(home, "induce", *names, "--words", test, *rule).output, gold)
                        for rule in (["--retrieval", "nn"], [])
                    )
                    report = json.loads(wordbridge(home, "evaluate", *names, test, "--json").output)
                    error = calibration_error(report)
                    verdict = cost.output.partition("Verdict: ")[2].split()[0]
                    print_row(pair, seeds, method, nearest[0], *served, report["hubness"], error, verdict, cost)
                    print_other_lists(home, args.dictionaries, names, [seeds, method])


if __name__ == "__main__":
    main()
