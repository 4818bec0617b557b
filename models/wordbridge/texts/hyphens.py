"""Tells a typesetter's hyphen at a line's end from a word's own."""

from collections import Counter
from functools import cached_property
from itertools import pairwise

import regex

from wordbridge.analysis.frequencies import Frequencies, frequencies_of

_WORD = regex.compile(r"[\p{L}\p{M}]+")
_COMPOUND = regex.compile(r"(?<![\p{L}\p{M}])([\p{L}\p{M}]++)[-‐](?=([\p{L}\p{M}]+))")
_HEAD = regex.compile(r"(?r)([\p{L}\p{M}]+)[-‐]$")
# The `and` of "pre- and post-war".
_AFTER_SUSPENDED = regex.compile(r"\p{L}[-‐] (\p{Ll}+) ")
_LONGEST_WORD = 64


class Hyphenation:
    """Joins hyphenated lines.

    It decides by how the same document spells a word elsewhere, and then by the general language.
    """

    def __init__(self, lines: list[str], language: str) -> None:
        self._lines, self._language = lines, language
        text = "\n".join(lines)
        self._words = Counter(_WORD.findall(text.lower()))
        self._compounds = Counter(_COMPOUND.findall(text.lower()))
        self._conjunctions = set(_AFTER_SUSPENDED.findall(text))

    def joined(self, before: str, after: str) -> str:
        """Returns a line that ends in a hyphen, joined to the next."""
        parts = _parts(before, after)
        if before.endswith("\xad"):
            return before[:-1] + after
        if parts is None:
            return before + after
        is_own = self._is_own(*parts)
        if is_own is not False and parts[1] in self._conjunctions:
            return f"{before} {after}"
        if is_own is None:
            is_own = not self._breaks_words
        return before + after if is_own else before[:-1] + after

    def _is_own(self, head: str, tail: str) -> bool | None:
        """Returns whether the hyphen belongs to the word, or None if there is no evidence."""
        whole = (head + tail).lower()
        with_hyphen, without = self._compounds[head.lower(), tail.lower()], self._words[whole]
        if with_hyphen or without:
            return with_hyphen > without
        if tail[0].isupper() != head[-1].isupper() and len(head) > 1:
            return True
        if self._is_general(whole) or not (self._is_word(head) and self._is_word(tail)):
            return False
        return None

    def _is_word(self, part: str) -> bool:
        """Returns whether a part is a word. The part itself counts as one of its occurrences in the document."""
        return self._is_general(part) or self._words[part.lower()] > 1

    @cached_property
    def _breaks_words(self) -> bool:
        """Whether the document breaks words at the ends of lines.

        Word processors seldom break words, and then every hyphen at a line's end is a word's own.
        """
        cuts = filter(None, (_parts(before, after) for before, after in pairwise(self._lines)))
        verdicts = Counter(self._is_own(*parts) for parts in cuts)
        return verdicts[False] > verdicts[True] / 2

    def _is_general(self, word: str) -> bool:
        return self._general is not None and self._general.share(word) > 0

    @cached_property
    def _general(self) -> Frequencies | None:
        return frequencies_of(self._language, "small")


def _parts(before: str, after: str) -> tuple[str, str] | None:
    head = _HEAD.match(before[-_LONGEST_WORD:]) if before.endswith(("-", "‐")) else None
    tail = _WORD.match(after)
    return (head[1], tail[0]) if head and tail else None
