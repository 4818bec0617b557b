"""Chooses which words a person should judge next.

The words of a dictionary's misaligned rows come first, and then the frequent ones. Beginning with the least sure ones
teaches the model hardly more, and settles words that fewer people meet.
"""

import zlib
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from wordbridge import limits
from wordbridge.errors import TooLargeError
from wordbridge.term_kinds import KindChoice
from wordbridge.translate.answers import Answer
from wordbridge.translate.examples import can_give_examples
from wordbridge.translate.judged import Unjudged
from wordbridge.translate.pair_direction import PairDirection
from wordbridge.translate.translator import Translator

_CHUNK = 2000


class Portion(NamedTuple):
    """The words that one reviewer gets: those that follow `after`, in the share-th of so many `shares`.

    `kind` chooses among the documents' entries.
    """

    after: str | None = None
    share: int = 1
    shares: int = 1
    kind: KindChoice = "term"

    def has(self, word: str) -> bool:
        """Returns whether a word is in this share. Only the word decides, so no judging or training changes that."""
        return zlib.crc32(word.encode(errors="replace")) % self.shares == self.share - 1


EVERYTHING = Portion()


def waiting(direction: PairDirection, words: list[str] | None, wanted: int, portion: Portion = EVERYTHING) -> list[str]:
    """Returns the words that have no translation of the user's yet: all of a list's, or at least `wanted` others."""
    if words is not None and len(words) > limits.BATCH_WORDS:
        raise TooLargeError(f"a list to review may have at most {limits.BATCH_WORDS:,} words")
    ordered = _in_order(direction, words, portion.kind)
    # `in` consumes the iterator up to `after`. If that word is not found, the list begins again.
    if portion.after is not None and portion.after not in ordered:
        ordered = _in_order(direction, words, portion.kind)
    untranslated, found = Unjudged(direction, rejection_counts=False), list[str]()
    while (words is not None or len(found) < wanted) and (chunk := list(islice(ordered, _CHUNK))):
        found += untranslated(list(filter(portion.has, chunk)))
    return found


def _in_order(direction: PairDirection, words: list[str] | None, kind: KindChoice) -> Iterator[str]:
    """Yields all the words, judged or not, in the order of review."""
    if words is not None:
        yield from _by_frequency(direction, list(dict.fromkeys(words)))
        return
    source, withheld = direction.source, direction.overrides.withheld()
    source.check_documents()
    yield from withheld
    vocabulary = source.terms.words if source.terms else source.words
    listed = set(map(vocabulary.find, withheld))
    rows = source.terms.listed((), kind=kind) if source.terms else source.frequent_rows()
    for first in range(0, len(rows), _CHUNK):
        chunk = [row for row in rows[first : first + _CHUNK].tolist() if row not in listed]
        yield from vocabulary.take(np.array(chunk, np.int64))


def answers_to_judge(direction: PairDirection, words: list[str], k: int) -> list[Answer]:
    """Returns the words' candidates, with examples, and what the dictionary's misaligned rows gave for each."""
    answers = Translator(direction).induce(words, k, guess=direction.can_guess, examples=can_give_examples(direction))
    withheld = direction.own.overrides.withheld()
    for answer in answers:
        override = direction.overrides.of(answer.word)
        if unsettled := [word for word in withheld.get(answer.word, ()) if not override or override.allows(word)]:
            answer.withheld = unsettled
    return answers


def _by_frequency(direction: PairDirection, words: list[str]) -> list[str]:
    """Words outside the vocabulary teach the maps nothing, so they come last."""
    vocabulary = direction.source_words
    return sorted(words, key=lambda word: len(vocabulary) if (row := vocabulary.find(word)) is None else row)
