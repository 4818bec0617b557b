"""Finds many terms in a text at once, in time that depends on the text and not on how many terms there are."""

import re
import weakref
from bisect import insort
from collections.abc import Callable, Collection, Iterator, Sequence
from copy import copy
from functools import lru_cache, partial
from typing import NamedTuple

from wordbridge.analysis.acronyms import is_in_capitals
from wordbridge.analysis.analyzer import analyzer_for
from wordbridge.analysis.forms import REMEMBERED_WORDS, Distance, Word
from wordbridge.analysis.lemmas import MANY_WORDS
from wordbridge.analysis.tokens import HYPHENS, Tokens, is_unspaced
from wordbridge.analysis.word_breaks import is_by_chance
from wordbridge.terminology.headwords import spellings

# Capitals of up to this many letters, among words in lower case, are an abbreviation and not an emphasis.
_ABBREVIATION_LETTERS = 4
# How many tokens on each side show whether a word stands in a heading in capitals.
_NEIGHBORS = 3
# A long text is read in pieces of at least this size, which end where no phrase goes on.
_PIECE_LETTERS, _PIECE_END = 2**14, re.compile(r"\n\r?\n|[.!?。]\r?\n")


# A start, an end, and all the terms that fit equally well, such as `spring (coil)` and `spring (season)`.
Match = tuple[int, int, tuple[str, ...]]
# A word's edges in the trie of terms: from the node of the words before it, to the node that includes it.
_Edges = dict[int, int]
_ROOT = 0
# Gives each term something by which it sorts in the glossary's order.
Place = Callable[[str], tuple[int, ...]]


class _Reading(NamedTuple):
    """What a token may be, whatever stands around it. Each form of a term's word comes with its distance."""

    firsts: tuple[tuple[int, int], ...]  # The nodes that it leads to from the root, closest first.
    openings: tuple[tuple[int, int], ...]  # The `firsts` that begin a longer term.
    edges: tuple[tuple[_Edges, int], ...]
    terms: tuple[str, ...]  # The closest terms of one word.


