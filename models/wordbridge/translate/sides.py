"""The words of one language, as all the providers of a direction know them together."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate, chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wordbridge.analysis.matching import composed, fold
from wordbridge.errors import ConflictError
from wordbridge.model.arrays import Rows
from wordbridge.store.pins import Pin
from wordbridge.store.side import SideFiles
from wordbridge.store.terms import TermIndex
from wordbridge.store.vocabulary import Vocabulary, WordIndex


class WordList(NamedTuple):
    """One provider's words. Without `is_word`, none is punctuation. The `pin` names the language that they are from."""

    words: Vocabulary
    terms: TermIndex | None = None
    is_word: NDArray[np.bool_] | None = None
    pin: Pin | None = None


class JoinedVocabulary:
    """Several vocabularies, or none, as one. The rows of each follow those of the one before."""

    def __init__(self, parts: Sequence[Vocabulary]) -> None:
        self._parts, self._starts = parts, [0, *accumulate(map(len, parts))]

    def __len__(self) -> int:
        return self._starts[-1]

    def __getitem__(self, row: int) -> str:
        number = bisect_right(self._starts, row) - 1
        return self._parts[number][row - self._starts[number]]

    def take(self, rows: NDArray[np.integer]) -> list[str]:
        return [self[row] for row in rows.tolist()]

    def first(self, count: int) -> list[str]:
        """Returns the most frequent words of each."""
        return list(dict.fromkeys(chain.from_iterable(part.first(count) for part in self._parts)))

    def find(self, word: str) -> int | None:
        """Returns a word's row. The exact spelling in any vocabulary wins over a loose match in the first."""
        typed, loose = composed(word.strip()), None
        for start, part in zip(self._starts, self._parts, strict=False):
            if (row := part.find(word)) is not None:
                if composed(part[row]) == typed:
                    return start + row
                if loose is None:
                    loose = start + row
        return loose

    def find_folded(self, word: str) -> int | None:
        found = ((start, part.find_folded(word)) for start, part in zip(self._starts, self._parts, strict=False))
        return next((start + row for start, row in found if row is not None), None)

    def has(self, word: str) -> bool:
        return any(part.has(word) for part in self._parts)

    def rows_among(self, folded: list[str]) -> list[int]:
        rows: dict[str, int] = {}
        for start, part in zip(self._starts, self._parts, strict=False):
            for row in part.rows_among(folded):
                rows.setdefault(fold(part[row]), start + row)
        return list(rows.values())

    def accent_variants(self, word: str) -> list[str]:
        return list(dict.fromkeys(chain.from_iterable(part.accent_variants(word) for part in self._parts)))

    def complete(self, prefix: str, count: int) -> list[str]:
        """Returns words with this prefix. The last vocabulary has the user's own words, so it comes first."""
        found = chain.from_iterable(part.complete(prefix, count) for part in reversed(self._parts))
        return list(dict.fromkeys(found))[:count]


class JoinedSide:
    """The words and terms of one language.

    `words` has all the lists' words. `terms` are those of the last list that has any, with rows of their own.
    """

    def __init__(self, lists: Sequence[WordList]) -> None:
        # A memory may have just its model's words.
        self.lists = [
            one for place, one in enumerate(lists) if not any(one.words is own.words for own in lists[:place])
        ]
        parts = [one.words for one in self.lists]
        self.words: WordIndex = parts[0] if len(parts) == 1 else JoinedVocabulary(parts)
        self.terms = next((one.terms for one in reversed(self.lists) if one.terms), None)

    def frequent_rows(self, count: int | None = None, only_words: bool = True) -> Rows:
        """Returns the rows of the most frequent words, or of all. A word that two lists have stands once."""
        found, start = [np.zeros(0, np.int64)], 0
        for place, (words, _, is_word, _) in enumerate(self.lists):
            rows = np.flatnonzero(is_word) if only_words and is_word is not None else np.arange(len(words))
            if place and (count is None or sum(map(len, found)) < count):
                rows = rows[
                    [self.words.find(word) == start + row for row, word in zip(rows, words.take(rows), strict=True)]
                ]
            found.append(start + rows)
            start += len(words)
        return np.concatenate(found)[:count]

    def frequent_words(self, count: int) -> list[str]:
        return self.words.take(self.frequent_rows(count))

    def replaced_language(self) -> str | None:
        """Returns the language that its terms were made from, if that has been replaced since."""
        return next((one.pin.language for one in self.lists if one.terms and one.pin and one.pin.is_replaced()), None)

    def check_documents(self) -> None:
        """Refuses to give out the terms and sentences of documents that have been replaced since."""
        if language := self.replaced_language():
            raise ConflictError(
                f"the language {language} has been replaced, and these would be the terms and sentences of "
                "its earlier documents; train or align it again",
                code="language-replaced",
                language=language,
            )


def word_list_of(side: SideFiles) -> WordList:
    return WordList(side.words, side.terms, side.is_word, side.pin)
