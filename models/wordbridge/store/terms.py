"""What a language that was made from text knows besides its vectors. `docs/formats.md` describes each file."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wordbridge.errors import ConflictError
from wordbridge.store.files import link_file, save_array
from wordbridge.store.mapping import map_array
from wordbridge.store.vocabulary import Vocabulary

EXAMPLES_PER_TERM = 3
COUNTS, DOMAIN = "counts.npy", "domain_terms.npy"
EXAMPLES, SENTENCES, SENTENCE_OFFSETS = "examples.npy", "sentences.npy", "sentence_offsets.npy"
# Format 2 lacks this one: each of its rows stands alone.
ENTRIES = "entries.npy"
# Only training reads these two.
PARTS, CONTEXTS = "parts.npy", "contexts.npz"

NONE = -1
# `head` is the row of a form's dictionary form, and `long_form` that of what an abbreviation stands for. `forms` and
# `documents` number texts among the sentences: a head's other forms with tabs between, and its examples' documents.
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
    ]
)


class Example(NamedTuple):
    sentence: str
    document: str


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


class TermFiles:
    """`domain` has the rows of the subject's terms, best first."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.counts, self.domain = map_array(folder / COUNTS), map_array(folder / DOMAIN)
        self._examples, self._text, self._offsets = (
            map_array(folder / n) for n in (EXAMPLES, SENTENCES, SENTENCE_OFFSETS)
        )
        self.entries = map_array(folder / ENTRIES) if (folder / ENTRIES).exists() else None

    @classmethod
    def find(cls, folder: Path) -> "TermFiles | None":
        return cls(folder) if (folder / COUNTS).exists() else None

    @staticmethod
    def write(
        folder: Path,
        counts: NDArray[np.int64],
        domain: NDArray[np.int64],
        entries: NDArray[np.void],
        forms: list[list[str]],
        examples: list[list[Example]],
    ) -> None:
        """Fills in the `forms` and `documents` of the entries."""
        numbers: dict[str, int] = {}

        def numbered(texts: list[str], width: int) -> list[int]:
            return [numbers.setdefault(text, len(numbers)) for text in texts] + [NONE] * (width - len(texts))

        listed = [numbered([one.sentence for one in own], EXAMPLES_PER_TERM) for own in examples]
        entries["documents"] = [numbered([one.document for one in own], EXAMPLES_PER_TERM) for own in examples]
        entries["forms"] = [numbered(["\t".join(own)], 1)[0] for own in forms]
        encoded = [text.encode() for text in numbers]
        for name, array in (
            (COUNTS, counts),
            (DOMAIN, domain),
            (ENTRIES, entries),
            (EXAMPLES, np.array(listed, np.int32)),
            (SENTENCES, np.frombuffer(b"".join(encoded), np.uint8)),
            (SENTENCE_OFFSETS, np.cumsum([0, *map(len, encoded)])),
        ):
            save_array(folder / name, array)

    def link_into(self, folder: Path) -> None:
        for name in (COUNTS, DOMAIN, ENTRIES, EXAMPLES, SENTENCES, SENTENCE_OFFSETS):
            if name != ENTRIES or self.entries is not None:
                link_file(self._folder / name, folder / name)

    @cached_property
    def heads(self) -> NDArray[np.int64]:
        """For each row, that of its dictionary form."""
        return np.arange(len(self.counts)) if self.entries is None else self.entries["head"].astype(np.int64)

    def examples(self, row: int) -> list[str]:
        """Returns whole sentences, the best first."""
        return self._texts(self._examples[row])

    def documents(self, row: int) -> list[str]:
        """Returns the names of the documents that its examples are from."""
        return [] if self.entries is None else self._texts(self.entries["documents"][row])

    def forms(self, row: int) -> list[str]:
        """Returns a dictionary form's other forms, the most frequent first."""
        joined = "" if self.entries is None else self._texts(self.entries["forms"][row : row + 1])[0]
        return joined.split("\t") if joined else []

    def describe(self, words: Vocabulary, row: int) -> Term:
        term = Term(words[row], int(self.counts[row]), self.examples(row), self.documents(row), self.forms(row))
        if self.entries is not None and (long_form := int(self.entries["long_form"][row])) != NONE:
            term.stands_for = words[long_form]
        if row in self._abbreviations:
            term.abbreviation = words[self._abbreviations[row]]
        return term

    @cached_property
    def _abbreviations(self) -> dict[int, int]:
        """By their long forms. Of two, the more frequent."""
        if self.entries is None:
            return {}
        rows = np.flatnonzero(self.entries["long_form"] != NONE)[::-1]
        return dict(zip(self.entries["long_form"][rows].tolist(), rows.tolist(), strict=True))

    def _texts(self, numbers: NDArray[np.int32]) -> list[str]:
        bounds = (self._offsets[number : number + 2] for number in numbers.tolist() if number != NONE)
        return [self._text[first:last].tobytes().decode() for first, last in bounds]


def required(terms: TermFiles | None, title: str) -> TermFiles:
    if terms is None:
        raise ConflictError(
            f"{title} was made from vectors, and so has no terms",
            code="no-terms",
            command="add it from documents, with --text",
            request="add it from documents, as `texts`",
        )
    return terms
