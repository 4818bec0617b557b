"""The providers of translations: a memory, a model or a space, and a pivot.

Each gives ranked translations for words, or nothing. None knows of another, or of the glossary.
"""

from collections.abc import Hashable, Sequence
from typing import NamedTuple, Protocol

from wordbridge.translate.answers import Answer, Translation
from wordbridge.translate.sides import WordList


class Guess(NamedTuple):
    """An answer for a word outside the vocabulary. One that `is_weak` gives way to a known word that was misspelled."""

    basis: str
    translations: list[Translation]
    parts: list[str]
    is_weak: bool = False


class Provider(Protocol):
    """One direction between two languages."""

    @property
    def tag(self) -> str:
        """Changes whenever an answer may."""

    @property
    def word_lists(self) -> tuple[Sequence[WordList], Sequence[WordList]]:
        """The words that it knows of the source language, and of the target."""

    @property
    def calibrated(self) -> bool:
        """Whether its translations have confidences."""

    @property
    def can_guess(self) -> bool: ...

    def answers(self, words: Sequence[str], k: int, rule: str | None) -> list[Answer]:
        """Returns an answer for each word. One that is outside its vocabulary has the status `unknown`."""

    def guesses(self, words: Sequence[str]) -> list[Guess | None]:
        """Returns a guess for each of these distinct words, or None where there is nothing to go on."""

    def lemma_of(self, translation: str) -> Hashable:
        """Returns something that is equal for the forms of one target word."""

    def was_trained_on(self, word: str) -> bool: ...

    def turned(self) -> "Provider":
        """Returns the provider of the other direction."""
