"""Reads word pairs as people save them, with their statuses and notes."""

import io
from collections.abc import Iterator
from statistics import mode
from typing import NamedTuple

from wordbridge import limits
from wordbridge.errors import InputError
from wordbridge.formats.cells import alternatives, revived
from wordbridge.formats.headers import SOURCE_LABELS, TARGET_LABELS, Naming, find_header, label, naming
from wordbridge.formats.layout import checked, chosen_table, first_column, note_skipped
from wordbridge.formats.lines import TYPED
from wordbridge.formats.multilingual import label_of, read_entries
from wordbridge.formats.rows import GLOSSARY_COLUMNS, Row, too_many_rows
from wordbridge.formats.statuses import NOTE_LABELS, STATUS_LABELS, State, is_plain_status, state_of
from wordbridge.formats.tables import TableFile
from wordbridge.progress import SILENT, Progress

GROUP_LABELS = {"group", "pos", "tag", "category", "part of speech"}
# A longer segment of a translation memory is a sentence, not a term.
SEGMENT_WORDS = 5


class Listed(NamedTuple):
    """`line` is an entry's number in an XML file. `note` is None where the file has no notes."""

    line: int
    source: str
    target: str
    state: State = "approved"
    note: str | None = None


class _Undecided(NamedTuple):
    line: int
    source: str
    target: str
    status: str
    note: str | None


def read_pairs(file: TableFile, source: str, target: str, progress: Progress = SILENT) -> list[tuple[str, str]]:
    """Those that are not marked as rejected."""
    return [(one.source, one.target) for one in read_listed(file, source, target, progress) if one.state == "approved"]


def read_listed(file: TableFile, source: str, target: str, progress: Progress = SILENT) -> list[Listed]:
    """The first two columns, or those that a header names."""
    if file.is_xml:
        return _decided(file, _of_entries(file, source, target, progress), progress)
    columns = naming(SOURCE_LABELS, source, target), naming(TARGET_LABELS, target, source)
    return _decided(file, _of_columns(file, *columns, progress), progress)


def read_groups(file: TableFile, language: str, progress: Progress = SILENT) -> list[tuple[str, str]]:
    found = _of_columns(file, naming(SOURCE_LABELS, language), naming(GROUP_LABELS), progress)
    return [(one.source, one.target) for one in found]


def _decided(file: TableFile, found: list[_Undecided], progress: Progress) -> list[Listed]:
    """In a sheet where some rows are marked as approved, a row with no status has not been reviewed."""
    states = {status: state_of(status) for status in {one.status for one in found}}
    states[""] = None if "approved" in states.values() and not file.is_xml else "approved"
    listed = [
        Listed(one.line, one.source, one.target, state, one.note) for one in found if (state := states[one.status])
    ]
    undecided = [one for one in found if states[one.status] is None]
    statuses = ", ".join(repr(status[:20]) for status in sorted({one.status for one in undecided})[:5])
    if not listed:
        raise InputError(
            f"{file.name}: no row is approved or rejected ({statuses}); use those words, or drop the column"
        )
    note_skipped(file, [one.line for one in undecided], f"neither approved nor rejected ({statuses})", progress)
    return listed


def _of_columns(file: TableFile, first: Naming, second: Naming, progress: Progress) -> list[_Undecided]:
    rows, delimiter, _ = chosen_table(file, 2, lambda rows: find_header(rows, first, second), progress)
    if delimiter == " ":
        rows = [Row(row.line, row.filled) for row in rows]
    elif delimiter in ("\t", TYPED):  # Typed lists mix tabs and spaces.
        rows = [_split_two_words(row) if place else row for place, row in enumerate(rows)]
    labels = []
    if header := find_header(rows, first, second):
        left, right, labels = header.source, header.target, list(map(label, rows[header.place].cells))
        note_skipped(file, [row.line for row in rows[: header.place]], "a title", progress)
        rows = rows[header.place + 1 :]
    else:
        left = first_column(rows, 2)
        right = left + 1
    if delimiter == " ":
        rows = _without_ambiguous_spaces(file, rows, progress)
    whole = [row for row in rows if row.cell(left) and row.cell(right)]
    if not whole:
        raise InputError(
            f"{file.name}, line {rows[0].line if rows else 1}: no word pairs; "
            "put two columns on each line, parted by a tab, comma, semicolon or space"
        )
    partial = [row.line for row in rows if not (row.cell(left) and row.cell(right))]
    note_skipped(file, partial, "a title or half a pair", progress)
    status, note = (
        next((n for n, text in enumerate(labels) if text in known), None) for known in (STATUS_LABELS, NOTE_LABELS)
    )
    status = _status_column(whole, max(left, right) + 1) if status is None else status
    is_literal = delimiter == " " or labels[2:5] == GLOSSARY_COLUMNS or "origin" in labels
    text = revived if delimiter else str
    found = [
        _Undecided(row.line, *pair, row.cell(status), None if note is None else text(row.cell(note)))
        for row in whole
        for pair in _pairs(file, row, text(row.cell(left)), text(row.cell(right)), is_literal)
    ]
    if len(found) > len(whole):
        progress.note(f"{file.name}: cells with several terms gave {len(found) - len(whole):,} more pairs than rows.")
    return found


