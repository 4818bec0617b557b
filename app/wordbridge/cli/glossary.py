"""The `glossary` command and its subcommands."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import get_args

import click

from wordbridge.cli import options
from wordbridge.cli.options import option
from wordbridge.cli.output import print_json, print_table
from wordbridge.cli.saving import chosen_format, write_pieces
from wordbridge.errors import NotFoundError
from wordbridge.formats.dictionaries import Reading
from wordbridge.formats.statuses import admitted_field
from wordbridge.formats.tables import TableFile
from wordbridge.glossary.check_settings import CheckSetting, as_fields
from wordbridge.glossary.database import SHOWN_STEPS, Glossary
from wordbridge.glossary.entries import Change, Edit, Step, Wanted
from wordbridge.glossary.exporting import GLOSSARY_FORMATS, exported_together
from wordbridge.glossary.importing import Imported, ImportOptions
from wordbridge.glossary.multilingual_import import import_together
from wordbridge.store.home import Store

entry = options.together(options.pair, click.argument("term"), click.argument("translation"))
note = option("--note", help="Why. Without it, an entry keeps the note that it has.")
check = option(
    "--check",
    type=click.Choice(get_args(CheckSetting)),
    help="Whether `check` uses the entry. With case, only in its own letter case.",
)


@click.group()
def glossary() -> None:
    """Keep your own approved and rejected translations of a pair. They count in both directions."""


def _edit(
    store: Store,
    src: str,
    tgt: str,
    term: str,
    translation: str,
    state: Wanted,
    note: str | None = None,
    check: CheckSetting | None = None,
    admitted: bool | None = None,
) -> None:
    fields = as_fields(check) if check else {}
    if admitted is not None:
        fields[admitted_field(tgt)] = "yes" if admitted else ""
    change = Glossary.open(store, src, tgt).apply([Edit(term, translation, state, note, fields)])
    if change.id is None and state == "removed":
        raise NotFoundError(
            f"the glossary has no entry {term} → {translation} in exactly that spelling; see `glossary export`"
        )
    click.echo(f"{_describe_step(change.steps[0])} (change {change.id})" if change.id else f"It is {state} already.")


@glossary.command()
@option("--admitted/--preferred", default=None, help="An admitted translation never leads a preferred one.")
@options.together(entry, note, check, options.store)
def approve(
    src: str,
    tgt: str,
    term: str,
    translation: str,
    admitted: bool | None,
    note: str | None,
    check: CheckSetting | None,
    store: Store,
) -> None:
    """Put a translation first, in exactly this spelling."""
    _edit(store, src, tgt, term, translation, "approved", note, check, admitted)


@glossary.command()
@options.together(entry, note, check, options.store)
def reject(
    src: str, tgt: str, term: str, translation: str, note: str | None, check: CheckSetting | None, store: Store
) -> None:
    """Never offer this translation."""
    _edit(store, src, tgt, term, translation, "rejected", note, check)


@glossary.command()
@options.together(entry, options.store)
def remove(src: str, tgt: str, term: str, translation: str, store: Store) -> None:
    """Take an entry out, so that the model's answers count again."""
    _edit(store, src, tgt, term, translation, "removed")


@glossary.command()
@options.pairs
@click.argument("terms", metavar="[TERM]...", nargs=-1)
@option("--remove", is_flag=True, help="Let them be terms again.")
@options.together(note, options.store)
def ignore(src: str, targets: list[str], terms: tuple[str, ...], remove: bool, note: str | None, store: Store) -> None:
    """Mark words of SRC as not terms, so that lists and Review leave them out. With none, print those that are."""
    glossaries = [Glossary.open(store, src, tgt) for tgt in targets]
    if not terms:
        if remove or note:
            raise click.UsageError("name a TERM")
        for term in dict.fromkeys(one.source for own in glossaries for one in own.entries(state="ignored")[1]):
            click.echo(term)
        return
    edits = [Edit(term, "", "removed" if remove else "ignored", note) for term in terms]
    changes = {own.target: own.apply(edits) for own in glossaries}
    if remove and not any(change.id for change in changes.values()):
        listing = f"glossary ignore {src} {','.join(targets)}"
        raise NotFoundError(f"none of these is ignored in exactly that spelling; see `{listing}`")
    for tgt, change in changes.items():
        pair = f"{src}/{tgt}: " if len(targets) > 1 else ""
        unchanged = "Not ignored." if remove else "Ignored already."
        click.echo(pair + (f"{_summary(change)} (change {change.id})" if change.id else unchanged))


