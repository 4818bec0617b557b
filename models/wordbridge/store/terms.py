"""The terms of a text, as a language or a memory keeps them. `docs/formats.md` describes each file."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from wordbridge.errors import ConflictError
from wordbridge.store.bundle import Array, stored
from wordbridge.store.files import link_file, save_array
from wordbridge.store.mapping import map_array
from wordbridge.store.vocabulary import Vocabulary
from wordbridge.term_kinds import KINDS, TERM, Kind, KindChoice, kind_numbers

EXAMPLES_PER_TERM = 3
COUNTS, DOMAIN = "counts.npy", "domain_terms.npy"
EXAMPLES, SENTENCES, SENTENCE_OFFSETS = "examples.npy", "sentences.npy", "sentence_offsets.npy"
# Format 2 lacks this file, so there each row is its own dictionary form.
ENTRIES = "entries.npy"
# Only training reads these two files.
PARTS, CONTEXTS = "parts.npy", "contexts.npz"

NONE = -1
# `head` is the row of a form's dictionary form, and `long_form` is the row that an abbreviation stands for.
# `forms` and `documents` are the numbers of labels: a head's other forms joined by tabs, and its examples' documents.
# A fragment begins or ends with a function word, and a likely row is probably a form of a term.
ENTRY = np.dtype(
    [
        ("head", "<i4"),
        ("long_form", "<i4"),
        ("forms", "<i4"),
        ("documents", "<i4", (EXAMPLES_PER_TERM,)),
        ("is_uninflected", "?"),
        ("is_fragment", "?"),
        ("is_likely", "?"),
        ("kind", "u1"),
    ]
)


@dataclass
class Term:
    """A term in its dictionary form. `count` includes its other `forms`, and `documents` are those of its `examples`.

    Where the text defines an abbreviation, the long form has it as `abbreviation`, and it `stands_for` the long form.
    """

    term: str
    count: int
    examples: list[str]
    documents: list[str] = field(default_factory=list)
    forms: list[str] = field(default_factory=list)
    abbreviation: str | None = None
    stands_for: str | None = None
    kind: Kind = "term"


@stored("words", "aliases", "alias_rows", "counts", "domain", "entries", "examples", "labels")
@dataclass(frozen=True)
class TermTable:
    """A text's vocabulary and terms, without its sentences: `examples` are the numbers of segments.

    An alias is a rare form, which has no row of its own. The entries' `forms` and `documents` number the `labels`.
    """

    words: list[str]
    aliases: list[str]
    alias_rows: Array
    counts: Array
    domain: Array
    entries: Array
    examples: Array
    labels: list[str]

    @classmethod
    def empty(cls) -> "TermTable":
        rows, examples = np.zeros(0, np.int64), np.zeros((0, EXAMPLES_PER_TERM), np.int32)
        return cls([], [], rows, rows, rows, np.zeros(0, ENTRY), examples, [])

    def vocabulary(self) -> Vocabulary:
        return Vocabulary.of(self.words, self.aliases, self.alias_rows.tolist())

    def opened(self, sentence: Callable[[int], str], new_rows: NDArray[np.int64] | None = None) -> "TermIndex":
        """Returns the table in the form that lookups use. `sentence` gives the text of a segment."""
        arrays = self.counts, self.domain, self.entries, self.examples
        return TermIndex(self.vocabulary(), *arrays, self.labels.__getitem__, sentence, new_rows)

    def write(self, folder: Path, sentence: Callable[[int], str]) -> None:
        """Writes a language's files of terms, which hold the labels and then the sentences themselves."""
        segments = np.unique(self.examples[self.examples != NONE])
        examples = np.where(self.examples == NONE, NONE, len(self.labels) + np.searchsorted(segments, self.examples))
        encoded = [text.encode() for text in (*self.labels, *map(sentence, segments.tolist()))]
        for name, array in (
            (COUNTS, self.counts),
            (DOMAIN, self.domain),
            (ENTRIES, self.entries),
            (EXAMPLES, examples.astype(np.int32)),
            (SENTENCES, np.frombuffer(b"".join(encoded), np.uint8)),
            (SENTENCE_OFFSETS, np.cumsum([0, *map(len, encoded)])),
        ):
            save_array(folder / name, array)


def link_terms(language: Path, folder: Path) -> None:
    """Gives a model's side the files of terms that its language has."""
    for name in (COUNTS, DOMAIN, ENTRIES, EXAMPLES, SENTENCES, SENTENCE_OFFSETS):
        if (language / name).exists():
            link_file(language / name, folder / name)


