"""The way through two trained pairs that share a language."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from functools import cached_property

from wordbridge.glossary.following import GlossaryFollower
from wordbridge.translate.answers import Answer, Translation
from wordbridge.translate.numbers import has_digits, with_its_own_digits
from wordbridge.translate.overrides import Overrides
from wordbridge.translate.routes import Guess, Route

PIVOT_WIDTH = 10


class Pivoted(Route):
    """Sums, over the paths through the middle language, the product of the two steps' weights."""

    def __init__(self, first: Route, via: str, second: Route, glossary: tuple[GlossaryFollower, int]) -> None:
        self._first, self._via, self._second, self._glossary = first, via, second, glossary
        self.via, self.version, self.calibrated = via, f"{first.version}+{second.version}", False
        self.can_guess = first.can_guess
        self.source, self.target = first.source, second.target
        self.source_words, self.target_words = first.source_words, second.target_words
        self.overrides = Overrides((self.source_words, self.target_words), glossary)

    @cached_property
    def reverse(self) -> "Pivoted":
        return Pivoted(self._second.reverse, self._via, self._first.reverse, (self._glossary[0], 1 - self._glossary[1]))

    @property
    def tag(self) -> str:
        return f"{self._first.tag}+{self._second.tag}.{self.overrides.tag}".removesuffix(".")

    def was_trained_on(self, row: int) -> bool:
        return self._first.was_trained_on(row)

    def rank(self, rows: Sequence[int], k: int, rule: str | None) -> list[list[Translation]]:
        ranked = self._onward(self._first.rank(rows, PIVOT_WIDTH, rule), k, rule, with_overrides=False)
        words = [self.source_words[row] for row in rows]
        return [(entries if rule else _checked(word, entries))[:k] for word, entries in zip(words, ranked, strict=True)]

    def guess(self, words: Sequence[str], k: int, with_overrides: bool = False) -> list[Guess | None]:
        guesses = self._first.guess(words, PIVOT_WIDTH, with_overrides)
        onward = self._onward(
            [guess.translations if guess else [] for guess in guesses], k + PIVOT_WIDTH, None, with_overrides
        )
        for word, guess, entries in zip(words, guesses, onward, strict=True):
            if guess and guess.basis == "itself":
                entries[:] = [_itself(word), *(entry for entry in entries if entry.word != word)]
            entries[:] = _checked(word, entries)
        found = [guess and guess._replace(translations=entries) for guess, entries in zip(guesses, onward, strict=True)]
        return self._finished(words, found, k, with_overrides)

    def lemma_of(self, translation: str) -> Hashable:
        return self._second.lemma_of(translation)

    def _before_overrides(self, words: Sequence[str], k: int) -> list[Answer]:
        """Returns the answers of both steps, each under its own pair's overrides."""
        answers = self._first.answer(words, PIVOT_WIDTH)
        onward = self._onward([one.translations for one in answers], k, None, with_overrides=True)
        for answer, entries in zip(answers, onward, strict=True):
            answer.translations = _checked(answer.matched, entries)[:k] if answer.matched else []
        return answers

    def _onward(
        self, firsts: list[list[Translation]], k: int, rule: str | None, with_overrides: bool
    ) -> list[list[Translation]]:
        # By spelling, because the two pairs may pin different versions of the middle language.
        middle = list({step.word: None for steps in firsts for step in steps})
        ask = self._second.answer if with_overrides else self._second.model_answer
        onward = {answer.word: _weighted(answer.translations) for answer in ask(middle, PIVOT_WIDTH, rule)}
        results = []
        for steps in firsts:
            totals: dict[str, float] = defaultdict(float)
            for word, weight in _weighted(steps):
                for end, onward_weight in onward[word]:
                    totals[end] += weight * onward_weight
            best = sorted(totals, key=totals.__getitem__, reverse=True)
            # An answer with digits may yet lose entries, and must not depend on k.
            best = best if steps and has_digits(steps[0].word) else best[:k]
            results.append([Translation(word, round(totals[word], 6), None, None, "pivot") for word in best])
        return results


def _itself(word: str) -> Translation:
    return Translation(word, None, None, None, "pivot")


def _checked(word: str, entries: list[Translation]) -> list[Translation]:
    """The middle language may lack a number, and so lose it."""
    return with_its_own_digits(_itself(word), entries) if has_digits(word) else entries


def _weighted(steps: list[Translation]) -> list[tuple[str, float]]:
    return [
        (step.word, 0.5**place if step.confidence is None else step.confidence) for place, step in enumerate(steps, 1)
    ]
