"""What every way from one language to another can do."""

from collections.abc import Hashable, Sequence
from typing import NamedTuple, Protocol

from wordbridge.store.side import SideFiles
from wordbridge.store.vocabulary import Vocabulary
from wordbridge.translate.answers import Translation


class Guess(NamedTuple):
    basis: str
    translations: list[Translation]
    parts: list[str]


class Route(Protocol):
    version: str
    via: str | None
    calibrated: bool
    source: SideFiles
    source_words: Vocabulary
    target_words: Vocabulary

    def rank(
        self, rows: Sequence[int], k: int, rule: str | None, own_pairs: bool = True
    ) -> list[list[Translation]]: ...

    def guess(self, words: Sequence[str], k: int) -> list[Guess | None]:
        """For words outside the vocabulary. None where there is nothing to go on."""

    def lemma_of(self, translation: str) -> Hashable:
        """Equal for the forms of one target word."""

    def is_stored(self, row: int, k: int, rule: str | None) -> bool:
        """Whether the answer needs no search."""

    def was_trained_on(self, row: int) -> bool: ...

    @property
    def reverse(self) -> "Route": ...
