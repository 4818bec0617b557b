"""Takes a dictionary file, or the edits in an export, into a glossary as one change."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from xxhash import xxh3_128

from wordbridge.errors import InputError
from wordbridge.formats.cells import fingerprint, is_reformatted
from wordbridge.formats.dictionaries import Column, ListedPair, Reading, read_listing
from wordbridge.formats.layout import note_skipped
from wordbridge.formats.packing import ZIP_MAGIC
from wordbridge.formats.tables import TableFile
from wordbridge.formats.word_lists import read_words
from wordbridge.glossary.check_settings import CHECK_FIELD, check_setting
from wordbridge.glossary.database import IMPORT_ACTION, SHOWN_STEPS, Glossary, Lookup
from wordbridge.glossary.earlier_imports import EarlierImports, cells_of
from wordbridge.glossary.entries import Change, Edit, GlossaryEntry, TermPair
from wordbridge.glossary.expectations import GlossaryChangedError
from wordbridge.glossary.merging import Conflict, Merge, Origins
from wordbridge.glossary.row_ids import export_revision, exported_entries
from wordbridge.glossary.vocabulary_check import check_languages
from wordbridge.progress import Noting, Progress
from wordbridge.projects.records import base_of


@dataclass(frozen=True)
class ImportOptions:
    """The options of an import.

    `remove_deleted` removes the entries whose rows are gone from an export. `every_row` takes an export as any other
    file, edited or not. The result lists the first `shown` entries of each kind. With `stop_list`, the file is a list
    of words that are not terms in the source language. `preview` is the value that a dry run gave: the import is
    refused unless it would still do just the same. `prefer_file` takes the file's value for a cell that the glossary
    has changed too.
    """

    reading: Reading = field(default_factory=Reading)
    dry_run: bool = False
    remove_deleted: bool = False
    every_row: bool = False
    shown: int = SHOWN_STEPS
    stop_list: bool = False
    preview: str | None = None
    prefer_file: bool = False


@dataclass
class Imported:
    """What an import did, or would do. `notes` say which columns were used, and which rows were skipped and why.

    `is_edited_export` says that only the file's edits counted. `deleted` counts the entries whose rows are gone from
    it but which stay in the glossary, and `deleted_entries` are the first of them. `unreviewed` counts the model's
    unmarked rows, and `unclear` the rows whose commas may or may not part a list. A dry run's `preview` stands for
    its edits, and for the entries that they would meet. `conflicts` counts the cells that both the file and the
    glossary have changed since the export; the notes name them.
    """

    change: Change
    notes: list[str]
    columns: list[Column]
    is_edited_export: bool
    deleted: int
    deleted_entries: list[GlossaryEntry]
    unreviewed: int
    unclear: int
    preview: str | None
    conflicts: int = 0


def import_file(glossary: Glossary, file: TableFile, options: ImportOptions) -> Imported:
    """Imports a file as one change, or previews that change."""
    action = IMPORT_ACTION + file.name.rpartition("/")[2].encode(errors="replace").decode()
    if options.stop_list:
        progress = Noting()
        edits = _ignoring(dict.fromkeys(read_words(file, glossary.source, lambda _: True, progress)))
        change, preview = _revise(glossary, lambda _: edits, action, options)
        return Imported(change, progress.notes, [], False, 0, [], 0, 0, preview)
    listing, progress = read_listing(file, glossary.source, glossary.target, options.reading), Noting()
    if not listing.has_sure_languages:
        pairs = [(one.source, one.target) for one in listing.pairs]
        check_languages(glossary.store, file.name, glossary.source, glossary.target, pairs)
    if used := listing.columns_used(glossary.source, glossary.target):
        progress.note(f"{file.name}: {used}")
    for note in listing.notes:
        progress.note(note)
    rows, unusable_ids = _cleaned(file, listing.pairs, progress)
    origins = Origins() if options.every_row else _origins(glossary, file.name, action, rows, listing.not_terms)
    if not file.content.startswith(ZIP_MAGIC):
        rows = _as_exported(file, rows, origins.exported, progress)
    not_terms, _ = _cleaned(file, listing.not_terms, progress)
    merge = Merge(rows, unusable_ids, origins, not_terms, options.remove_deleted, options.prefer_file)
    is_new = not glossary.exists()
    edits = _ignoring(listing.ignored)
    change, preview = _revise(glossary, lambda lookup: [*merge.edits(lookup), *edits], action, options)
    if (
        is_new
        and change.added
        and base_of(glossary.store) is None
        and not {glossary.source, glossary.target} <= glossary.store.known_languages()
    ):
        done = "This would open" if options.dry_run else "Opened"
        progress.note(f"{done} a new glossary, {glossary.source}/{glossary.target}. It works with no languages added.")
    change.unchanged += merge.left_alone
    for reason, pairs in merge.held_back.items():
        progress.note(f"{file.name}: {reason} ({len(pairs):,}): {_named(pairs)}")
    _note_conflicts(glossary, merge.conflicts, options, progress)
    return Imported(
        change,
        progress.notes,
        listing.columns,
        bool(origins.exported),
        len(merge.deleted),
        merge.deleted[: options.shown],
        listing.unreviewed,
        listing.unclear,
        preview,
        len(merge.conflicts),
    )


def entries_of_file(file: TableFile, source: str, target: str, reading: Reading, progress: Progress) -> list[Edit]:
    """Returns the entries that an import of the file would give an empty glossary."""
    listing = read_listing(file, source, target, reading)
    for note in listing.notes:
        progress.note(note)
    return list(Merge(*_cleaned(file, listing.pairs, progress), Origins()).edits(lambda _: None))


def _origins(
    glossary: Glossary, name: str, action: str, rows: list[ListedPair], not_terms: list[ListedPair]
) -> Origins:
    ids = {one.id for one in (*rows, *not_terms) if one.id}
    revision = export_revision(glossary, name, ids)
    earlier = EarlierImports(glossary, action, rows, revision.change if revision else 0)
    if revision:
        return Origins(
            exported_entries(glossary, revision), glossary.corrections_since(revision.change), earlier=earlier
        )
    entries = glossary.entries(state="approved")[1] if ids else []
    return Origins(listed={fingerprint(one.source, one.target): one for one in entries}, earlier=earlier)


def _as_exported(
    file: TableFile, rows: list[ListedPair], exported: Mapping[str, GlossaryEntry], progress: Progress
) -> list[ListedPair]:
    """Restores the exported values of the cells of a CSV that a spreadsheet has only reformatted."""
    restored, reformatted = [], []
    for row in rows:
        if origin := exported.get(row.id):
            before, cells = cells_of(origin), cells_of(row)
            if own := {name: before[name] for name in before if is_reformatted(before[name], cells.get(name, ""))}:
                cells |= own
                fields = {name: cells[name] for name in row.fields}
                row = row._replace(
                    source=cells["source"], target=cells["target"], note=cells.get("note"), fields=fields
                )
                reformatted.append((row.source, row.target))
        restored.append(row)
    if reformatted:
        progress.note(
            f"{file.name}: a number, date or TRUE that a spreadsheet has only reformatted is no edit "
            f"({len(reformatted):,}): {_named(reformatted)}"
        )
    return restored


def _note_conflicts(glossary: Glossary, conflicts: list[Conflict], options: ImportOptions, progress: Progress) -> None:
    shown = max(options.shown, SHOWN_STEPS)
    names = {"source": f"term in {glossary.source}", "target": f"term in {glossary.target}"}
    outcome = "The file's value is taken" if options.prefer_file else "The glossary's value stays"
    for terms, cell, in_file, in_glossary in conflicts[:shown]:
        progress.note(
            f"Warning: a conflict in the {names.get(cell, cell)} of {' → '.join(terms)}. The file has “{in_file}”, and "
            f"since the export the glossary has “{in_glossary}”. {outcome}."
        )
    if len(conflicts) > shown:
        progress.note(f"Warning: {len(conflicts) - shown:,} more conflicts are not listed.")


def _revise(
    glossary: Glossary, plan: Callable[[Lookup], list[Edit]], action: str, options: ImportOptions
) -> tuple[Change, str | None]:
    """Makes or previews the planned change. Returns it with the preview's digest."""
    digest = xxh3_128()

    def checked_plan(lookup: Lookup) -> list[Edit]:
        edits = plan(lookup)
        if options.dry_run or options.preview:
            for edit in edits:
                met = map(lookup, filter(None, [(edit.source, edit.target), edit.replaces]))
                digest.update(ascii((edit, [one and (one.state, one.note, one.fields) for one in met])).encode())
        if options.preview not in (None, digest.hexdigest()):
            raise GlossaryChangedError(
                "the file, or an entry that it names, has changed since the preview; nothing was imported",
                request="preview it again",
            )
        return edits

    change = glossary.revise(checked_plan, action, options.dry_run, options.shown)
    return change, digest.hexdigest() if options.dry_run else None


