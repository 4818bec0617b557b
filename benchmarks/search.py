"""Cross-language search with `expand`, beside what a search engineer would write by hand; typos; and a query's cost.

MEMORIES holds health.en-LANG.tmx.xz, and DICTIONARIES en-LANG.test.tsv. The store has the pairs, trained without the
memories. Each query is three content words of an English segment, whose translation is the one right answer.
"""

import argparse
import random
import re
import sqlite3
import string
import time
from collections import Counter
from collections.abc import Callable
from functools import cache
from pathlib import Path

import httpx
from Stemmer import Stemmer

from benchmarks.checks import read_memory
from benchmarks.gold import read_gold
from benchmarks.harness import WORDBRIDGE, print_header, print_row, server
from wordbridge.store.home import Store
from wordbridge.translate import Translator
from wordbridge.translate.catalog import Catalog

QUERIES, FUNCTION_WORDS, TYPOS, TIMED = 1000, 40, 300, 300
Expansion = list[list[tuple[str, float]]]


class Engine:
    """SQLite's FTS5 over Snowball's stems. A term scores by its best alternative."""

    def __init__(self, texts: list[str], language: str) -> None:
        self._stemmer, self._db = Stemmer(language), sqlite3.connect(":memory:")
        self._db.execute("CREATE VIRTUAL TABLE texts USING fts5(text, tokenize='unicode61 remove_diacritics 0')")
        self._db.executemany("INSERT INTO texts (rowid, text) VALUES (?, ?)", enumerate(map(self._stems, texts)))
        self._count, self._matches = len(texts), cache(self._search)

    def reciprocal_rank(self, expansion: Expansion, wanted: int) -> float:
        scores = Counter[int]()
        for alternatives in expansion:
            best: dict[int, float] = {}
            for word, weight in alternatives:
                for row, score in self._matches(self._stems(word)):
                    best[row] = max(best.get(row, 0), weight * score)
            scores.update(best)
        own = scores[wanted]
        ahead = sum(score > own for score in scores.values())
        tied = sum(score == own for score in scores.values()) if own else self._count - ahead
        return 2 / (2 * ahead + tied + 1)

    def _stems(self, text: str) -> str:
        return " ".join(self._stemmer.stemWords(re.findall(r"\w+", text.lower())))

    def _search(self, stems: str) -> list[tuple[int, float]]:
        return self._db.execute("SELECT rowid, -bm25(texts) FROM texts WHERE texts MATCH ?", [f'"{stems}"']).fetchall()


def drawn_queries(sources: list[str], seed: int) -> list[tuple[int, list[str]]]:
    segments = [re.findall(r"\w[\w-]*", source) for source in sources]
    common = dict(Counter(word.lower() for words in segments for word in words).most_common(FUNCTION_WORDS))
    runs = {row: [word for word in words if word.lower() not in common] for row, words in enumerate(segments)}
    draw, queries = random.Random(seed), []
    for row in draw.sample([row for row, words in runs.items() if len(words) > 2], QUERIES):
        first = draw.randrange(len(runs[row]) - 2)
        queries.append((row, runs[row][first : first + 3]))
    return queries


def search(translator: Translator, memories: Path, language: str, seed: int) -> list[str]:
    sources, targets = zip(*read_memory(memories, language)[1], strict=True)
    engine, queries = Engine(list(targets), language), drawn_queries(list(sources), seed)
    words = list({word for _, query in queries for word in query})
    five = {one.word: one.translations for one in translator.induce(words, 5, guess=True, distinct=True)}

    def by_hand(word: str) -> list[tuple[str, float]]:
        return [(word, 1), *((one.word, 1 / rank) for rank, one in enumerate(five[word], 1))]

    def expanded(query: list[str]) -> Expansion:
        terms = translator.expand(" ".join(query)).terms
        return [[(one.word, one.weight) for one in term.alternatives] for term in terms]

    recipes: list[Callable[[list[str]], Expansion]] = [
        lambda query: [[(word, 1)] for word in query],
        lambda query: [[(one.word, 1) for one in five[word][:1]] for word in query],
        lambda query: list(map(by_hand, query)),
        expanded,
    ]
    return [
        f"{sum(engine.reciprocal_rank(way(query), row) for row, query in queries) / QUERIES:.3f}" for way in recipes
    ]


def typos(translator: Translator, path: Path) -> list[str]:
    """One letter is left out, added, changed, or swapped with the next."""
    gold, draw, typed = read_gold(path), random.Random(0), {}
    known = [one.word for one in translator.induce(sorted(gold), 1) if one.matched and len(one.word) > 4]
    for word in draw.sample(known, TYPOS):
        at, letter = draw.randrange(len(word) - 1), draw.choice(string.ascii_lowercase)
        middle = draw.choice([word[at + 1], letter + word[at : at + 2], letter + word[at + 1], word[at + 1] + word[at]])
        if translator.induce([slip := word[:at] + middle + word[at + 2 :]], 1)[0].matched is None:
            typed[word] = slip
    counts = []
    for asked in (typed.keys(), typed.values()):
        answers = zip(typed, translator.induce(list(asked), 1, guess=True), strict=True)
        counts.append(sum(one.word in gold[word] for word, answer in answers for one in answer.translations))
    return [str(len(typed)), str(counts[0]), f"{counts[1]} ({counts[1] / counts[0]:.0%})"]


def cost(home: Path, language: str, words: list[str]) -> list[str]:
    """The median time of a query of three words over that of a lookup: for words that it has not seen, and again."""
    with (
        server(*WORDBRIDGE, "serve", "--home", home) as running,
        httpx.Client(base_url=running.url, timeout=120, trust_env=False) as client,
    ):

        def seconds(path: str, **query: str) -> float:
            started = time.perf_counter()
            client.get(path, params={"src": "en", "tgt": language, **query}).raise_for_status()
            return time.perf_counter() - started

        seconds("/expand", query="warming asymptomatic")
        ratios = []
        for _ in range(2):
            triples = (words[first : first + 3] for first in range(0, len(words), 3))
            timed = [(seconds("/expand", query=" ".join(one)), seconds("/translate", word=one[0])) for one in triples]
            query, lookup = (sorted(times)[len(times) // 2] for times in zip(*timed, strict=True))
            ratios.append(f"{query / lookup:.1f}")
    return ratios


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("memories", type=Path)
    parser.add_argument("dictionaries", type=Path)
    parser.add_argument("--home", type=Path, required=True)
    parser.add_argument("--languages", nargs="+", default=["fr", "ru"])
    parser.add_argument("--seed", type=int, default=0, help="draws other queries, to choose settings on")
    args = parser.parse_args()
    recipes = "untranslated", "first answers", "by hand", "`expand`"
    print_header("pair", *recipes, "typos", "right, as spelled", "as mistyped", "lookups a query", "again")
    for language in args.languages:
        translator, gold = Translator.open("en", language, args.home), args.dictionaries / f"en-{language}.test.tsv"
        frequent = Catalog(Store(args.home)).direction("en", language).source_words.first(3000)[200:]
        words = random.Random(0).sample([word for word in frequent if word.isalpha()], 3 * TIMED)
        cells = [*search(translator, args.memories, language, args.seed), *typos(translator, gold)]
        print_row(f"en-{language}", *cells, *cost(args.home, language, words))


if __name__ == "__main__":
    main()
