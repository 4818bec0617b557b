"""The two ways from one language to another: a trained pair, or two pairs that share a language."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property, partial
from itertools import repeat
from typing import Literal, Protocol

from wordbridge.errors import ConflictError
from wordbridge.retrieval import ranking
from wordbridge.retrieval.index import Index
from wordbridge.retrieval.ranking import Search, Searcher, depth_for, search_now
from wordbridge.store.manifests import PairManifest
from wordbridge.store.shelf import Version
from wordbridge.store.side import INDEX, SIDES, UNIT, Side
from wordbridge.store.vocabulary import Vocabulary
from wordbridge.translate.answers import Translation

PIVOT_WIDTH = 10
BULK_WORDS = 8


class Route(Protocol):
    version: str
    via: str | None
    calibrated: bool
    source_words: Vocabulary
    target_words: Vocabulary

    def rank(
        self, rows: Sequence[int], k: int, rule: str | None, own_pairs: bool = True
    ) -> list[list[Translation]]: ...

    def is_stored(self, row: int, k: int, rule: str | None) -> bool:
        """Whether the answer needs no search."""

    def was_trained_on(self, row: int) -> bool: ...

    @property
    def reverse(self) -> "Route": ...


class Pair:
    """One opened version. The caller has verified it."""

    def __init__(self, version: Version, searcher: Searcher = search_now, gpu: bool = False) -> None:
        self.version, self.searcher = version, searcher
        self.manifest = PairManifest.of(version)
        self.sides = [Side(version.folder / name) for name in SIDES]
        self.indexes = [Index(side.folder / INDEX, gpu) for side in self.sides]

    def starting_from(self, language: str) -> "Direct":
        return Direct(self, 0 if language == self.manifest.source.language else 1)


class Direct:
    def __init__(self, pair: Pair, start: int) -> None:
        self.pair, self._start = pair, start
        self.version = pair.version.id
        self.via: str | None = None
        self.calibrated = pair.manifest.calibrated
        self.source, self.target = pair.sides[start], pair.sides[1 - start]
        self.index = pair.indexes[1 - start]
        self.source_words, self.target_words = self.source.words, self.target.words
        self._table_rows, self._table_width = self.source.table.shape[:2]
        self._table_is_whole = self._table_width == len(self.target_words)

    @cached_property
    def reverse(self) -> "Direct":
        return Direct(self.pair, 1 - self._start)

    def is_stored(self, row: int, k: int, rule: str | None) -> bool:
        return rule is None and row < self._table_rows and (k <= self._table_width or self._table_is_whole)

    def was_trained_on(self, row: int) -> bool:
        return bool(self.source.own_pairs_of(row))

    def rank(self, rows: Sequence[int], k: int, rule: str | None, own_pairs: bool = True) -> list[list[Translation]]:
        """Without a rule: the user's own pairs, then the table's row, then what a search adds."""
        searched = list({row: None for row in rows if not self.is_stored(row, k, rule)})
        found = dict(zip(searched, self._search(searched, rule or "csls", k), strict=True)) if searched else {}
        table = self._table_entries(rows, k) if rule is None else [[] for _ in rows]
        results = []
        for row, entries in zip(rows, table, strict=True):
            if row in found:
                entries = _joined(entries, self._described(found[row][:k].tolist(), "model"), k)
            if own_pairs and rule is None and (own := self.source.own_pairs_of(row)):
                entries = _joined(self._described(own, "dictionary"), entries, k)
            results.append(entries)
        return results

    def _table_entries(self, rows: Sequence[int], k: int) -> list[list[Translation]]:
        table = self.source.table
        if len(rows) < BULK_WORDS or max(rows) >= len(table):
            return [self._described(table[row, :k].tolist(), "model") if row < len(table) else [] for row in rows]
        # The same, a column at a time.
        hits, width = table[rows, :k].reshape(-1, 4), min(k, self._table_width)
        scores, cosines, confidences = (hits[:, 1:].T / UNIT).tolist()
        rated = confidences if self.calibrated else repeat(None)
        origin: Iterable[Literal["model"]] = repeat("model")
        entries = list(map(Translation, self.target_words.take(hits[:, 0]), scores, cosines, rated, origin))
        return [entries[start : start + width] for start in range(0, len(entries), width)]

    def _search(self, rows: list[int], rule: str, k: int) -> list[ranking.Hits]:
        depth = depth_for(k)
        run = partial(ranking.translations, self.source, self.target, self.index, rule, depth)
        return self.pair.searcher(Search(f"{self.version}:{SIDES[self._start]}:{rule}:{depth}", run), rows)

    def _described(self, hits: list[list[int]], origin: Literal["dictionary", "model"]) -> list[Translation]:
        words = self.target_words
        return [
            Translation(words[row], score / UNIT, cosine / UNIT, confidence / UNIT if confidence >= 0 else None, origin)
            for row, score, cosine, confidence in hits
        ]


def _joined(first: list[Translation], more: list[Translation], k: int) -> list[Translation]:
    listed = {entry.word for entry in first}
    return (first + [entry for entry in more if entry.word not in listed])[:k]


class Pivoted:
    """Sums, over the paths through the middle language, the product of the two steps' weights."""

    def __init__(self, first: Direct, via: str, second: Direct) -> None:
        self._first, self._via, self._second = first, via, second
        self.via: str | None = via
        self.version = f"{first.version}+{second.version}"
        self.calibrated = False
        self.source_words, self.target_words = first.source_words, second.target_words

    @cached_property
    def reverse(self) -> "Pivoted":
        return Pivoted(self._second.reverse, self._via, self._first.reverse)

    def is_stored(self, row: int, k: int, rule: str | None) -> bool:
        return False

    def was_trained_on(self, row: int) -> bool:
        return self._first.was_trained_on(row)

    def rank(self, rows: Sequence[int], k: int, rule: str | None, own_pairs: bool = True) -> list[list[Translation]]:
        firsts = self._first.rank(rows, PIVOT_WIDTH, rule, own_pairs)
        # By spelling, because the two pairs may pin different versions of the middle language.
        found = {step.word: self._second.source_words.find(step.word) for steps in firsts for step in steps}
        middle = {word: row for word, row in found.items() if row is not None}
        onward = dict(zip(middle, self._second.rank(list(middle.values()), PIVOT_WIDTH, rule, own_pairs), strict=True))
        results = []
        for steps in firsts:
            totals: dict[str, float] = defaultdict(float)
            for word, weight in _weighted(steps):
                for end, onward_weight in _weighted(onward.get(word, [])):
                    totals[end] += weight * onward_weight
            best = sorted(totals, key=totals.__getitem__, reverse=True)[:k]
            results.append([Translation(word, round(totals[word], 6), None, None, "pivot") for word in best])
        return results


def _weighted(steps: list[Translation]) -> list[tuple[str, float]]:
    return [
        (step.word, 0.5**place if step.confidence is None else step.confidence) for place, step in enumerate(steps, 1)
    ]


def direct(route: Route, wanted: str) -> Direct:
    if not isinstance(route, Direct):
        raise ConflictError(f"this pair is answered through {route.via}; train it directly to get {wanted}")
    return route
