"""From documents to a glossary: accuracy, time and memory, and how those grow with the text.

TEXTS holds LANG.txt.xz, and SRC-TGT.glossary.tsv, SRC-TGT.words.tsv and SRC-TGT.phrases.tsv.
"""

import argparse
import json
import lzma
import random
import shlex
import tempfile
from collections import defaultdict
from pathlib import Path

from benchmarks.gold import accuracies, calibration_error, read_gold
from benchmarks.harness import print_header, print_row, wordbridge


def measure(texts: Path, home: Path, pair: str, flags: str) -> None:
    names = pair.split("-")
    added = [
        wordbridge(home, "add", name, "--text", texts / f"{name}.txt.xz")
        for name in names
        if not (home / "languages" / name).exists()
    ]
    given = shlex.split(
        flags.replace("glossary", f"--dictionary '{texts}/{pair}.glossary.tsv'").replace("none", "--no-dictionary")
    )
    cost, cells = wordbridge(home, "train", *names, *given, "--force"), []
    for path in (texts / f"{pair}.{kind}.tsv" for kind in ("words", "phrases")):
        report = json.loads(wordbridge(home, "evaluate", *names, path, "--guess", "--json").output)
        induced = wordbridge(home, "induce", *names, "--words", path, "--guess").output
        cells += [accuracies(induced, read_gold(path))[0], calibration_error(report)]
    print_row(pair, flags, *cells, cost.output.partition("Verdict: ")[2].split()[0], cost, "; ".join(map(str, added)))


def generate(source: Path, path: Path, times: int) -> None:
    """New paragraphs, in which each word follows the two before it as it does in the source."""
    following, rng = defaultdict(list), random.Random(0)
    paragraphs = [line.split() for line in lzma.decompress(source.read_bytes()).decode().splitlines()]
    for words in paragraphs:
        for first, second, third in zip(["", "", *words], ["", *words], [*words, ""], strict=False):
            following[first, second].append(third)
    wanted, seen = times * sum(map(len, paragraphs)), set()
    with path.open("w", encoding="utf-8") as file:
        while wanted > 0:
            words = ["", ""]
            while word := rng.choice(following[words[-2], words[-1]]):
                words.append(word)
            if (line := " ".join(words[2:])) not in seen:
                seen.add(line)
                wanted -= len(words) - 2
                print(line, file=file)


def growth(texts: Path, scratch: Path, pair: str) -> None:
    print_header("generated text", "`add` of each", "`train`")
    for times in (1, 10):
        home, added = scratch / f"times-{times}", []
        for name in pair.split("-"):
            generate(texts / f"{name}.txt.xz", scratch / "text.txt", times)
            cost = wordbridge(home, "add", name, "--text", scratch / "text.txt")
            added.append(f"{cost} ({cost.output.split(': ')[1].split()[0]} terms)")
        trained = wordbridge(home, "train", *pair.split("-"), "--dictionary", texts / f"{pair}.glossary.tsv", "--force")
        print_row(f"{times} times", "; ".join(added), trained)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("texts", type=Path)
    parser.add_argument("--pairs", nargs="+", default=["en-fr", "en-de"])
    parser.add_argument(
        "--runs", nargs="*", default=["glossary", "none"], help="each may bring flags: 'glossary --encoder'"
    )
    parser.add_argument("--growth", action="store_true", help="also time the first pair on ten times as much text")
    parser.add_argument("--home", type=Path, help="a store to use and keep, in place of a temporary one")
    args = parser.parse_args()
    print_header("pair", "seeds", "words", "ECE", "phrases", "ECE", "verdict", "`train`", "`add`")
    with tempfile.TemporaryDirectory() as scratch:
        for pair in args.pairs:
            for flags in args.runs:
                measure(args.texts, args.home or Path(scratch), pair, flags)
        if args.growth:
            growth(args.texts, Path(scratch), args.pairs[0])


if __name__ == "__main__":
    main()
