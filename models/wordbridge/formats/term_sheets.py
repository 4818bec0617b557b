"""Writes the workbook that a client gets: a row for each term, to be marked and imported again.

Names and code are on a second sheet, which has the same columns.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from wordbridge.formats import writers
from wordbridge.formats.cells import fingerprint
from wordbridge.formats.exports import Entry
from wordbridge.formats.joined_tables import PairTable, joined
from wordbridge.formats.rows import ID_COLUMN, Cells
from wordbridge.formats.statuses import APPROVED_EARLIER
from wordbridge.term_kinds import Kind

HEADER = (
    *("source", "target", "confidence", "segments", "other_candidates", "count", "status", "note"),
    *("source_example", "source_document", "target_example", "target_document"),
    *("forms", "also_written", "kind", "instruction", "origin", "score", ID_COLUMN),
)
# A sheet of several target languages has the first of these once, and the others for each language.
_OF_SOURCE = ("count", "forms", "also_written", "kind")
_OF_TARGET = (
    "status",
    "note",
    "confidence",
    "segments",
    "other_candidates",
    "source_example",
    "target_example",
    "instruction",
    "origin",
    ID_COLUMN,
)
SECOND_SHEET, DO_NOT_TRANSLATE = "names and code", "do not translate"


class TermRow(NamedTuple):
    """One row of the workbook.

    `note` is None unless the glossary approves the pair. `also_written` is an abbreviation, or its long form.
    """

    entry: Entry
    other_candidates: list[str]
    note: str | None
    occurrences: int | None
    forms: list[str]
    also_written: str | None
    source_document: str | None
    target_document: str | None
    segments: str | None = None  # As in `41 of 44`.
    kind: Kind = "term"


def term_sheet(rows: Iterable[TermRow], output: writers.Output, has_segments: bool = False) -> Iterator[bytes]:
    header = [name for name in HEADER if name != "segments" or has_segments]
    return by_kind(header, ([cells[name] for name in header] for cells in map(_cells, rows)), output)


def joint_term_sheet(
    terms: Sequence[str], rows: Mapping[str, Iterable[TermRow]], output: writers.Output, form: str
) -> Iterator[bytes]:
    """Writes a workbook or CSV with a row for each of the `terms`. The `rows` are by target language."""
    names = ["source", "target", *_OF_SOURCE, *_OF_TARGET]
    tables = {
        target: PairTable(names, [[cells[name] for name in names] for cells in map(_cells, own)])
        for target, own in rows.items()
    }
    header, joint = joined(output.source, tables, _OF_SOURCE)
    ranks: dict[object, int] = {term: rank for rank, term in enumerate(terms)}
    joint.sort(key=lambda cells: ranks.get(cells[0], len(ranks)))
    if form == "xlsx":
        return by_kind(header, joint, output)
    return writers.comma_separated(header, joint, output)


def by_kind(header: Sequence[str], rows: Iterable[Cells], output: writers.Output) -> Iterator[bytes]:
    """Writes a workbook of rows that have a `kind`: the terms on its first sheet, and the others on its second."""
    column = header.index("kind")

    def sheet_of(cells: Cells) -> str | None:
        return None if cells[column] == "term" else SECOND_SHEET

    def terms_first() -> Iterator[Cells]:
        others = []
        for cells in rows:
            if sheet_of(cells):
                others.append(cells)
            else:
                yield cells
        yield from others

    return writers.workbook(header, terms_first(), output, sheet_of)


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
        "kind": row.kind,
        "instruction": DO_NOT_TRANSLATE if row.kind != "term" and row.entry.source == row.entry.target else None,
        ID_COLUMN: fingerprint(row.entry.source, row.entry.target),
    }