@glossary.command("import")
@options.pairs
@click.argument("file", type=options.FILE)
@option("--dry-run", is_flag=True, help="Only list all that it would add, change and skip.")
@option("--remove-deleted", is_flag=True, help="Remove the entries whose rows have been deleted from an export.")
@option("--every-row", is_flag=True, help="Take all of this glossary's own export, and not only the edits in it.")
@option("--prefer-file", is_flag=True, help="Take the file's value where the glossary has changed the same cell.")
@option("--stop-list", is_flag=True, help="The file is a list of words of SRC that are not terms.")
@options.together(options.reading, options.encoding, options.store)
def import_(
    src: str,
    targets: list[str],
    file: Path,
    dry_run: bool,
    remove_deleted: bool,
    every_row: bool,
    prefer_file: bool,
    stop_list: bool,
    reading: Reading,
    encoding: str,
    store: Store,
) -> None:
    """Add a dictionary file's pairs, or the edits in an export, as one change.

    With several targets, such as de,es,ru, each pair gets a change. If the file is refused for one, none changes.
    """
    shown = sys.maxsize if dry_run else SHOWN_STEPS
    chosen = ImportOptions(reading, dry_run, remove_deleted, every_row, shown, stop_list, prefer_file=prefer_file)
    glossaries = [Glossary.open_or_begin(store, src, tgt) for tgt in targets]
    for tgt, imported in import_together(glossaries, TableFile.read(file, encoding), chosen).items():
        if len(targets) > 1:
            click.echo(f"{src}/{tgt}:")
        _print_import(imported, src, tgt, dry_run)


def _print_import(imported: Imported, src: str, tgt: str, dry_run: bool) -> None:
    change = imported.change
    for step in change.steps:
        click.echo(_describe_step(step))
    if more := change.added + change.changed + change.removed - len(change.steps):
        click.echo(f"… and {more:,} more, which are not listed.")
    for text in [*imported.notes, *_advice(imported)]:
        click.echo(text, err=True)
    done = "Would add {:,}, change {:,}{} and skip {:,}" if dry_run else "Added {:,}, changed {:,}{} and skipped {:,}"
    removed = f", {'remove' if dry_run else 'removed'} {change.removed:,}" if change.removed else ""
    kept = "that were not edited" if imported.is_edited_export else "that the glossary already has"
    undoing = f" `wordbridge glossary undo {src} {tgt}` takes it back." if change.id else ""
    click.echo(f"{done.format(change.added, change.changed, removed, change.unchanged)} {kept}.{undoing}")


def _advice(imported: Imported) -> Iterator[str]:
    """Yields what the user can do about the rows that had no effect."""
    if imported.unreviewed:
        yield "Mark the right rows as approved in a status column, or add --approve-all."
    if imported.unclear:
        yield "Part a list with semicolons, or add --commas list or --commas text."
    if imported.conflicts:
        yield "In a conflict the glossary's value stays, unless you add --prefer-file."
    if imported.is_edited_export:
        yield "The file is this glossary's own export, so only its edits count. With --every-row, all its rows do."
    if imported.deleted:
        yield f"Deleted from the file, but still in the glossary ({imported.deleted:,}). --remove-deleted removes them:"
        yield from (f"  {one.source} → {one.target}" for one in imported.deleted_entries)
        if more := imported.deleted - len(imported.deleted_entries):
            yield f"  … and {more:,} more, which --dry-run lists."


@glossary.command()
@options.together(options.pairs, options.output_as(GLOSSARY_FORMATS), options.store)
def export(src: str, targets: list[str], output: Path | None, form: str | None, store: Store) -> None:
    """Write every entry with its state, note, time and fields.

    muse and solr have only the approved. pairs has one for each term, as DeepL and other engines take them.
    Several targets, such as de,es,ru, go into one xlsx, csv or TBX file. The default is then csv.
    """
    form = chosen_format(form, output, default="csv" if len(targets) > 1 else "tsv")
    write_pieces(exported_together([Glossary.open(store, src, tgt) for tgt in targets], form), output)


@glossary.command()
@options.pair
@option("--top", type=click.IntRange(1, 10**9), default=50, help="How many changes.")
@options.together(options.as_json, options.store)
def history(src: str, tgt: str, top: int, as_json: bool, store: Store) -> None:
    """List the changes, newest first."""
    changes = Glossary.open(store, src, tgt).history(0, top)
    if as_json:
        print_json({"changes": changes})
        return
    rows = ([one.id, one.time, one.author, one.action, _summary(one), "yes" if one.undone else ""] for one in changes)
    print_table(("change", "time", "author", "action", "what it did", "undone"), rows)


@glossary.command()
@options.pair
@option(
    "--change",
    type=click.IntRange(1, 2**62),
    help="Its number in the history. By default, the latest that is not undone.",
)
@options.store
def undo(src: str, tgt: str, change: int | None, store: Store) -> None:
    """Take a change back."""
    done = Glossary.open(store, src, tgt).undo(change)
    click.echo(f"Undid change {done.action.split()[-1]}. {_summary(done)}")


def _describe_step(step: Step) -> str:
    parts: list[str] = [step.after or "removed"]
    if step.before not in (None, step.after):
        parts.append(f"was {step.before}")
    elif step.before:
        parts = [f"still {step.after}"]
    if step.after:
        for one in step.differences:
            parts.append(f"{one.name} {_quoted(one.after)}" + (f" (was {_quoted(one.before)})" if step.before else ""))
    return f"{' → '.join(filter(None, (step.source, step.target)))}: {', '.join(parts)}"


def _quoted(text: str) -> str:
    text = " ".join(text.split())
    if not text:
        return "empty"
    return f"“{text[:79]}…”" if len(text) > 80 else f"“{text}”"


def _summary(change: Change) -> str:
    if change.added + change.changed + change.removed == 1:
        return _describe_step(change.steps[0])
    return f"{change.added:,} added, {change.changed:,} changed, {change.removed:,} removed"


COMMANDS = [glossary]
