"""Translations through two pairs that share a language."""

from collections import defaultdict
from collections.abc import Hashable, Sequence

from wordbridge.translate.answers import Answer, Translation
from wordbridge.translate.numbers import has_digits, with_its_own_digits
from wordbridge.translate.pair_direction import PairDirection
from wordbridge.translate.providers import Guess

PIVOT_WIDTH = 10


class PivotProvider:
    """Sums, over the paths through the middle language, the product of the two steps' weights.

    Each step is a whole lookup in its own pair.
    """

    calibrated = False

    def __init__(self, first: PairDirection, second: PairDirection) -> None:
        self._first, self._second = first, second
        self.can_guess, self.word_lists = first.can_guess, (first.source.lists, second.target.lists)

    @property
    def tag(self) -> str:
        return f"{self._first.tag}+{self._second.tag}"

    def turned(self) -> "PivotProvider":
        return PivotProvider(self._second.reverse, self._first.reverse)

    def was_trained_on(self, word: str) -> bool:
        return self._first.was_trained_on(word)

    def answers(self, words: Sequence[str], k: int, rule: str | None) -> list[Answer]:
        answers = self._first.answer(words, PIVOT_WIDTH, rule)
        for answer, entries in zip(answers, self._onward([one.translations for one in answers], k, rule), strict=True):
            answer.translations = (
                _keeping_digits(answer.matched, entries) if answer.matched and not rule else entries
            )[:k]
        return answers

    def guesses(self, words: Sequence[str]) -> list[Guess | None]:
        guesses = self._first.guess(words, PIVOT_WIDTH)
        onward = self._onward([guess.translations if guess else [] for guess in guesses], PIVOT_WIDTH**2, None)
        found: list[Guess | None] = []
        for word, guess, entries in zip(words, guesses, onward, strict=True):
            if guess and guess.basis == "itself":
                entries = [_itself(word), *(entry for entry in entries if entry.word != word)]
            found.append(guess and Guess(guess.basis, _keeping_digits(word, entries), guess.parts))
        return found

    def lemma_of(self, translation: str) -> Hashable:
        return self._second.lemma_of(translation)

    def _onward(self, firsts: list[list[Translation]], k: int, rule: str | None) -> list[list[Translation]]:
        """Translates each list of middle words into the target language, and sums the weights of the paths."""
        # By spelling, because the two pairs have vocabularies of their own.
        middle = list({step.word: None for steps in firsts for step in steps})
        answers = self._second.answer(middle, PIVOT_WIDTH, rule)
        onward = {answer.word: _weighted(answer.translations) for answer in answers}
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


def _keeping_digits(word: str, entries: list[Translation]) -> list[Translation]:
    """Returns the entries with the word's own digits. The middle language may lack a number, and so lose it."""
    return with_its_own_digits(_itself(word), entries) if has_digits(word) else entries


def _weighted(steps: list[Translation]) -> list[tuple[str, float]]:
    return [
        (step.word, 0.5**place if step.confidence is None else step.confidence) for place, step in enumerate(steps, 1)
    ]
