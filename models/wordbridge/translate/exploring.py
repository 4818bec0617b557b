"""Views of the spaces beyond translation: terms, neighbourhoods and a projection."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from wordbridge.analysis.matching import fold
from wordbridge.errors import NotFoundError
from wordbridge.retrieval.rules import TERMS, query_vectors
from wordbridge.store.side import UNIT
from wordbridge.translate.answers import Answer
from wordbridge.translate.pair_direction import PairDirection
from wordbridge.translate.translator import Translator

MEMBER_TRANSLATIONS = 3
PLOTTED_AMONG = 10


@dataclass
class Neighborhood:
    """`words` are its 20 strongest members; `weight` is how much of the asked word it explains."""

    id: int
    weight: float | None
    words: list[str]


@dataclass
class Point:
    word: str
    side: Literal["source", "target"]
    x: float
    y: float
    translation: str | None


class Neighborhoods:
    """The neighbourhoods of a pair's source language."""

    def __init__(self, direction: PairDirection) -> None:
        source = direction.required_model("neighbourhoods").source
        if source.members is None or source.memberships is None:
            raise NotFoundError(
                "this pair has no neighbourhoods",
                code="no-neighborhoods",
                command="train it again with --neighborhoods, or with --method norma",
                request="train it again with `neighborhoods`, or with the method norma",
            )
        self._direction, self._members, self._memberships = direction, source.members, source.memberships
        self.words = source.words

    def __len__(self) -> int:
        return len(self._members)

    def one(self, number: int, weight: float | None = None) -> Neighborhood:
        if not 0 <= number < len(self):
            raise NotFoundError(f"no neighbourhood {number}; this pair's are numbered from 0 to {len(self) - 1}")
        return Neighborhood(number, weight, [self.words[row] for row in self._members[number].tolist()])

    def of_word(self, row: int) -> list[Neighborhood]:
        return [self.one(number, weight / UNIT) for number, weight in self._memberships[row].tolist() if weight > 0]

    def containing(self, prefix: str) -> list[int]:
        """Returns the numbers of the neighbourhoods that have a member with this prefix, the most central first."""
        rows, start = np.unique(self._members), fold(prefix)
        begins = [fold(word).startswith(start) for word in self.words.take(rows)]
        matches = np.isin(self._members, rows[begins])
        numbers = np.flatnonzero(matches.any(1))
        ordered: list[int] = numbers[matches[numbers].argmax(1).argsort(kind="stable")].tolist()
        return ordered

    def translated(self, number: int, rule: str | None) -> list[Answer]:
        return Translator(self._direction).induce(self.one(number).words, MEMBER_TRANSLATIONS, rule)


def picture(direction: PairDirection, row: int, k: int, rule: str | None) -> list[Point]:
    """The word, its k neighbours and their first translations, on their two main axes in the shared space.

    `row` is the word's in the model's vocabulary.
    """
    trained = direction.required_model("a shared space")
    source, target = trained.source, trained.target
    (near,) = trained.turned().index.search(query_vectors("nn", source.space[[row]]), k + 1)
    rows = list(dict.fromkeys([row, *near.tolist()]))[: k + 1]
    answers = direction.answer([source.words[one] for one in rows], PLOTTED_AMONG, rule)
    # The user's own translation has a place only if the vocabulary knows it.
    placed = [next((one.word for one in answer.translations if target.words.has(one.word)), None) for answer in answers]
    firsts = [word or trained.rank([one], 1, rule or "csls")[0][0].word for word, one in zip(placed, rows, strict=True)]
    translations = list(dict.fromkeys(firsts))
    target_rows = [target.words.find(word) or 0 for word in translations]
    # Each side is centred by itself; otherwise the first axis would only tell the languages apart.
    sides = [vectors[:, :-TERMS] for vectors in (source.space[rows], target.space[target_rows])]
    centred = np.vstack([vectors - vectors.mean(0) for vectors in sides])
    axes = np.linalg.svd(centred, full_matrices=False)[2][:2]
    places = np.pad(centred @ axes.T, ((0, 0), (0, 2 - len(axes)))).astype(float).round(4).tolist()
    return [
        *(
            Point(source.words[r], "source", x, y, first)
            for r, first, (x, y) in zip(rows, firsts, places, strict=False)
        ),
        *(Point(word, "target", x, y, None) for word, (x, y) in zip(translations, places[len(rows) :], strict=True)),
    ]