@dataclass(eq=False)
class TermIndex:
    """What is known of each row of a text's vocabulary. `domain` has the rows of the subject's terms, best first."""

    words: Vocabulary
    counts: NDArray[np.int64]
    domain: NDArray[np.int64]
    entries: NDArray[np.void] | None
    example_numbers: NDArray[np.int32]
    label: Callable[[int], str]
    sentence: Callable[[int], str]
    new_rows: NDArray[np.int64] | None = None  # The rows of `domain` that the latest documents brought, if known.

    @classmethod
    def find(cls, folder: Path, words: Vocabulary) -> "TermIndex | None":
        """Opens the terms of a language or of a model's side, if it was made from documents."""
        if not (folder / COUNTS).exists():
            return None
        counts, domain, examples, encoded, offsets = (
            map_array(folder / name) for name in (COUNTS, DOMAIN, EXAMPLES, SENTENCES, SENTENCE_OFFSETS)
        )
        entries = map_array(folder / ENTRIES) if (folder / ENTRIES).exists() else None

        def text(number: int) -> str:
            return encoded[offsets[number] : offsets[number + 1]].tobytes().decode()

        return cls(words, counts, domain, entries, examples, text, text)

    @cached_property
    def heads(self) -> NDArray[np.int64]:
        """For each row, the row of its dictionary form."""
        return np.arange(len(self.counts)) if self.entries is None else self.entries["head"].astype(np.int64)

    @cached_property
    def kinds(self) -> NDArray[np.uint8]:
        """For each row, its place among the `KINDS`. Formats 1 to 3 knew only terms."""
        if self.entries is None or "kind" not in (self.entries.dtype.names or ()):
            return np.full(len(self.counts), TERM, np.uint8)
        return self.entries["kind"].astype(np.uint8)

    def examples(self, row: int) -> list[str]:
        """Returns whole sentences, the best first."""
        return _texts(self.sentence, self.example_numbers[row])

    def documents(self, row: int) -> list[str]:
        """Returns the names of the documents that a row's examples are from."""
        return [] if self.entries is None else _texts(self.label, self.entries["documents"][row])

    def forms(self, row: int) -> list[str]:
        """Returns a dictionary form's other forms, the most frequent first."""
        joined = "" if self.entries is None else self.label(int(self.entries["forms"][row]))
        return joined.split("\t") if joined else []

    def rows_of(self, words: Iterable[str]) -> NDArray[np.int64]:
        """Returns the rows of these words, and those of all their forms."""
        rows = np.array([row for row in map(self.words.find, words) if row is not None], np.int64)
        return np.flatnonzero(np.isin(self.heads, self.heads[rows])) if len(rows) else rows

    def listed(self, ignored: Iterable[str], only_new: bool = False, kind: KindChoice = "term") -> NDArray[np.int64]:
        """Returns the rows of the terms, the likeliest first, less those that the user has marked as not terms."""
        rows = self.new_rows if only_new and self.new_rows is not None else self.domain
        return rows[np.isin(self.kinds[rows], kind_numbers(kind)) & ~np.isin(rows, self.rows_of(ignored))]

    def describe(self, row: int) -> Term:
        words = self.words
        term = Term(words[row], int(self.counts[row]), self.examples(row), self.documents(row), self.forms(row))
        term.kind = KINDS[self.kinds[row]]
        if self.entries is not None and (long_form := int(self.entries["long_form"][row])) != NONE:
            term.stands_for = words[long_form]
        if row in self._abbreviations:
            term.abbreviation = words[self._abbreviations[row]]
        return term

    @cached_property
    def _abbreviations(self) -> dict[int, int]:
        """Maps each long form's row to the row of its most frequent abbreviation."""
        if self.entries is None:
            return {}
        rows = np.flatnonzero(self.entries["long_form"] != NONE)[::-1]
        return dict(zip(self.entries["long_form"][rows].tolist(), rows.tolist(), strict=True))


def _texts(text: Callable[[int], str], numbers: NDArray[np.int32]) -> list[str]:
    return [text(number) for number in numbers.tolist() if number != NONE]


def required(terms: TermIndex | None, title: str) -> TermIndex:
    """Returns the terms, or raises an error that says how to get some."""
    if terms is None:
        raise ConflictError(
            f"{title} was made from vectors, and so has no terms",
            code="no-terms",
            command="`wordbridge extract` gives a pair documents, and `wordbridge add --text` a language",
            request="POST /jobs/extract gives a pair documents, and POST /jobs/add with `texts` a language",
        )
    return terms
