"""The speed table. Each row is measured beside its peer or its physical limit, in the same run.

VECTORS holds LANG.vec, and DICTIONARIES holds SRC-TGT.train.5k.tsv and SRC-TGT.test.tsv.
"""

import argparse
import json
import os
import random
import shutil
import string
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from pathlib import Path
from statistics import median

import httpx
import numpy as np
import psutil
from gensim.models import KeyedVectors

from benchmarks import harness
from benchmarks.harness import WORDBRIDGE, Load, Server, load, print_row, seconds_of, server, wordbridge
from wordbridge.glossary.database import Glossary
from wordbridge.glossary.entries import Edit
from wordbridge.glossary.following import STALE_SECONDS
from wordbridge.retrieval.rules import query_vectors
from wordbridge.store.files import checksum
from wordbridge.store.home import Store
from wordbridge.store.side import SideFiles
from wordbridge.store.vocabulary import Vocabulary
from wordbridge.translate import Translator

PEERS = [sys.executable, "-m", "benchmarks.peers"]
# Of a product larger than this, a twentieth of the rows is timed.
SAMPLED_PRODUCT = 10**10
QUERY_BYTES, QUERIES, EDITS = 1000, 5, 10


def bare_product(rows: int, columns: int) -> float:
    """Seconds for a blocked float32 product of 300 dimensions, in NumPy's BLAS, with nothing kept."""
    share = 20 if rows * columns > SAMPLED_PRODUCT else 1
    x, z = (np.random.default_rng(0).standard_normal((count, 300), np.float32) for count in (rows // share, columns))
    block = np.empty((2048, 2048), np.float32)

    def multiply() -> None:
        for left in np.array_split(x, range(2048, len(x), 2048)):
            for right in np.array_split(z, range(2048, len(z), 2048)):
                np.matmul(left, right.T, out=block.reshape(-1)[: len(left) * len(right)].reshape(len(left), -1))

    return share * seconds_of(multiply)


def pair_query(pair: list[str]) -> str:
    return f"src={pair[0]}&tgt={pair[1]}"


def lookups_beside_bulk(running: Server, pair: list[str], words: list[str], scratch: Path) -> tuple[Load, str]:
    """Returns one client's lookups during eight bulk requests at the limit, and how those went."""
    body = json.dumps({"src": pair[0], "tgt": pair[1], "words": (words * 10)[:100_000], "k": 10})
    (scratch / "body.json").write_text(body)
    send = ["nice", "curl", "-sf", "--noproxy", "*", "-o", os.devnull, "--json", f"@{scratch / 'body.json'}"]
    outcomes = []

    def in_bulk() -> None:
        clients = [subprocess.Popen([*send, f"{running.url}/induce"]) for _ in range(8)]
        server_process, started, peak = psutil.Process(running.pid), time.perf_counter(), 0
        while any(client.poll() is None for client in clients):
            family = (one.memory_info() for one in [server_process, *server_process.children(recursive=True)])
            peak = max(peak, sum(one.rss - one.shared for one in family))
            time.sleep(0.25)
        finished, seconds = sum(client.returncode == 0 for client in clients), time.perf_counter() - started
        outcomes.append(f"{finished} of 8 in {seconds:.0f} s; {peak / 1e6:.0f} MB private")

    return load(running.url, pair_query(pair), words, 1, in_bulk), outcomes[0]


def lookups_beside_searches(running: Server, pair: list[str], words: list[str]) -> Load:
    """Returns one client's lookups while 32 others ask for uncached searches."""
    with ThreadPoolExecutor() as pool:
        searching = pool.submit(load, running.url, f"{pair_query(pair)}&retrieval=nn", words)
        meanwhile = load(running.url, pair_query(pair), words, clients=1)
        searching.result()
    return meanwhile


def expand_unknown_words(running: Server, pair: list[str], words: list[str]) -> tuple[float, Load]:
    """Returns the median seconds of a full query of made-up words, and one client's lookups during such queries."""
    draw, times = random.Random(0), []

    def expand() -> None:
        made_up = ("".join(draw.choices(string.ascii_lowercase, k=7)) for _ in range(QUERY_BYTES // 8))
        query = {"src": pair[0], "tgt": pair[1], "query": " ".join(made_up)}
        client.get(f"{running.url}/expand", params=query).raise_for_status()

    with httpx.Client(trust_env=False, timeout=120) as client:
        expand()  # It loads the dictionaries.
        meanwhile = load(
            running.url, pair_query(pair), words, 1, lambda: times.extend(seconds_of(expand) for _ in range(QUERIES))
        )
    return median(times), meanwhile


def check_after_edits(running: Server, glossary: Glossary, words: list[str]) -> tuple[float, float, Load]:
    """Returns the median seconds of the first check after an edit and of the next, and one client's lookups."""
    pair, first, second = [glossary.source, glossary.target], [], []
    body = {"src": pair[0], "tgt": pair[1], "segments": [{"source": " ".join(words[:20]), "target": "nothing"}]}
    query = f"{pair_query(pair)}&k=5"  # With a larger k, a rejection takes a search past the table.

    def check() -> None:
        client.post(f"{running.url}/check", json=body).raise_for_status()

    def edit_and_check() -> None:
        for number in range(EDITS):
            glossary.apply([Edit(f"new term {number}", "new", "approved")])
            time.sleep(STALE_SECONDS)  # Until the server is sure to see the edit.
            first.append(seconds_of(check))
            second.append(seconds_of(check))

    with httpx.Client(trust_env=False, timeout=120) as client:
        check()  # It builds the termbase.
        load(running.url, query, words)  # The first lookups load the dictionaries.
        meanwhile = load(running.url, query, words, 1, edit_and_check)
    return median(first), median(second), meanwhile


def fill_glossary(glossary: Glossary, words: list[str], targets: list[str]) -> None:
    """Gives each target word an entry. The first of them are for `words`, and every fifth is rejected."""
    sources = words + [f"term {number}" for number in range(len(targets) - len(words))]
    pairs = enumerate(zip(sources, targets, strict=True))
    glossary.apply(Edit(*pair, "approved" if number % 5 else "rejected") for number, pair in pairs)


class Bench:
    """Each public method prints its rows. The large pair is the one that is served."""

    def __init__(self, args: argparse.Namespace, scratch: Path) -> None:
        self.args, self.scratch, self.home = args, scratch, scratch / "store"
        self.large, self.small = args.large.split("-"), args.small.split("-")
        self.query = pair_query(self.large)
        for path in args.vectors.glob("*.vec"):  # Both readers should find the file in the page cache.
            checksum(path)
        self.added = {
            name: wordbridge(self.home, "add", name, args.vectors / f"{name}.vec")
            for name in {*self.large, *self.small}
        }

    def _train(self, names: list[str], *flags: object) -> harness.Cost:
        return wordbridge(
            self.home,
            "train",
            *names,
            "--dictionary",
            self.args.dictionaries / f"{'-'.join(names)}.train.5k.tsv",
            "--force",
            *flags,
        )

    @cached_property
    def _trained(self) -> harness.Cost:
        return self._train(self.large, "--method", "vecmap")

    @cached_property
    def _served(self) -> Path:
        """A store of the large pair alone."""
        self._trained  # noqa: B018
        shelf = Store(self.home).pair_shelf(*self.large).folder
        shutil.copytree(shelf, self.scratch / "served" / "pairs" / shelf.name)
        return self.scratch / "served"

    @cached_property
    def _with_glossary(self) -> Path:
        """The served store with 100,000 glossary entries."""
        home = shutil.copytree(self._served, self.scratch / "with glossary")
        fill_glossary(Glossary(Store(home), *self.large), self._words, self._side("target").words.first(100_000))
        return home

    @cached_property
    def _by_auto(self) -> Path:
        """A store in which `auto` has trained the large pair."""
        if self.args.home is None:
            self._train(self.large)
        return self.args.home or self.home

    def _side(self, name: str) -> SideFiles:
        return SideFiles(Store(self._served).pair(*self.large).folder / name)

    @cached_property
    def _words(self) -> list[str]:
        words = Vocabulary.read(Store(self.home).language(self.large[0]).folder).first(200_000)
        return [words[row] for row in np.random.default_rng(0).permutation(len(words))[:10_000]]

    def gensim(self) -> None:
        name, loaded = self.large[1], []
        theirs = seconds_of(lambda: loaded.append(KeyedVectors.load_word2vec_format(self.args.vectors / f"{name}.vec")))
        ours = self.added[name].seconds
        print_row(
            f"`add` of {name}",
            f"{ours:.1f} s",
            f"gensim's loader, {theirs:.1f} s",
            f"{theirs / ours:.1f} times as fast",
        )
        translator = Translator.open(*self.large, self._served)
        ours = seconds_of(lambda: all(map(translator.translate, self._words)), 3) / len(self._words)
        theirs = seconds_of(lambda: [loaded[0].most_similar(word) for word in loaded[0].index_to_key[:100]], 3) / 100
        print_row(
            "`Translator`, one word",
            f"{1e6 * ours:.0f} µs",
            f"gensim's `most_similar`, {1e3 * theirs:.1f} ms",
            f"{theirs / ours:.0f} times as fast",
        )

    def vecmap(self) -> None:
        bare = bare_product(*(len(self._side(name).words) for name in ("source", "target")))
        print_row(
            f"`vecmap`, {self.args.large}",
            self._trained,
            f"the bare product, {bare:.1f} s",
            f"{self._trained.seconds / bare:.2f} times",
        )

    def square(self) -> None:
        home = self.scratch / "square"
        harness.add_generated(home, 200_000)
        seeds = harness.write_generated_seeds(self.scratch / "seeds.tsv", range(5000))
        cost, bare = (
            wordbridge(home, "train", "a", "b", "--dictionary", seeds, "--method", "vecmap"),
            bare_product(200_000, 200_000),
        )
        print_row(
            "`vecmap`, 200,000 × 200,000 generated",
            cost,
            f"the bare product, {bare:.0f} s",
            f"{cost.seconds / bare:.2f} times",
        )

    def unsupervised(self) -> None:
        cost = wordbridge(self.home, "train", *self.small, "--method", "self-learning", "--no-dictionary", "--force")
        test = self.args.dictionaries / f"{self.args.small}.test.tsv"
        reached = json.loads(wordbridge(self.home, "evaluate", *self.small, test, "--json").output)["p_at_1"]
        print_row(f"`self-learning`, {self.args.small}, no seeds", cost, "", f"P@1 {reached}")

    def auto(self) -> None:
        self._served  # noqa: B018
        for names in (self.small, self.large):
            whole, store = self._train(names), Store(self.home)
            bare = bare_product(*(len(Vocabulary.read(store.language(name).folder)) for name in names))
            print_row(
                f"`auto`, {'-'.join(names)}",
                whole,
                f"the bare product, {bare:.1f} s",
                f"{whole.seconds / bare:.1f} times",
            )
            translator = Translator.open(*names, self.home)
            words = Vocabulary.read(store.language(names[0]).folder).first(10_000)[6000:]
            new = [one for one in translator.induce(words, 1) if one.translations[0].origin == "model"][:400]
            glossary = Glossary(store, *names)
            glossary.apply(Edit(one.word, one.translations[0].word, "approved") for one in new)
            again = self._train(names)
            glossary.undo()
            print_row(
                "the same after 400 glossary changes",
                again,
                "the whole run",
                f"{again.seconds / whole.seconds:.2f} of its time",
            )

    def guesses(self) -> None:
        """The words are the vocabulary's own, misspelled."""
        translator = Translator.open(*self.large, self._by_auto)
        known = [answer.word for answer in translator.induce(self._words, 1) if answer.word.isalpha()]
        unknown = [f"{word}{ending}" for ending in ("q", "xq") for word in known][:10_000]
        translator.induce(unknown[:3], guess=True)
        ours = seconds_of(lambda: [translator.induce([word], guess=True) for word in unknown[:200]], 3) / 200
        theirs = seconds_of(lambda: [translator.induce([word], 10, "csls") for word in known[:200]], 3) / 200
        print_row("one guess", f"{1e3 * ours:.1f} ms", f"a search, {1e3 * theirs:.1f} ms", f"{ours / theirs:.2f} times")
        folder = Store(self._by_auto).pair(*self.large).folder
        source, index = SideFiles(folder / "source"), harness.flat_index(SideFiles(folder / "target").space)
        theirs = seconds_of(lambda: index.search(query_vectors("csls", source.space[:10_000]), 10))
        ours = seconds_of(lambda: translator.induce(unknown, guess=True))
        beside = f"a batched flat search, {theirs:.1f} s"
        print_row("10,000 guesses", f"{ours:.1f} s", beside, f"{ours / theirs:.2f} times")

    def expand(self) -> None:
        frequent = Vocabulary.read(Store(self.home).language(self.large[0]).folder).first(5000)
        with server(*WORDBRIDGE, "serve", "--home", self._by_auto) as running:
            seconds, meanwhile = expand_unknown_words(running, self.large, frequent)
        print_row("`GET /expand`, 1 kB of unknown words", f"{seconds:.2f} s", "", f"one client's lookups: {meanwhile}")

    def lookups(self) -> None:
        with server(*PEERS, "empty") as empty, server(*WORDBRIDGE, "serve", "--home", self._served) as ours:
            runs = [[load(one.url, self.query, self._words) for one in (ours, empty)] for _ in range(2)]
        mine, theirs = map(max, zip(*runs, strict=True))
        print_row("`GET /translate`", mine, f"the empty route, {theirs}", f"{mine.rate / theirs.rate:.2f} of its rate")

    def glossary(self) -> None:
        """Every word that is asked has an entry."""
        with (
            server(*WORDBRIDGE, "serve", "--home", self._served) as plain,
            server(*WORDBRIDGE, "serve", "--home", self._with_glossary) as ours,
        ):
            runs = [[load(one.url, f"{self.query}&k=5", self._words) for one in (ours, plain)] for _ in range(3)]
        mine, theirs = map(max, zip(*runs, strict=True))
        print_row(
            "`GET /translate`, 100,000 glossary entries",
            mine,
            f"with none, {theirs}",
            f"{mine.rate / theirs.rate:.2f} of its rate",
        )

    def edits(self) -> None:
        with server(*WORDBRIDGE, "serve", "--home", self._with_glossary) as running:
            glossary = Glossary(Store(self._with_glossary), *self.large)
            first, second, meanwhile = check_after_edits(running, glossary, self._words)
        print_row(
            "`POST /check` after an edit, 100,000 glossary entries",
            f"{1e3 * first:.0f} ms",
            f"the next, {1e3 * second:.0f} ms",
            f"one client's lookups: {meanwhile}",
        )

    def mixed(self) -> None:
        with server(*WORDBRIDGE, "serve", "--home", self._served) as running:
            _, idle = (load(running.url, self.query, self._words, 1) for _ in range(2))
            busy, outcome = lookups_beside_bulk(running, self.large, self._words, self.scratch)
        print_row("lookups beside eight bulk requests", busy, f"idle, {idle}", outcome)

    def bulk(self) -> None:
        source, index = self._side("source"), harness.flat_index(self._side("target").space)
        queries = query_vectors("csls", source.space[[source.words.find(word) for word in self._words]])
        theirs = seconds_of(lambda: index.search(queries, 10))
        body = {"src": self.large[0], "tgt": self.large[1], "words": self._words}
        with server(*WORDBRIDGE, "serve", "--home", self._served) as running, httpx.Client(trust_env=False) as client:
            ours = seconds_of(lambda: client.post(f"{running.url}/induce", json=body).raise_for_status(), 5)
        print_row(
            "`POST /induce`, 10,000 words",
            f"{1e3 * ours:.0f} ms",
            f"a batched FAISS flat search, {theirs:.1f} s",
            f"{theirs / ours:.0f} times as fast",
        )

    def searches(self) -> None:
        with server(*PEERS, self._served) as naive:
            theirs = load(naive.url, self.query, self._words)
        with server(*WORDBRIDGE, "serve", "--home", self._served) as running:
            ours = load(running.url, f"{self.query}&retrieval=csls", self._words)
            meanwhile = lookups_beside_searches(running, self.large, self._words)
        print_row(
            "uncached searches, 32 clients",
            ours,
            f"one FAISS search per request, {theirs}",
            f"{ours.rate / theirs.rate:.1f} times the rate",
        )
        print_row("table lookups during those, one client", meanwhile, "", "")

    def start(self) -> None:
        """The large pair under ten names, each with files of its own."""
        home, shelf = self.scratch / "ten", Store(self._served).pair_shelf(*self.large).folder
        for number in range(10):
            shutil.copytree(shelf, Store(home).pair_shelf(self.large[0], f"copy{number}").folder)
        with server(*WORDBRIDGE, "serve", "--home", home) as running:
            started = time.perf_counter()
            for number in range(10):
                query = {"src": self.large[0], "tgt": f"copy{number}", "word": self._words[0], "k": 50}
                httpx.get(f"{running.url}/translate", params=query, trust_env=False).raise_for_status()
            answered = time.perf_counter() - started
            private = sum(part.anonymous for part in psutil.Process(running.pid).memory_maps()) / 1e6
        print_row(
            "start to ready, ten such pairs",
            f"{running.seconds_to_ready:.1f} s, {private:.0f} MB private",
            "",
            f"all ten verified {answered:.1f} s later",
        )


def main() -> None:
    rows = [name for name in vars(Bench) if not name.startswith("_")]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("vectors", type=Path)
    parser.add_argument("dictionaries", type=Path)
    parser.add_argument("--large", default="en-ru", help="the pair with a large target vocabulary")
    parser.add_argument("--small", default="en-fr")
    parser.add_argument("--home", type=Path, help="a store in which `auto` has trained the large pair already")
    parser.add_argument("--only", nargs="+", choices=rows, default=rows)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(args, Path(scratch))
        harness.print_header("work", "wordbridge", "beside", "result")
        for name in args.only:
            getattr(bench, name)()


if __name__ == "__main__":
    main()
