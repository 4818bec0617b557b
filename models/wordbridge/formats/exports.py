"""Writes induced dictionaries, one entry at a time, in the forms that other tools read."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import groupby
from typing import Literal, NamedTuple

from wordbridge.analysis.remarks import without_remarks
from wordbridge.errors import InputError
from wordbridge.formats import tbx, writers
from wordbridge.formats.cells import fingerprint
from wordbridge.formats.rows import ID_COLUMN
from wordbridge.formats.writers import Output

FormatName = Literal["tsv", "csv", "jsonl", "muse", "xlsx", "tbx", "tbx-2008", "solr"]
# These can have several target languages.
SEVERAL_TARGETS = ("xlsx", "csv", "tbx", "tbx-2008")
UNANSWERED = "unanswered"
# These columns show, in a file that is imported again, that a row is the model's.
MODEL_COLUMNS = ("score", "confidence", "origin")
# A sheet of terms also has these, which are for its reader and no part of a glossary's entry.
TERM_COLUMNS = (
    "segments",
    "other_candidates",
    "count",
    "forms",
    "also_written",
    "source_document",
    "target_document",
    "kind",
    "instruction",
)
ORIGINS = frozenset({"model", "memory", "dictionary", "pivot", "space", "guess"})


class Entry(NamedTuple):
    """One induced translation. A word that got no answer has an empty target, and the origin `unanswered`."""

    source: str
    target: str
    score: float | None
    confidence: float | None
    origin: str
    source_example: str | None = None
    target_example: str | None = None


def _columns(output: Output) -> tuple[str, ...]:
    return tuple(name for name in Entry._fields if output.examples or not name.endswith("_example"))


def _tsv(entries: Iterable[Entry], output: Output) -> Iterator[bytes]:
    for entry in entries:
        cells = [
            _on_one_line(entry.source),
            _on_one_line(entry.target),
            "" if entry.score is None else str(entry.score),
        ]
        if output.examples:
            cells += [_on_one_line(example or "") for example in (entry.source_example, entry.target_example)]
        yield ("\t".join(cells) + "\n").encode()


def _muse(entries: Iterable[Entry], output: Output) -> Iterator[bytes]:
    # The format has no phrases, so spaces inside a word become underscores.
    for entry in entries:
        words = (_on_one_line(word).replace(" ", "_") for word in (entry.source, entry.target) if word)
        yield (" ".join(words) + "\n").encode()


def _solr(entries: Iterable[Entry], output: Output) -> Iterator[bytes]:
    """Writes explicit mappings, which Solr, Elasticsearch and OpenSearch all read.

    Lucene refuses the whole file if its analyser leaves nothing of a term, so punctuation alone is left out.
    No text has a term with its remark, as in `spring (coil)`, so that is left out too.
    """

    def is_word(term: str) -> bool:
        return any(letter.isalpha() or letter.isdecimal() for letter in term)

    def escaped(term: str) -> str:
        return re.sub(r"[\\,=>#]", r"\\\g<0>", _on_one_line(term))

    for source, group in groupby(entries, lambda entry: without_remarks(entry.source)):
        targets = list(dict.fromkeys(without_remarks(entry.target) for entry in group if entry.target))
        if is_word(source) and any(map(is_word, targets)):
            yield f"{escaped(source)} => {', '.join(map(escaped, filter(is_word, targets)))}\n".encode()
        else:
            yield f"# {'only punctuation' if targets else UNANSWERED}: {_on_one_line(source)}\n".encode()


def _on_one_line(text: str) -> str:
    """Replaces tabs and line ends by spaces. A word that a user asked for may hold any character."""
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


def _model_term(entry: Entry) -> tbx.TermSection:
    """Returns a translation for a termbase, with a note that says where it is from and how sure it is."""
    score = "" if entry.score is None else f", score {entry.score}"
    confidence = "" if entry.confidence is None else f", confidence {entry.confidence}"
    return tbx.TermSection(entry.target, _context(entry.target_example), f"{entry.origin}{score}{confidence}")


def model_concept(entries: Mapping[str, list[Entry]], source: str) -> tbx.Concept:
    """Returns the concept of one source term's entries, which are by target language."""
    first = next(entry for own in entries.values() for entry in own)
    sections = {source: tbx.LanguageSection([tbx.TermSection(first.source, _context(first.source_example))])}
    for language, own in entries.items():
        sections[language] = tbx.LanguageSection([_model_term(entry) for entry in own if entry.target])
    return tbx.Concept(sections)


def _context(example: str | None) -> tbx.Data:
    return (("context", example),) if example else ()


def _as_termbase(edition: tbx.Edition) -> "Writer":
    def write(entries: Iterable[Entry], output: Output) -> Iterator[bytes]:
        groups = groupby(entries, lambda entry: (entry.source, entry.source_example))
        concepts = (
            model_concept({output.target: list(own)}, output.source) for (term, _), own in groups if term.strip()
        )
        return tbx.termbase(concepts, edition, (output.source, output.target))

    return write


def check_takes_several(form: str) -> None:
    if form not in SEVERAL_TARGETS:
        raise InputError(f"{form} holds one pair; name one target language, or choose {', '.join(SEVERAL_TARGETS)}")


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
    "tbx": Format(_as_termbase(tbx.EDITIONS["tbx"]), ".tbx"),
    "tbx-2008": Format(_as_termbase(tbx.EDITIONS["tbx-2008"]), ".tbx"),
    "solr": Format(_solr, ".txt"),
}
