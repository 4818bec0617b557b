"""The way between two languages that have a glossary, and no model."""

from collections.abc import Hashable, Sequence
from functools import cached_property

import numpy as np

from wordbridge.glossary.following import GlossaryFollower
from wordbridge.store.side import SideFiles
from wordbridge.store.vocabulary import Vocabulary
from wordbridge.translate.answers import Translation
from wordbridge.translate.overrides import Overrides
from wordbridge.translate.routes import Guess, Route


class _NoSide(SideFiles):
    def __init__(self) -> None:
        self.words, self.terms, self.is_word, self._pin = Vocabulary.empty(), None, np.zeros(0, bool), None


class GlossaryRoute(Route):
    """Its vocabularies are empty, so every answer is the user's own."""

    version, via, calibrated, can_guess = "glossary", None, False, False

    def __init__(self, glossary: tuple[GlossaryFollower, int]) -> None:
        self._glossary = glossary
        self.source = self.target = _NoSide()
        self.source_words = self.target_words = self.source.words
        self.overrides = Overrides((self.source_words, self.target_words), glossary)

    @cached_property
    def reverse(self) -> "GlossaryRoute":
        return GlossaryRoute((self._glossary[0], 1 - self._glossary[1]))

    def rank(self, rows: Sequence[int], k: int, rule: str | None) -> list[list[Translation]]:
        return []

    def guess(self, words: Sequence[str], k: int, with_overrides: bool = False) -> list[Guess | None]:
        return [None] * len(words)

    def lemma_of(self, translation: str) -> Hashable:
        return translation

    def was_trained_on(self, row: int) -> bool:
        return False
