"""Time, memory and throughput at several sizes, on generated, clustered vectors of 300 dimensions."""

import argparse
import json
import tempfile
from pathlib import Path

from benchmarks import harness
from benchmarks.harness import WORDBRIDGE, load, server, wordbridge
from wordbridge.store.home import Store
from wordbridge.store.manifests import PairManifest
from wordbridge.translate import Translator


def add(home: Path, words: int, language: int) -> harness.Cost:
    """Through a word2vec binary file, which is quick to generate."""
    with tempfile.NamedTemporaryFile(dir=home.parent) as file:
        file.write(b"%d 300\n" % words)
        for batch, vectors in harness.generated_language(words, language):
            file.writelines(
                b"%s %s\n" % (word.encode(), row.tobytes()) for word, row in zip(batch, vectors, strict=True)
            )
        file.flush()
        return wordbridge(home, "add", "ab"[language], file.name, "--max-words", words)


def measure(words: int, scratch: Path) -> None:
    home = scratch / "store"
    added = max(add(home, words, language) for language in (0, 1))
    seeds = harness.write_generated_seeds(scratch / "seeds.tsv", range(5000))
    trained = wordbridge(home, "train", "a", "b", "--dictionary", seeds, "--method", "vecmap")
    test = harness.write_generated_seeds(scratch / "test.tsv", range(5000, words, words // 300))
    right = json.loads(wordbridge(home, "evaluate", "a", "b", test, "--json").output)["p_at_1"]
    manifest = PairManifest.of(Store(home).pair("a", "b"))
    frequent = [harness.generated_word(row, 0) for row in range(10_000)]
    rates = []
    for workers in (1, 2):
        with server(*WORDBRIDGE, "serve", "--home", home, "--workers", workers) as running:
            rates += [load(running.url, f"src=a&tgt=b{rule}", frequent).rate for rule in ("", "&retrieval=csls")]
    translator = Translator.open("a", "b", home)
    one = harness.seconds_of(lambda: [translator.translate(word, 10, "csls") for word in frequent[:100]], 3) * 10
    index = f"{manifest.target.index}, recall {min(manifest.source.recall, manifest.target.recall):.3f}"
    speeds = (f"{one:,.0f} and {two:,.0f}" for one, two in zip(rates[:2], rates[2:], strict=True))
    harness.print_row(f"{words:,}", added, trained, index, right, *speeds, f"{one:.1f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--words", nargs="+", type=int, default=[20_000, 200_000, 2_000_000])
    sizes = parser.parse_args().words
    harness.print_header(
        "words a side",
        "`add`",
        "`train --method vecmap`",
        "index",
        "P@1",
        "lookups/s, 1 and 2 workers",
        "searches/s",
        "one search",
    )
    for words in sizes:
        with tempfile.TemporaryDirectory() as scratch:
            measure(words, Path(scratch))


if __name__ == "__main__":
    main()