class Matcher:
    """Finds terms in a text. The longest term wins, and then the closest form. Safe to share between threads.

    `names` are terms that are not the everyday word in lower case, as `Windows` is not.
    """

    def __init__(self, terms: Sequence[str], language: str, names: Collection[str] = ()) -> None:
        self._language = analyzer_for(language, low_memory=len(terms) < MANY_WORDS // 2).forms
        self._edges: dict[str, _Edges] = {}
        self._terms: list[tuple[str, ...]] = [()]  # The terms that end at each node.
        self._has_children = bytearray(1)
        self._beginning_with: dict[int, list[str]] = {}  # For each first word's node, the terms that pass through it.
        self._words: dict[str, tuple[Word, ...]] = {}
        self._token_counts: dict[str, int] = {}
        self._has_abbreviations = not is_in_capitals(terms)
        self._abbreviations: set[str] = set()
        self._names = set(names)
        # Until it is updated, the nodes' numbers have the glossary's order.
        self._place: Place | None = None
        self._add(terms)
        self._forget_readings()

    def updated(self, removed: set[str], added: Sequence[str], names: Collection[str], place: Place) -> "Matcher":
        """Returns a matcher with other terms. It shares with this one all that these terms do not touch."""
        other = copy(self)
        other._edges, other._terms, other._words = self._edges.copy(), self._terms.copy(), self._words.copy()
        other._has_children, other._beginning_with = self._has_children.copy(), self._beginning_with.copy()
        other._token_counts, other._place = self._token_counts.copy(), place
        other._abbreviations, other._names = self._abbreviations - removed, (self._names - removed).union(names)
        for term in removed:
            other._remove(term)
        other._add(added)
        other._forget_readings()
        return other

    def _forget_readings(self) -> None:
        # With a strong reference to itself, each replaced matcher would stay until the next garbage collection.
        self._reading = lru_cache(REMEMBERED_WORDS)(partial(Matcher._read, weakref.proxy(self)))

    def find(self, text: str) -> Iterator[Match]:
        """Yields the terms of a text in order. They do not overlap."""
        start = 0
        while start < len(text) and len(self._terms) > 1:
            cut = _PIECE_END.search(text, start + _PIECE_LETTERS)
            end = cut.end() if cut else len(text)
            yield from self._find_in(Tokens(text[start:end]), start)
            start = end

    def _find_in(self, tokens: Tokens, offset: int) -> list[Match]:
        readings = list(map(self._reading, tokens.words))
        words, starts, ends, gaps = tokens.words, tokens.starts, tokens.ends, tokens.gaps
        singles = [reading.terms for reading in readings]
        matches, is_taken = [], bytearray(len(readings))
        for _, _, first, last, terms in sorted(self._phrases(tokens, readings)):
            if is_taken[first] or is_taken[last]:  # What was taken is at least as long, so it cannot lie between.
                continue
            if gaps[first] == gaps[last + 1] == " " or self._stands_alone(tokens, first, last):
                is_taken[first : last + 1] = b"\1" * (last + 1 - first)
                matches.append((offset + starts[first], offset + ends[last], terms))
        for place, terms in enumerate(singles):
            if not terms or is_taken[place]:
                continue
            if words[place].isupper():
                terms = self._terms_in_capitals(tokens, place)
            if terms and (gaps[place] == gaps[place + 1] == " " or self._stands_alone(tokens, place, place)):
                matches.append((offset + starts[place], offset + ends[place], terms))
        return sorted(matches)

    def _add(self, terms: Sequence[str]) -> None:
        """Adds terms to the trie.

        Copies each word's edges and each node's terms before it first changes them, since they may be shared.
        """
        language, counts = self._language, self._token_counts
        edges_of, copied_edges, beginning_with = dict[str, _Edges](), dict[str, _Edges](), dict[int, list[str]]()
        for term in terms:
            for tokens in spellings(term, language.grammar):
                node = _ROOT
                for token in tokens:
                    if token not in edges_of:
                        edges_of[token] = self._add_word(language.word(token), copied_edges)
                    counts[token] = counts.get(token, 0) + 1
                    self._has_children[node] = True
                    node = edges_of[token].setdefault(node, len(self._terms))
                    if node == len(self._terms):
                        self._terms.append(())
                        self._has_children.append(False)
                first = edges_of[tokens[0]][_ROOT]
                if first not in beginning_with:
                    beginning_with[first] = list(self._beginning_with.get(first, ()))
                if self._place:
                    insort(beginning_with[first], term, key=self._place)
                    self._terms[node] = tuple(sorted((*self._terms[node], term), key=self._place))
                else:
                    beginning_with[first].append(term)
                    self._terms[node] += (term,)
                is_capitals = self._has_abbreviations and len(tokens) == 1 and tokens[0].isupper()
                if is_capitals and is_abbreviation(language.word(tokens[0]), language.has_dictionary):
                    self._abbreviations.add(term)
        self._edges |= copied_edges
        self._beginning_with |= beginning_with

    def _add_word(self, word: Word, copied_edges: dict[str, _Edges]) -> _Edges:
        if not self._token_counts.get(word.written):
            for key in word.keys:
                self._words[key] = (*self._words.get(key, ()), word)
        if word.folded not in copied_edges:
            copied_edges[word.folded] = dict(self._edges.get(word.folded, {}))
        return copied_edges[word.folded]

    def _remove(self, term: str) -> None:
        """Removes a term. Its nodes stay, since a node with no terms matches nothing."""
        for tokens in spellings(term, self._language.grammar):
            node = _ROOT
            for word in map(self._language.word, tokens):
                is_first, node = node == _ROOT, self._edges[word.folded][node]
                if is_first:
                    self._beginning_with[node] = self._beginning_with[node].copy()
                    self._beginning_with[node].remove(term)
                self._token_counts[word.written] -= 1
                if not self._token_counts[word.written]:
                    for key in word.keys:
                        self._words[key] = tuple(one for one in self._words[key] if one.written != word.written)
            self._terms[node] = tuple(one for one in self._terms[node] if one != term)

    def _read(self, token: str) -> _Reading:
        used, forms = self._language.word(token), dict[str, int]()
        for listed in {word.written: word for key in used.keys for word in self._words.get(key, ())}.values():
            if (distance := self._language.distance(used, listed)) is not None:
                forms[listed.folded] = min(int(distance), forms.get(listed.folded, distance))
        edges = tuple((self._edges[word], distance) for word, distance in forms.items())
        nearest = sorted((distance, own[_ROOT]) for own, distance in edges if _ROOT in own)
        if place := self._place:
            nearest = [one for one in nearest if self._beginning_with[one[1]]]
            if len(nearest) > 1:
                nearest.sort(key=lambda one: (one[0], place(self._beginning_with[one[1]][0])))
        firsts = tuple((node, distance) for distance, node in nearest)
        openings = tuple(first for first in firsts if self._has_children[first[0]])
        return _Reading(firsts, openings, edges, self._closest_terms(token, firsts))

    def _closest_terms(self, token: str, firsts: Sequence[tuple[int, int]]) -> tuple[str, ...]:
        found: list[str] = []
        closest = int(Distance.STEM)
        for node, distance in firsts:
            if distance > closest:
                break
            for term in self._terms[node]:
                if term in self._abbreviations:
                    if token[:2].isupper() and (distance == Distance.SAME or not token.isupper()):
                        return tuple(one for one in self._terms[node] if one in self._abbreviations)
                elif term not in self._names or (token[0].isupper() and distance <= Distance.FORM):
                    found.append(term)
                    closest = distance
        return tuple(found)

    def _terms_in_capitals(self, tokens: Tokens, place: int) -> tuple[str, ...]:
        """Returns the terms that a token in capitals can be.

        In "WHO IS AT RISK" the first word is no abbreviation, and in "people with AIDS" the last is no plural.
        """
        token = tokens.words[place]
        reading = self._reading(token)
        if _is_in_heading(tokens, place):
            return self._reading(token.capitalize()).terms if reading.terms[0] in self._abbreviations else reading.terms
        if 1 < len(token) <= _ABBREVIATION_LETTERS:
            return self._closest_terms(token, [first for first in reading.firsts if first[1] <= Distance.SPELLING])
        return reading.terms

    def _phrases(self, tokens: Tokens, readings: list[_Reading]) -> list[tuple[int, int, int, int, tuple[str, ...]]]:
        """Returns each match of several tokens, best first when sorted: -length, distance, first, last and terms."""
        found, gaps, count = [], tokens.gaps, len(readings)
        terms_at, has_children = self._terms, self._has_children
        edges_at = [reading.edges for reading in readings]
        for first, reading in enumerate(readings):
            paths: Sequence[tuple[int, int]] = reading.openings
            last = first + 1
            while paths and last < count and (gaps[last] == " " or not tokens.begins_paragraph(last)):
                longer = []
                for edges, distance in edges_at[last]:
                    for node, so_far in paths:
                        if node in edges:
                            step = edges[node]
                            if terms_at[step]:
                                found.append((first - last, so_far + distance, first, last, terms_at[step]))
                            if has_children[step]:
                                longer.append((step, so_far + distance))
                paths, last = longer, last + 1
            if gaps[first + 1] in HYPHENS and gaps[first] not in HYPHENS:
                joined = self._reading("".join(tokens.words[first : first + 2]))
                if joined.terms:  # "e-mail", for the term "email".
                    found.append((-1, joined.firsts[0][1] + Distance.SPELLING, first, first + 1, joined.terms))
        return found

    def _stands_alone(self, tokens: Tokens, first: int, last: int) -> bool:
        """Returns whether these tokens are whole words: "check-in" is no use of "check"."""
        if is_unspaced(tokens.words[first]) and is_unspaced(tokens.words[last]):
            return not is_by_chance(tokens.text, tokens.starts[first], tokens.ends[last], self._language.code)
        return tokens.gaps[first] not in HYPHENS and tokens.gaps[last + 1] not in HYPHENS


def is_abbreviation(word: Word, has_dictionary: bool) -> bool:
    """Returns whether a term's word is in capitals, and may be another word in lower case."""
    if not word.written.isupper() or not word.written.lstrip(".").isalpha():
        return False
    return word.is_known if has_dictionary and len(word.written) > 2 else len(word.written) <= _ABBREVIATION_LETTERS


def _is_in_heading(tokens: Tokens, place: int) -> bool:
    """Returns whether the words beside this one on its line, of which there must be two, are all in capitals."""
    around = []
    for step in (-1, 1):
        for other in range(place + step, place + step * (_NEIGHBORS + 1), step):
            if not 0 <= other < len(tokens) or not tokens.words[other].isalpha():
                break
            if "\n" in tokens.gaps[max(other, other - step)]:
                break
            around.append(tokens.words[other])
    return len(around) >= 2 and all(word.isupper() for word in around)
