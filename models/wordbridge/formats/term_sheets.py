"""Writes the workbook that a client gets: a row for each term, to be marked and imported again."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from wordbridge.formats import writers
from wordbridge.formats.cells import fingerprint
from wordbridge.formats.exports import Entry
from wordbridge.formats.rows import ID_COLUMN
from wordbridge.formats.statuses import APPROVED_EARLIER

HEADER = (
    *("source", "target", "confidence", "segments", "other_candidates", "count", "status", "note"),
    *("source_example", "source_document", "target_example", "target_document"),
    *("forms", "also_written", "origin", "score", ID_COLUMN),
)


class TermRow(NamedTuple):
    """`note` is None unless the glossary approves the pair. `also_written` is an abbreviation, or its long form."""

    entry: Entry
    other_candidates: list[str]
    note: str | None
    occurrences: int | None
    forms: list[str]
    also_written: str | None
    source_document: str | None
    target_document: str | None
    segments: str | None = None  # As in `41 of 44`.


def term_sheet(rows: Iterable[TermRow], output: writers.Output, has_segments: bool = False) -> Iterator[bytes]:
    header = [name for name in HEADER if name != "segments" or has_segments]
    return writers.workbook(header, ([cells[name] for name in header] for cells in map(_cells, rows)), output)


def _cells(row: TermRow) -> dict[str, str | float | None]:
    return row.entry._asdict() | {
        "other_candidates": "; ".join(row.other_candidates),
        "segments": row.segments,
        "count": row.occurrences,
        "status": None if row.note is None else APPROVED_EARLIER,
        "note": row.note,
        "source_document": row.source_document,
        "target_document": row.target_document,
        "forms": "; ".join(row.forms),
        "also_written": row.also_written,
        ID_COLUMN: fingerprint(row.entry.source, row.entry.target),
    }
