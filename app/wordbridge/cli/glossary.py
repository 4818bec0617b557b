"""`glossary` and its commands."""

from pathlib import Path

import click

from wordbridge.cli import options
from wordbridge.cli.options import option
from wordbridge.cli.output import TerminalProgress, print_json, print_table
from wordbridge.cli.saving import chosen_format, write_pieces
from wordbridge.errors import NotFoundError
from wordbridge.formats.tables import TableFile
from wordbridge.glossary import exchange
from wordbridge.glossary.database import Glossary
from wordbridge.glossary.entries import Change, Edit, Step, Wanted
from wordbridge.store.home import Store

entry = options.together(options.pair, click.argument("term"), click.argument("translation"))
note = option("--note", help="Why. Without it, an entry keeps the note that it has.")


@click.group()
def glossary() -> None:
    """Keep your own approved and rejected translations of a pair. They count in both directions."""


def _edit(
    store: Store, src: str, tgt: str, term: str, translation: str, state: Wanted, note: str | None = None
) -> None:
    change = Glossary.open(store, src, tgt).apply([Edit(term, translation, state, note)])
    if change.id is None and state == "removed":
        raise NotFoundError(
            f"the glossary has no entry {term} → {translation} in exactly that spelling; see `glossary export`"
        )
    click.echo(f"{_step(change.steps[0])} (change {change.id})" if change.id else f"It is {state} already.")


@glossary.command()
@options.together(entry, note, options.store)
def approve(src: str, tgt: str, term: str, translation: str, note: str | None, store: Store) -> None:
    """Put a translation first, in exactly this spelling."""
    _edit(store, src, tgt, term, translation, "approved", note)


@glossary.command()
@options.together(entry, note, options.store)
def reject(src: str, tgt: str, term: str, translation: str, note: str | None, store: Store) -> None:
    """Never offer this translation."""
    _edit(store, src, tgt, term, translation, "rejected", note)


@glossary.command()
@options.together(entry, options.store)
def remove(src: str, tgt: str, term: str, translation: str, store: Store) -> None:
    """Take an entry out, so that the model speaks again."""
    _edit(store, src, tgt, term, translation, "removed")


@glossary.command("import")
@options.pair
@click.argument("file", type=options.FILE)
@option("--dry-run", is_flag=True, help="Only say what it would add, change and skip.")
@options.together(options.encoding, options.store)
def import_(src: str, tgt: str, file: Path, dry_run: bool, encoding: str, store: Store) -> None:
    """Add a dictionary file's pairs, with their statuses and notes, as one change."""
    change = exchange.import_file(
        Glossary.open(store, src, tgt), TableFile.read(file, encoding), dry_run, TerminalProgress()
    )
    for step in change.steps:
        click.echo(_step(step))
    done = "Would add {:,}, change {:,} and skip {:,}" if dry_run else "Added {:,}, changed {:,} and skipped {:,}"
    undoing = f" `wordbridge glossary undo {src} {tgt}` takes it back." * bool(change.id)
    click.echo(f"{done.format(change.added, change.changed, change.unchanged)} that the glossary already has.{undoing}")


@glossary.command()
@options.together(options.pair, options.output, options.store)
def export(src: str, tgt: str, output: Path | None, form: str | None, store: Store) -> None:
    """Write every entry with its state, note and time. muse and solr have only the approved."""
    write_pieces(exchange.exported(Glossary.open(store, src, tgt), chosen_format(form, output)), output)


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
    rows = ([one.id, one.time, one.action, _summary(one), "yes" * one.undone] for one in changes)
    print_table(("change", "time", "action", "what it did", "undone"), rows)


@glossary.command()
@options.pair
@option(
    "--change", type=click.IntRange(1, 2**62), help="Its number in the history. By default, the latest that stands."
)
@options.store
def undo(src: str, tgt: str, change: int | None, store: Store) -> None:
    """Take a change back."""
    done = Glossary.open(store, src, tgt).undo(change)
    click.echo(f"Undid change {done.action.split()[-1]}. {_summary(done)}")


def _step(step: Step) -> str:
    done = "removed" if step.after is None else "a new note" if step.after == step.before else step.after
    return f"{step.source} → {step.target}: {done}" + f", was {step.before}" * (step.before not in (None, step.after))


def _summary(change: Change) -> str:
    if change.added + change.changed + change.removed == 1:
        return _step(change.steps[0])
    return f"{change.added:,} added, {change.changed:,} changed, {change.removed:,} removed"


COMMANDS = [glossary]
