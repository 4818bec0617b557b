"""Turns what a dictionary file holds into pairs of terms, each approved, rejected or undecided."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import islice
from types import MappingProxyType
from typing import NamedTuple

from wordbridge import limits
from wordbridge.errors import InputError
from wordbridge.formats.cells import alternatives
from wordbridge.formats.dictionaries.columns import SHOWN_VALUES, CellPair, Column, check_understood
from wordbridge.formats.dictionaries.reading import Reading
from wordbridge.formats.dictionaries.sentences import ShortEntries, without_sentences
from wordbridge.formats.dictionaries.sheets import DictionarySheet
from wordbridge.formats.dictionaries.termbases import TermbaseFile
from wordbridge.formats.layout import length_checked, note_skipped
from wordbridge.formats.rows import too_many_rows
from wordbridge.formats.statuses import ADMITTED_PREFIX, Meaning, State, admitted_field
from wordbridge.formats.tables import TableFile
from wordbridge.progress import SILENT, Noting, Progress

_NO_FIELDS: Mapping[str, str] = MappingProxyType({})
_AS_IT_STANDS = Reading()
_USES = {"status": "the status", "forbidden": "what is forbidden", "flags": "flags", "note": "the note"}


class ListedPair(NamedTuple):
    """A pair as a file has it. `line` is an entry's number in a termbase, and `id` a row's in a glossary's export.

    `state` is None if the pair is undecided, and `is_marked` says whether the file gave the state itself.
    `note` is None, and `fields` lacks a name, where the file has no such column.
    """

    line: int
    source: str
    target: str
    state: State | None = "approved"
    is_marked: bool = False
    note: str | None = None
    fields: Mapping[str, str] = _NO_FIELDS
    id: str = ""


@dataclass
class Listing:
    """The pairs and the columns of a dictionary file.

    `has_sure_languages` says that the file or the user has left no doubt of the two languages.

    `unreviewed` counts the model's unmarked rows, and `unclear` those whose commas may or may not make a list.
    `ignored` has the sources that are marked as not terms, each with its note, and `not_terms` those rows' pairs.
    """

    pairs: list[ListedPair]
    columns: list[Column]
    has_sure_languages: bool
    is_export: bool
    unreviewed: int = 0
    unclear: int = 0
    notes: list[str] = field(default_factory=list)
    ignored: dict[str, str | None] = field(default_factory=dict)
    not_terms: list[ListedPair] = field(default_factory=list)

    def with_state(self, state: State) -> list[ListedPair]:
        """Returns the pairs that have this state. Those with an admitted term come last."""
        found = (one for one in self.pairs if one.state == state)
        return sorted(found, key=lambda one: any(name.startswith(ADMITTED_PREFIX) for name in one.fields))

    def columns_used(self, source: str, target: str, keeps: bool = True) -> str:
        """Says which columns were read as what, and, if the caller `keeps` the others, which those are."""
        uses = {"source": source, "target": target} | _USES
        read = ", ".join(f"{one.title} as {uses[one.role]}" for one in self.columns if one.role in uses)
        kept, ignored = (
            ", ".join(one.name[:40] or one.title for one in self.columns if keeps and one.role == role)
            for role in ("field", "ignored")
        )
        parts = [f"{verb} {text}" for verb, text in (("read", read), ("kept", kept), ("passed over", ignored)) if text]
        return f"{'; '.join(parts)}." if parts else ""


def read_columns(file: TableFile, source: str, target: str, reading: Reading = _AS_IT_STANDS) -> list[Column]:
    """Returns what each column would be taken for, even if the file would then be refused."""
    return _shown(_opened(file, (source, target), reading, SILENT).columns)


def read_listing(file: TableFile, source: str, target: str, reading: Reading = _AS_IT_STANDS) -> Listing:
    """Reads a dictionary, and refuses what it does not understand. What is skipped, and why, is noted."""
    progress = Noting()
    opened = _opened(file, (source, target), reading, progress)
    cell_pairs = list(islice(opened.cell_pairs(), file.max_rows + 1))
    if len(cell_pairs) > file.max_rows:
        raise too_many_rows(file.name, file.max_rows)
    if isinstance(opened, DictionarySheet) and not opened.is_export:
        cell_pairs = without_sentences(file, cell_pairs, reading, progress)
    check_understood(file.name, opened.columns)
    listing = Listing([], _shown(opened.columns), opened.has_sure_languages, opened.is_export, notes=progress.notes)
    marks = [_mark(one) for one in cell_pairs]
    # In a sheet where some rows are marked as approved, a row with no status has not been reviewed.
    is_under_review = "approved" in marks and not (opened.is_termbase or opened.is_export)
    undecided, unreviewed, unclear = list[CellPair](), list[int](), list[CellPair]()
    for cell_pair, mark in zip(cell_pairs, marks, strict=True):
        if (mark or reading.statuses.get("")) == "ignored":
            listing.ignored[length_checked(file, cell_pair.line, cell_pair.source)] = _description(cell_pair)[0]
            if cell_pair.target:
                listing.not_terms.append(
                    ListedPair(cell_pair.line, cell_pair.source, cell_pair.target, None, id=cell_pair.id)
                )
            continue
        state = _state(cell_pair, mark, is_under_review, reading)
        if state is None and cell_pair.is_suggested and mark is None:
            unreviewed.append(cell_pair.line)
            continue
        terms = _terms(file, cell_pair, reading)
        if state is None:
            undecided.append(cell_pair)
        elif terms is None:
            unclear.append(cell_pair)
        note, fields = _description(cell_pair) if cell_pair.cells else (None, _NO_FIELDS)
        if marks_of_terms := _admitted_marks(cell_pair, source, target):
            fields = {**fields, **marks_of_terms}
        for one, other in terms or ():
            listing.pairs.append(
                ListedPair(cell_pair.line, one, other, state, mark is not None, note, fields, cell_pair.id)
            )
        if len(listing.pairs) > file.max_rows:
            raise too_many_rows(file.name, file.max_rows)
    listing.unreviewed, listing.unclear = len(unreviewed), len(unclear)
    if len(undecided) == len(cell_pairs) and not opened.is_export:
        raise InputError(
            f"{file.name}: no row is approved or rejected ({_statuses(undecided)})",
            code="no-pairs",
            command="say what a status means, as in --status draft=approved",
            request="say what its statuses mean",
        )
    lines = [one.line for one in undecided]
    note_skipped(file, lines, f"neither approved nor rejected ({_statuses(undecided)})", progress)
    note_skipped(file, unreviewed, "suggestions that nobody has marked or edited", progress)
    _note_unclear(file, unclear, progress)
    if (more := len(listing.pairs) + len(unreviewed) + len(unclear) - len(cell_pairs)) > 0:
        progress.note(f"{file.name}: cells with several terms gave {more:,} more pairs than rows.")
    return listing


def _opened(
    file: TableFile, languages: tuple[str, str], reading: Reading, progress: Progress
) -> DictionarySheet | TermbaseFile | ShortEntries:
    if file.kind == "table":
        return DictionarySheet(file, languages, reading, progress)
    if file.kind == "termbase":
        return TermbaseFile(file, languages, reading, progress)
    return ShortEntries(file, languages, reading, progress)


def _shown(columns: list[Column]) -> list[Column]:
    """Keeps only some of each column's values, in the file's order. Those that are not understood are kept first."""

    def some(statuses: dict[str, Meaning | None]) -> dict[str, Meaning | None]:
        kept = set(sorted(statuses, key=lambda value: bool(statuses[value]))[:SHOWN_VALUES])
        return {value: meaning for value, meaning in statuses.items() if value in kept}

    return [replace(one, statuses=some(one.statuses)) for one in columns]


def _mark(cell_pair: CellPair) -> Meaning | None:
    """Returns what a pair's statuses say together. A rejection of either term outweighs all else."""
    if not cell_pair.cells:
        return None
    found = {column.statuses.get(value) for column, value in cell_pair.cells}
    if "admitted" in found:
        found.add("approved")
    order: tuple[Meaning, ...] = "ignored", "rejected", "skipped", "approved"
    return next((one for one in order if one in found), None)


