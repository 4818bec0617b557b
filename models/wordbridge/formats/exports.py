"""Writes induced dictionaries, one entry at a time, in the forms that other tools read."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from typing import Literal, NamedTuple

from wordbridge.formats import writers
from wordbridge.formats.cells import fingerprint
from wordbridge.formats.rows import ID_COLUMN
from wordbridge.formats.writers import Concept, Output, TargetTerm

FormatName = Literal["tsv", "csv", "jsonl", "muse", "xlsx", "tbx", "tbx-2008", "solr"]
UNANSWERED = "unanswered"
# What shows, in a file that comes back, that a row is the model's.
MODEL_COLUMNS = ("score", "confidence", "origin")
# A sheet of terms also has these, which are for its reader and no part of a glossary's entry.
TERM_COLUMNS = ("segments", "other_candidates", "count", "forms", "also_written", "source_document", "target_document")
ORIGINS = frozenset({"model", "memory", "dictionary", "pivot", "space", "guess"})


class Entry(NamedTuple):
    """A word that got no answer has an empty target, and the origin `unanswered`."""

    source: str
    target: str
    score: float | None
    confidence: float | None
    origin: str
    source_example: str | None = None
    target_example: str | None = None


def _columns(output: Output) -> tuple[str, ...]:
    return Entry._fields[: None if output.examples else -2]


def _tsv(entries: Iterable[Entry], output: Output) -> Iterator[bytes]:
    for entry in entries:
        cells = [
            _on_one_line(entry.source),
            _on_one_line(entry.target),
            "" if entry.score is None else str(entry.score),
        ]
        if output.examples:
            cells += [_on_one_line(example or "") for example in entry[-2:]]
        yield ("\t".join(cells) + "\n").encode()


def _muse(entries: Iterable[Entry], output: Output) -> Iterator[bytes]:
    # The format has no phrases, so spaces inside a word become underscores.
    for entry in entries:
        yield (" ".join(_on_one_line(word).replace(" ", "_") for word in entry[:2] if word) + "\n").encode()


def _solr(entries: Iterable[Entry], output: Output) -> Iterator[bytes]:
    """Writes explicit mappings, which Solr, Elasticsearch and OpenSearch all read.

    Lucene refuses the whole file if its analyser leaves nothing of a term, so punctuation alone is left out.
    """

    def is_word(term: str) -> bool:
        return any(letter.isalpha() or letter.isdecimal() for letter in term)

    def escaped(term: str) -> str:
        return re.sub(r"[\\,=>#]", r"\\\g<0>", _on_one_line(term))

    for source, group in groupby(entries, lambda entry: entry.source):
        targets = [entry.target for entry in group if entry.target]
        if is_word(source) and any(map(is_word, targets)):
            yield f"{escaped(source)} => {', '.join(map(escaped, filter(is_word, targets)))}\n".encode()
        else:
            yield f"# {'only punctuation' if targets else UNANSWERED}: {_on_one_line(source)}\n".encode()


def _on_one_line(text: str) -> str:
    """A word that was asked may hold anything."""
    return text if text.isprintable() else re.sub(r"[\t\n\r]", " ", text)


def _as_table(write: writers.TableWriter) -> "Writer":
    def write_entries(entries: Iterable[Entry], output: Output) -> Iterator[bytes]:
        columns = _columns(output)
        return write(columns, (entry[: len(columns)] for entry in entries), output)

    return write_entries


def _workbook(entries: Iterable[Entry], output: Output) -> Iterator[bytes]:
    """Writes a sheet to review: it has a column for the user's marks, and a hidden one that shows their edits."""
    columns = _columns(output)
    rows = ((*entry[: len(columns)], None, fingerprint(entry.source, entry.target)) for entry in entries)
    return writers.workbook((*columns, "status", ID_COLUMN), rows, output)


def _as_termbase(edition: writers.Edition) -> "Writer":
    def term(entry: Entry) -> TargetTerm:
        score = "" if entry.score is None else f", score {entry.score}"
        confidence = "" if entry.confidence is None else f", confidence {entry.confidence}"
        return TargetTerm(entry.target, f"{entry.origin}{score}{confidence}", entry.target_example)

    def concepts(entries: Iterable[Entry]) -> Iterator[Concept]:
        for (source, example), group in groupby(entries, lambda entry: (entry.source, entry.source_example)):
            yield Concept(source, [term(entry) for entry in group if entry.target], example)

    return lambda entries, output: writers.termbase(concepts(entries), edition, output)


Writer = Callable[[Iterable[Entry], Output], Iterator[bytes]]


class Format(NamedTuple):
    write: Writer
    suffix: str


FORMATS: dict[str, Format] = {
    "tsv": Format(_tsv, ".tsv"),
    "csv": Format(_as_table(writers.comma_separated), ".csv"),
    "jsonl": Format(_as_table(writers.json_lines), ".jsonl"),
    "muse": Format(_muse, ".txt"),
    "xlsx": Format(_workbook, ".xlsx"),
    "tbx": Format(_as_termbase(writers.TBX_2019), ".tbx"),
    "tbx-2008": Format(_as_termbase(writers.TBX_2008), ".tbx"),
    "solr": Format(_solr, ".txt"),
}
