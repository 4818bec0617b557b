"""The way through two trained pairs that share a language."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from functools import cached_property

from wordbridge.translate.answers import Translation
from wordbridge.translate.routes import Guess, Route

PIVOT_WIDTH = 10


class Pivoted:
    """Sums, over the paths through the middle language, the product of the two steps' weights."""

    def __init__(self, first: Route, via: str, second: Route) -> None:
        self._first, self._via, self._second = first, via, second
        self.via: str | None = via
        self.version = f"{first.version}+{second.version}"
        self.calibrated = False
        self.source = first.source
        self.source_words, self.target_words = first.source_words, second.target_words

    @cached_property
    def reverse(self) -> "Pivoted":
        return Pivoted(self._second.reverse, self._via, self._first.reverse)

    def is_stored(self, row: int, k: int, rule: str | None) -> bool:
        return False

    def was_trained_on(self, row: int) -> bool:
        return self._first.was_trained_on(row)

    def rank(self, rows: Sequence[int], k: int, rule: str | None, own_pairs: bool = True) -> list[list[Translation]]:
        return self._onward(self._first.rank(rows, PIVOT_WIDTH, rule, own_pairs), k, rule, own_pairs)

    def guess(self, words: Sequence[str], k: int) -> list[Guess | None]:
        guesses = self._first.guess(words, PIVOT_WIDTH)
        onward = self._onward([guess.translations if guess else [] for guess in guesses], k, None, True)
        for word, guess, entries in zip(words, guesses, onward, strict=True):
            if guess and guess.basis == "itself":
                entries[:] = [Translation(word, 0.0, None, None, "pivot"), *(e for e in entries if e.word != word)][:k]
        return [guess and guess._replace(translations=entries) for guess, entries in zip(guesses, onward, strict=True)]

    def lemma_of(self, translation: str) -> Hashable:
        return self._second.lemma_of(translation)

    def _onward(
        self, firsts: list[list[Translation]], k: int, rule: str | None, own_pairs: bool
    ) -> list[list[Translation]]:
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
