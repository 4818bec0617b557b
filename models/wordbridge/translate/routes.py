"""What every way from one language to another can do."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from wordbridge.budget import charge
from wordbridge.store.side import SideFiles
from wordbridge.store.vocabulary import Vocabulary
from wordbridge.translate.answers import Answer, Translation
from wordbridge.translate.overrides import Overrides

if TYPE_CHECKING:
    from wordbridge.translate.expanding import Expander


class Guess(NamedTuple):
    basis: str
    translations: list[Translation]
    parts: list[str]


class Route(ABC):
    version: str
    via: str | None
    calibrated: bool
    can_guess: bool
    source: SideFiles
    target: SideFiles
    source_words: Vocabulary
    target_words: Vocabulary
    overrides: Overrides
    has_segments = False
    # The codes of the two languages, where a store has named them.
    languages = "", ""
    # Kept here, so that it goes when the version does.
    expander: "Expander | None" = None

    @abstractmethod
    def rank(self, rows: Sequence[int], k: int, rule: str | None) -> list[list[Translation]]:
        """Returns the model's answers for rows of the vocabulary, without any overrides."""

    @abstractmethod
    def guess(self, words: Sequence[str], k: int, with_overrides: bool = False) -> list[Guess | None]:
        """Returns a guess for each word outside the vocabulary, or None where there is nothing to go on."""

    @abstractmethod
    def lemma_of(self, translation: str) -> Hashable:
        """Returns something that is equal for the forms of one target word."""

    @abstractmethod
    def was_trained_on(self, row: int) -> bool: ...

    @property
    @abstractmethod
    def reverse(self) -> "Route": ...

    @property
    def tag(self) -> str:
        """Changes whenever a default answer may."""
        return f"{self.version}.{self.overrides.tag}".removesuffix(".")

    def withheld(self) -> dict[str, list[str]]:
        """Returns, by source term, the translations of the training dictionary that wait for review."""
        return {}

    def is_in_segments(self, word: str) -> bool:
        return False

    def add_segments(self, answers: list[Answer], examples: bool) -> None:  # noqa: B027
        """Adds in how many aligned segments each word and translation stands, and one such segment as the example."""

    def is_instant(self, word: str, k: int) -> bool:
        """Returns whether the default answer only has to be read from memory."""
        return False

    def answer(self, words: Sequence[str], k: int, rule: str | None = None) -> list[Answer]:
        """Returns each word's answer. A named rule shows the model alone."""
        return self.model_answer(words, k, rule) if rule else self.overrides.over(self._before_overrides, words, k)

    def _before_overrides(self, words: Sequence[str], k: int) -> list[Answer]:
        return self.model_answer(words, k, None)

    def model_answer(self, words: Sequence[str], k: int, rule: str | None) -> list[Answer]:
        charge("translations", len(words) * k)
        vocabulary = self.source_words
        rows = list(map(vocabulary.find, words))
        ranked = iter(self.rank([row for row in rows if row is not None], k, rule))
        return [
            Answer(word, None, "unknown", []) if row is None else Answer(word, vocabulary[row], "ok", next(ranked))
            for word, row in zip(words, rows, strict=True)
        ]

    def _finished(
        self, words: Sequence[str], guesses: list[Guess | None], k: int, with_overrides: bool
    ) -> list[Guess | None]:
        """Returns the guesses, cut to k and under any overrides.

        Such a word as "l'école" is answered as its part is, and so must not get what that may not.
        """

        def finished(word: str, guess: Guess) -> Guess:
            entries = guess.translations
            for asked in [word, *guess.parts * (guess.basis == "parts")] * with_overrides:
                entries = self.overrides.allowed(asked, entries)
            return guess._replace(translations=entries[:k])

        return [guess and finished(word, guess) for word, guess in zip(words, guesses, strict=True)]