def _admitted_marks(cell_pair: CellPair, source: str, target: str) -> dict[str, str]:
    """Returns the fields that mark a pair's admitted terms. A status of the whole row is about the translation."""
    return {
        admitted_field(source if place in cell_pair.about_source else target): "yes"
        for place, (column, value) in enumerate(cell_pair.cells)
        if column.statuses.get(value) == "admitted"
    }


def _state(cell_pair: CellPair, mark: Meaning | None, is_under_review: bool, reading: Reading) -> State | None:
    mark = mark or reading.statuses.get("")
    if mark == "admitted":
        return "approved"
    if mark:
        return mark if mark == "approved" or mark == "rejected" else None
    is_waiting = cell_pair.is_suggested or (is_under_review and not cell_pair.is_edited)
    return None if is_waiting and not reading.approve_all else "approved"


def _terms(file: TableFile, cell_pair: CellPair, reading: Reading) -> list[tuple[str, str]] | None:
    """Returns the pairs of terms in two cells, or None if their commas leave that unclear."""
    line, source, target = cell_pair.line, cell_pair.source, cell_pair.target
    if cell_pair.is_literal or reading.sentences == "keep":
        return [(length_checked(file, line, source), length_checked(file, line, target))]
    sources, targets = alternatives(source, target, reading.commas), alternatives(target, source, reading.commas)
    if sources is None or targets is None:
        return None
    if len(sources) * len(targets) > limits.K:
        raise InputError(f"{file.name}, line {line}: over {limits.K:,} pairs in one row; is a quote not closed?")
    return [
        (length_checked(file, line, one), length_checked(file, line, other)) for one in sources for other in targets
    ]


def _description(cell_pair: CellPair) -> tuple[str | None, dict[str, str]]:
    """Returns a pair's note and fields. Several values for one of them are joined, a line each."""
    notes, fields = list[str](), dict[str, list[str]]()
    for column, value in cell_pair.cells:
        if column.role == "note":
            notes.append(value)
        elif column.role == "field":
            fields.setdefault(column.name or column.title, []).append(value)
    return _joined(notes) if notes else None, {name: _joined(values) for name, values in fields.items()}


def _joined(values: list[str]) -> str:
    return values[0] if len(values) == 1 else "\n".join(filter(None, dict.fromkeys(values)))


def _statuses(undecided: list[CellPair]) -> str:
    def values(cell_pair: CellPair) -> Iterator[str]:
        return (value for column, value in cell_pair.cells if column.statuses.get(value) == "skipped")

    return ", ".join(repr(value[:20]) for value in sorted({next(values(one), "") for one in undecided})[:5])


def _note_unclear(file: TableFile, unclear: list[CellPair], progress: Progress) -> None:
    if unclear:
        named = "; ".join(f"line {one.line}, {one.source[:60]} → {one.target[:80]}" for one in unclear[:SHOWN_VALUES])
        more = f"; and {len(unclear) - SHOWN_VALUES:,} more" if len(unclear) > SHOWN_VALUES else ""
        rows = "1 row" if len(unclear) == 1 else f"{len(unclear):,} rows"
        progress.note(
            f"{file.name}: skipped {rows}, since a comma may separate terms or belong to the term: {named}{more}"
        )
