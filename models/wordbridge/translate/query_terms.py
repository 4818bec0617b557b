"""Cuts a search query or a text into its terms: the longest phrases that the pair knows, and the words between them."""

from bisect import bisect_left, bisect_right
from functools import lru_cache, partial
from itertools import pairwise
from typing import NamedTuple

from wordbridge import limits
from wordbridge.analysis.analyzer import analyzer_for
from wordbridge.analysis.shapes import shape_of
from wordbridge.analysis.tokens import HYPHENS, Tokens, is_unspaced, is_word_or_number
from wordbridge.analysis.word_breaks import unspaced_words
from wordbridge.terminology.termbase import Termbase
from wordbridge.translate.pair_direction import PairDirection

PHRASE_WORDS = 6
# The published lists of stop words also have words such as "side" and "help", so one must be this frequent too,
# and not among so many of the subject's own terms.
STOP_WORD_ROWS = 100
REMEMBERED_PHRASES = 2**16
APOSTROPHES = frozenset("'’ʼ´")


class Span(NamedTuple):
    """A part of a text. It has a term and translations if it is a use of a term of the glossary."""

    start: int
    end: int
    approved: tuple[str, ...] = ()
    rejected: tuple[str, ...] = ()
    projects: tuple[tuple[str, str], ...] = ()
    term: str = ""


class QueryCutter:
    """Cuts texts into terms, for one state of the glossary."""

    def __init__(self, direction: PairDirection, termbase: Termbase) -> None:
        self._direction, self._termbase = direction, termbase
        frequent = {word.lower() for word in direction.source_words.first(STOP_WORD_ROWS)}
        if terms := direction.source.terms:
            frequent -= {word.lower() for word in terms.words.take(terms.domain[:STOP_WORD_ROWS])}
        self._stop_words = frequent & analyzer_for(direction.languages[0]).stop_words
        self._is_known = lru_cache(REMEMBERED_PHRASES)(partial(_is_known, direction))

    def spans(self, query: str) -> list[Span]:
        """Returns the terms in order. Stop words are left out, unless the query has nothing else."""
        spans = self.every_span(query)
        return [span for span in spans if span.approved or not self._is_stop_word(query, span)] or spans

    def every_span(self, query: str) -> list[Span]:
        """Returns the longest known phrases and all the words between them, in order."""
        tokens = Tokens(query)
        own = [
            Span(
                one.start,
                one.end,
                tuple(one.approved),
                tuple(one.rejected),
                tuple((one.projects or {}).items()),
                one.term,
            )
            for one in self._termbase.uses(query)
        ]
        words = self._words(tokens, own)
        edges = {word[:2] for word in words}
        own = [span for span in own if span.approved or span[:2] in edges]
        candidates = [*own, *self._phrases(query, words), *words]
        chosen: list[Span] = []
        is_taken = bytearray(len(query))
        for span in sorted(candidates, key=lambda span: span.start - span.end):
            if 1 not in is_taken[span.start : span.end]:
                is_taken[span.start : span.end] = b"\1" * (span.end - span.start)
                chosen.append(span)
        return sorted(chosen)

    def spells_a_stop_word(self, word: str) -> bool:
        """Returns whether it is an abbreviation such as `WHO`, which the vocabulary takes for the everyday word."""
        return len(word) > 1 and word.isupper() and word.lower() in self._stop_words

    def _words(self, tokens: Tokens, own: list[Span]) -> list[Span]:
        """Returns each word, and each code with hyphens as a whole, since `SARS-CoV-2` has no parts to translate."""
        text, words, place = tokens.text, list[Span](), 0
        edges = sorted({edge for span in own for edge in span[:2]})
        while place < len(tokens):
            last = place
            if is_unspaced(tokens.words[place]):
                while last + 1 < len(tokens) and not tokens.gaps[last + 1] and is_unspaced(tokens.words[last + 1]):
                    last += 1
                words += self._unspaced(text, tokens.starts[place], tokens.ends[last], edges)
            elif is_word_or_number(tokens.words[place]):
                while last + 1 < len(tokens) and tokens.gaps[last + 1] in HYPHENS:
                    last += 1
                words += self._hyphenated(tokens, place, last)
            place = last + 1
        return [word for word in words if word.end - word.start <= limits.WORD_LENGTH]

    def _hyphenated(self, tokens: Tokens, first: int, last: int) -> list[Span]:
        """Returns the pieces of a word with hyphens, in which a code stays whole.

        In "COVID-19-related", the code ends at its last piece that is no word in lower case.
        """
        if first == last:
            return [Span(tokens.starts[first], tokens.ends[first])]
        coded = [place for place in range(first, last + 1) if shape_of(tokens.words[place]) in ("code", "number")]
        pieces = [Span(tokens.starts[place], tokens.ends[place]) for place in range(first, last + 1)]
        if not coded:
            return pieces
        start = coded[0] - 1 if coded[0] > first and tokens.words[coded[0]].isdigit() else coded[0]
        code = Span(tokens.starts[start], tokens.ends[coded[-1]])
        return [*pieces[: start - first], code, *pieces[coded[-1] + 1 - first :]]

    def _unspaced(self, text: str, start: int, end: int, edges: list[int]) -> list[Span]:
        """Cuts at the `edges` of the glossary's terms first, so that no letter beside one is lost."""
        cuts = [start, *edges[bisect_right(edges, start) : bisect_left(edges, end)], end]
        words = []
        for first, last in pairwise(cuts):
            for word in unspaced_words(text[first:last], self._direction.languages[0]):
                words.append(Span(first, first + len(word)))
                first += len(word)
        return words

    def _phrases(self, query: str, words: list[Span]) -> list[Span]:
        """Returns the runs of words that the training dictionary or the vocabulary has."""
        return [
            Span(first.start, last.end)
            for place, first in enumerate(words)
            for last in words[place + 1 : place + PHRASE_WORDS]
            if last.end - first.start <= limits.WORD_LENGTH and self._is_known(query[first.start : last.end])
        ]

    def _is_stop_word(self, query: str, span: Span) -> bool:
        """Returns whether a span is a stop word. `WHO` is none. The `l` of "l'école" and the `s` of "user's" are."""
        word = query[span.start : span.end]
        if len(word) <= 2 and not APOSTROPHES.isdisjoint(query[max(0, span.start - 1) : span.end + 1]):
            return word.isalpha() and not word[1:].isupper() and " " not in word
        if len(word) == 1 and word.isupper() and span.start:  # "vitamin A"
            return False
        return word.lower() in self._stop_words and (query.isupper() or not self.spells_a_stop_word(word))


def _is_known(direction: PairDirection, phrase: str) -> bool:
    if direction.source_words.find_folded(phrase.replace("’", "'")) is not None:
        return True
    return bool((own := direction.overrides.of(phrase)) and own.approved)
