"""Times training and serving back to back with earlier releases, and prints the ratios.

Each release is a checkout with its own `.venv`. VECTORS holds LANG.vec; DICTIONARIES holds SRC-TGT.train.5k.tsv and
SRC-TGT.test.tsv. Every build starts from an empty store, and its time includes `add`.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import httpx

from benchmarks.harness import load, print_header, print_row, seconds_of, server

ROWS = ["small", "large", "every-word", "again", "vecmap", "serving"]
FREQUENT_WORDS, CHANGES = 10_000, 400
_RUN = "from wordbridge.cli.main import main; main()"
_HOLD_TO_FLOAT32 = "import torch; torch.cpu.get_capabilities = dict; torch.cpu._is_avx512_bf16_supported = bool; "


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float  # Children's included. They are steadier than the clock on a shared machine.
    gigabytes: float

    def then(self, other: "Cost") -> "Cost":
        seconds, cpu_seconds = self.seconds + other.seconds, self.cpu_seconds + other.cpu_seconds
        return Cost(seconds, cpu_seconds, max(self.gigabytes, other.gigabytes))

    def __str__(self) -> str:
        return f"{self.seconds:.0f} s, {self.cpu_seconds:.0f} CPU s, {self.gigabytes:.1f} GB"


@dataclass
class Release:
    name: str
    python: Path
    scratch: Path
    args: argparse.Namespace

    def home(self, pair: str, method: str) -> Path:
        return self.scratch / self.name / f"{pair}-{method}"

    def run(self, home: Path, *arguments: object) -> Cost:
        script = _HOLD_TO_FLOAT32 + _RUN if self.args.float32 and arguments[0] == "train" else _RUN
        command, started = [self.python, "-P", "-c", script, *map(str, arguments), "--home", home], time.perf_counter()
        with tempfile.TemporaryFile("w+") as errors:
            process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=errors)
            _, process.returncode, usage = os.wait4(process.pid, 0)
            if process.returncode:
                errors.seek(0)
                sys.exit(errors.read())
        peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e9
        return Cost(time.perf_counter() - started, usage.ru_utime + usage.ru_stime, peak)

    def train(self, pair: str, method: str) -> Cost:
        flags = "--method", method, "--dictionary", self.args.dictionaries / f"{pair}.train.5k.tsv", "--force"
        return self.run(self.home(pair, method), "train", *pair.split("-"), *flags)

    def build(self, pair: str, method: str) -> Cost:
        first, second = (
            self.run(self.home(pair, method), "add", name, self.args.vectors / f"{name}.vec")
            for name in pair.split("-")
        )
        return first.then(second).then(self.train(pair, method))

    def megabytes(self, pair: str) -> float:
        """Returns the size of the store without its languages, counting linked files once."""
        home = self.home(pair, "auto")
        files = [path.stat() for path in home.rglob("*") if not path.is_relative_to(home / "languages")]
        return sum({status.st_ino: status.st_size for status in files}.values()) / 2**20

    def induce_every_word(self, pair: str) -> Cost:
        home, names = self.home(pair, "auto"), pair.split("-")
        return self.run(home, "induce", *names).then(self.run(home, "induce", *names[::-1]))

    def train_again(self, pair: str) -> Cost:
        lines = (self.args.dictionaries / f"{pair}.test.tsv").read_text(encoding="utf-8").splitlines(keepends=True)
        (self.scratch / "changes.tsv").write_text("".join(lines[:CHANGES]), encoding="utf-8")
        self.run(self.home(pair, "auto"), "glossary", "import", *pair.split("-"), self.scratch / "changes.tsv")
        return self.train(pair, "auto")

    def serve(self, pair: str, method: str):
        return server(self.python, "-P", "-c", _RUN, "serve", "--home", self.home(pair, method))

    def induce_seconds(self, pair: str, method: str) -> float:
        body = dict(zip(("src", "tgt"), pair.split("-"), strict=True)) | {"top": FREQUENT_WORDS}
        with self.serve(pair, method) as running, httpx.Client(trust_env=False, timeout=120) as client:
            return seconds_of(lambda: client.post(f"{running.url}/induce", json=body).raise_for_status(), 7)


def compare(work: str, ours: Cost, other: Release, theirs: Cost, more: str = "") -> None:
    ratios = f"{ours.seconds / theirs.seconds:.2f} by the clock, {ours.cpu_seconds / theirs.cpu_seconds:.2f} in CPU"
    print_row(work, f"{ours}{more}", f"{other.name}, {theirs}", ratios)


def compare_serving(ours: Release, last: Release, first: Release, pair: str) -> None:
    new, old = ours.induce_seconds(pair, "auto"), first.induce_seconds(pair, "vecmap")
    print_row(
        "`/induce`, the most frequent", f"{1e3 * new:.0f} ms", f"{first.name}, {1e3 * old:.0f} ms", f"{new / old:.2f}"
    )
    source, target = pair.split("-")
    listed = next(ours.home(pair, "auto").glob(f"languages/{source}/v*/words.txt"))
    query, words = f"src={source}&tgt={target}", listed.read_text(encoding="utf-8").split("\n")[:-1]

    def wait_until_open(url: str) -> None:
        httpx.get(f"{url}/translate?{query}&word=x&guess=true", trust_env=False, timeout=120).raise_for_status()

    with last.serve(pair, "auto") as running:
        wait_until_open(running.url)
        theirs = load(running.url, query, words[:FREQUENT_WORDS])
    with ours.serve(pair, "auto") as running:
        wait_until_open(running.url)
        frequent = load(running.url, query, words[:FREQUENT_WORDS])
        # From the end, so that no word is in the table, and none is asked twice.
        ranked = load(running.url, query, words[::-1], clients=1, during=lambda: time.sleep(4))
        searched = load(running.url, f"{query}&retrieval=csls", words, clients=1)
    print_row("lookups of frequent words", frequent, f"{last.name}, {theirs}", f"{theirs.rate / frequent.rate:.2f}")
    print_row("a word that is ranked when asked", ranked, f"a search, {searched}", f"{searched.rate / ranked.rate:.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("vectors", type=Path)
    parser.add_argument("dictionaries", type=Path)
    parser.add_argument("last", type=Path, help="the checkout that `auto` is set beside")
    parser.add_argument("first", type=Path, help="the checkout that `vecmap` and `/induce` are set beside")
    parser.add_argument("--rows", nargs="+", choices=ROWS, default=ROWS, help="each builds what it needs")
    parser.add_argument("--small", default="en-fr")
    parser.add_argument("--large", default="en-ru")
    parser.add_argument("--float32", action="store_true", help="as on a processor without bfloat16")
    args = parser.parse_args()
    rows, large = set(args.rows), args.large
    print_header("work", "this checkout", "beside", "ratio of the times")
    with tempfile.TemporaryDirectory() as scratch:
        ours = Release("this", Path(sys.executable), Path(scratch), args)
        last, first = (
            Release(path.name, path.absolute() / ".venv/bin/python", Path(scratch), args)
            for path in (args.last, args.first)
        )
        if "small" in rows:
            compare(f"`auto`, {args.small}", ours.build(args.small, "auto"), last, last.build(args.small, "auto"))
        if rows & {"large", "every-word", "again", "serving"}:
            new, old = ours.build(large, "auto"), last.build(large, "auto")
            disk = f", {ours.megabytes(large):.0f} MB on disk against {last.megabytes(large):.0f}"
            compare(f"`auto`, {large}", new, last, old, disk)
        if "every-word" in rows:
            new, old = new.then(ours.induce_every_word(large)), old.then(last.induce_every_word(large))
            compare("and then `induce` of every word, both ways", new, last, old)
        if rows & {"vecmap", "serving"}:
            compare(f"`vecmap`, {large}", ours.build(large, "vecmap"), first, first.build(large, "vecmap"))
        if "serving" in rows:
            compare_serving(ours, last, first, large)
        if "again" in rows:
            compare(f"training again after {CHANGES} changes", ours.train_again(large), last, last.train_again(large))


if __name__ == "__main__":
    main()