def _ignoring(notes: dict[str, str | None]) -> list[Edit]:
    return [Edit(term, "", "ignored", note or None).cleaned() for term, note in notes.items()]


def _cleaned(file: TableFile, listed: list[ListedPair], progress: Progress) -> tuple[list[ListedPair], set[str]]:
    """Returns the rows in a glossary's spelling, and the ids of those that it cannot hold."""
    rows, unusable = [], []
    for one in listed:
        try:
            edit = Edit(one.source, one.target, "approved", one.note, one.fields).cleaned()
        except InputError:
            unusable.append(one)
        else:
            fields = edit.fields or one.fields
            rows.append(
                ListedPair(one.line, edit.source, edit.target, one.state, one.is_marked, edit.note, fields, one.id)
            )
    note_skipped(file, [one.line for one in unusable], "having a control character, or too long a note", progress)
    if unknown := [(one.source, one.target) for one in rows if one.fields and check_setting(one.fields) is None]:
        progress.note(f"{file.name}: checked as usual, since {CHECK_FIELD} is not yes, no or case: {_named(unknown)}")
    return rows, {one.id for one in unusable}


def _named(pairs: list[TermPair]) -> str:
    more = f"; and {len(pairs) - SHOWN_STEPS:,} more" if len(pairs) > SHOWN_STEPS else ""
    return "; ".join(" → ".join(pair) for pair in pairs[:SHOWN_STEPS]) + more
