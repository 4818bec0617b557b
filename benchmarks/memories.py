"""From a memory or from translated documents to a glossary: accuracy, confidence and time, and how time grows.

MEMORIES holds NAME.SRC-TGT.tsv with the gold terms, and either NAME.SRC-TGT.tmx.xz or NAME.SRC.zip and NAME.TGT.zip.
With `--peer`, eflomal must be importable. Everything runs on one thread, and times are those of the processor.
"""

import argparse
import lzma
import os
import resource
import shlex
import tempfile
import unicodedata
from collections import defaultdict
from pathlib import Path

import numpy as np

from benchmarks.harness import print_header, print_row, wordbridge
from wordbridge.formats.bilingual import BilingualFile
from wordbridge.translate import Translator

SURE = 0.8


def with_seconds(work):
    """Returns what the work gives, and the processor time of this process and its children."""

    def spent():
        return sum(sum(resource.getrusage(who)[:2]) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))

    before = spent()
    return work(), spent() - before


def letters(text):
    return "".join(one for one in unicodedata.normalize("NFC", text).lower() if unicodedata.category(one)[0] in "LMN")


def judged(home, names, gold):
    """Returns for each gold term whether its first answer is right, and that answer's confidence."""
    terms, right = list({letters(term): term for term, _ in gold[::-1]}.values()), defaultdict(set)
    for term, translation in gold:
        right[letters(term)].add(letters(translation))
    answers = Translator.open(*names, home).induce(terms, 1, guess=True)
    firsts = [(right[letters(one.word)], one.translations[0] if one.translations else None) for one in answers]
    return np.array([(letters(one.word) in own, one.confidence or 0) if one else (0, 0) for own, one in firsts])


def peer_seconds(path, names, scratch):
    """Times eflomal with its default settings, in both directions, on words in lower case."""
    import eflomal

    from wordbridge.analysis.analyzer import analyzer_for

    segments = list(BilingualFile.of_bytes(lzma.decompress(path.read_bytes()), path.name, *names))
    sides = [
        [" ".join(map(str.strip, cut(text.lower()))) for text in texts]
        for cut, texts in zip(
            (analyzer_for(name).words for name in names), zip(*(one[3:5] for one in segments), strict=True), strict=True
        )
    ]
    links = {"links_filename_fwd": f"{scratch}/forward", "links_filename_rev": f"{scratch}/backward"}
    return with_seconds(lambda: eflomal.Aligner().align(*sides, **links))[1]


def measure(folder, name, home, flags, peer):
    home.mkdir(parents=True)
    field, pair = name.split(".")
    names, memory = pair.split("-"), folder / f"{name}.tmx.xz"
    paths = [memory] if memory.exists() else [folder / f"{field}.{one}.zip" for one in names]
    cost, seconds = with_seconds(lambda: wordbridge(home, "extract", *names, *paths, *flags, "-o", home / "terms.xlsx"))
    gold = [line.split("\t") for line in (folder / f"{name}.tsv").read_text(encoding="utf-8").splitlines()]
    is_right, confidence = judged(home, names, gold).T
    is_sure = confidence >= SURE
    peers = f"{peer_seconds(memory, names, home):.0f} s" if peer and memory.exists() else ""
    shares = (f"{100 * one.mean():.1f}" for one in (is_right, is_sure, is_right[is_sure]))
    print_row(name, len(is_right), *shares, f"{seconds:.0f} s, {cost.gigabytes:.1f} GB", peers)


def write_generated(path, count, words=20_000):
    """Writes a memory of segments of 4 to 10 words, drawn by Zipf's law. Neighbouring words often change places."""
    rng = np.random.default_rng(0)
    syllables = [
        [one + other for one in first for other in second]
        for first, second in (("bdfgklmnprst", "aeiou"), ("бвгдклмнпрст", "аеиоу"))
    ]
    spelled = [
        np.array(["".join(own[row // 60**place % 60] for place in range(3)) for row in rng.permutation(60**3)[:words]])
        for own in syllables
    ]
    chances = 1 / (np.arange(words) + 3)
    with path.open("w", encoding="utf-8") as file:
        file.write('<tmx version="1.4"><header srclang="xa"/><body>\n')
        for drawn, size in zip(
            rng.choice(words, (count, 10), p=chances / chances.sum()), rng.integers(4, 11, count), strict=True
        ):
            turned = drawn[:size][np.argsort(np.arange(size) + 1.6 * rng.random(size))]
            source, target = " ".join(spelled[0][drawn[:size]]), " ".join(spelled[1][turned])
            file.write(
                f'<tu><tuv xml:lang="xa"><seg>{source}.</seg></tuv><tuv xml:lang="xb"><seg>{target}.</seg></tuv></tu>\n'
            )
        file.write("</body></tmx>\n")
    return list(zip(spelled[0][:: words // 200].tolist(), spelled[1][:: words // 200].tolist(), strict=True))


def measure_growth(count, home):
    home.mkdir(parents=True)
    gold = write_generated(home / "generated.tmx", count)
    cost, seconds = with_seconds(lambda: wordbridge(home, "extract", "xa", "xb", home / "generated.tmx"))
    print_row(
        f"{count:,}",
        f"{seconds:.0f} s, {cost.gigabytes:.1f} GB",
        f"{100 * judged(home, ('xa', 'xb'), gold)[:, 0].mean():.1f}",
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("memories", type=Path)
    parser.add_argument("--sets", nargs="*", help="Such as health.en-fr. By default, all.")
    parser.add_argument("--flags", type=shlex.split, default=[], help="For extract, as in --flags=--encoder.")
    parser.add_argument("--peer", action="store_true")
    parser.add_argument("--growth", nargs="*", type=int, default=[], help="Sizes of generated memories.")
    parser.add_argument("--keep", type=Path, help="A folder in which to keep the stores.")
    given = parser.parse_args()
    os.environ["OMP_NUM_THREADS"] = "1"
    with tempfile.TemporaryDirectory() as scratch:
        homes = given.keep or Path(scratch)
        print_header("set", "terms", "P@1", f"confidence of {SURE} or more", "of those, right", "extract", "eflomal")
        for name in sorted(path.stem for path in given.memories.glob("*.tsv")) if given.sets is None else given.sets:
            measure(given.memories, name, homes / name, given.flags, given.peer)
        if given.growth:
            print_header("generated segments", "extract", "P@1")
        for count in given.growth:
            measure_growth(count, homes / str(count))


if __name__ == "__main__":
    main()