def _pairs(file: TableFile, row: Row, source: str, target: str, is_literal: bool) -> Iterator[tuple[str, str]]:
    sources, targets = (
        ([source], [target]) if is_literal else (alternatives(source, target), alternatives(target, source))
    )
    if len(sources) * len(targets) > limits.K:
        raise InputError(f"{file.name}, line {row.line}: over {limits.K:,} pairs in one row; is a quote not closed?")
    for one in sources:
        for other in targets:
            yield checked(file, row.line, one), checked(file, row.line, other)


def _status_column(rows: list[Row], first: int) -> int | None:
    """One that no header names, but that holds little else than words such as "rejected"."""
    for column in range(first, max(len(row.cells) for row in rows)):
        cells = [cell for row in rows if (cell := row.cell(column))][:1000]
        if 2 * sum(map(is_plain_status, cells)) > len(cells):
            return column
    return None


def _of_entries(file: TableFile, source: str, target: str, progress: Progress) -> list[_Undecided]:
    found, labels, lacking, long = list[_Undecided](), set[str](), [], []
    is_termbase = any(mark in file.content[:4096].replace(b"\0", b"") for mark in (b"<martif", b"<tbx"))
    for number, entry in enumerate(read_entries(io.BytesIO(file.content), file.name), 1):
        labels.update(entry)
        own = label_of(entry, source)
        left, right = (
            [one for one in entry.get(name or "", ()) if one.text] for name in (own, label_of(entry, target, own))
        )
        if not (left and right):
            lacking.append(number)
        elif not is_termbase and (
            len(left[0].text.split()) > SEGMENT_WORDS or max(len(one.text) for one in left + right) > limits.WORD_LENGTH
        ):
            long.append(number)
        elif len(found) + len(left) * len(right) > file.max_rows:
            raise too_many_rows(file.name, file.max_rows)
        else:
            for one in left:
                for other in right:
                    status = one.status if state_of(one.status) == "rejected" else other.status
                    terms = (checked(file, number, " ".join(wording.text.split())) for wording in (one, other))
                    found.append(
                        _Undecided(
                            number, next(terms), next(terms), status, other.note or one.note if is_termbase else None
                        )
                    )
    if not found:
        has = ", ".join(sorted(label[:20] for label in labels)[:9]) or "none"
        raise InputError(f"{file.name}: no pairs of terms in {source} and {target} (its languages: {has})")
    note_skipped(file, lacking, "lacking one of the two languages", progress)
    note_skipped(file, long, f"sentences of over {SEGMENT_WORDS} words", progress)
    return found


def _split_two_words(row: Row) -> Row:
    return Row(row.line, row.cells[0].split()) if len(row.cells) == 1 and len(row.cells[0].split()) == 2 else row


def _without_ambiguous_spaces(file: TableFile, rows: list[Row], progress: Progress) -> list[Row]:
    width = max(2, mode(len(row.cells) for row in rows)) if rows else 2
    if rows and len(rows[0].cells) > width:
        note_skipped(file, [rows[0].line], "a title", progress)
        rows = rows[1:]
    for row in rows:
        if len(row.cells) > 2 and len(row.cells) != width:
            raise InputError(
                f"{file.name}, line {row.line}: cannot tell where {' '.join(row.cells)[:60]!r} divides; "
                "part the columns with a tab, or put phrases in quotes"
            )
    return rows
