"""The commands `extract`, `documents` and `concordance`."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from wordbridge.cli import options
from wordbridge.cli.opening import open_direction, typed_word
from wordbridge.cli.options import option
from wordbridge.cli.output import TerminalProgress, print_json, print_table
from wordbridge.cli.saving import chosen_format, write_pieces
from wordbridge.errors import InputError
from wordbridge.flows.machine import Machine
from wordbridge.flows.memories.requests import Extraction, ExtractOptions
from wordbridge.flows.saving import check_is_closed
from wordbridge.flows.training.run import Dictionary
from wordbridge.formats.dictionaries import Reading
from wordbridge.formats.tables import TableFile
from wordbridge.progress import counted
from wordbridge.store.holdings import listed_documents
from wordbridge.store.home import Store

if TYPE_CHECKING:
    from wordbridge.translate.concordance import Mark


@click.command()
@options.pairs
@options.paths_argument("PATH [PATH]...")
@option("--dictionary", type=options.FILE, help="A glossary that you have already. Its entries go into the pair's.")
@options.together(options.flags(ExtractOptions), options.output, options.encoding, options.reading, options.machine)
@options.store
def extract(
    src: str,
    targets: list[str],
    paths: tuple[Path, ...],
    dictionary: Path | None,
    output: Path | None,
    form: str | None,
    encoding: str,
    reading: Reading,
    device: str,
    model: str,
    store: Store,
    **flags: Any,
) -> None:
    """Make a glossary from bilingual files (one PATH), or from each language's documents (two).

    A PATH is a file, a folder or a zip. Run it again with more files, and they join the pair's earlier ones.

    Several targets, such as de,es,ru, get one file. With documents, give the originals and a PATH for each target.
    """
    from wordbridge.flows.bilingual_inputs import paths_by_target
    from wordbridge.flows.memories import extracting
    from wordbridge.glossary.multilingual_import import readings_by_target
    from wordbridge.sources.documents import Given

    chosen, progress = options.checked(ExtractOptions, **flags), TerminalProgress()
    if output and not output.parent.is_dir():
        raise InputError(f"{output}: there is no folder {output.parent}")
    if output and output.is_file():
        check_is_closed(output)
    table = TableFile.read(dictionary, encoding) if dictionary else None
    readings = readings_by_target(table, src, targets, reading) if table else {}
    form, extractions = chosen_format(form, output, default="csv" if len(targets) > 1 else "tsv"), []
    for tgt, own in paths_by_target(paths, src, targets, encoding).items():
        if len(own) > 2:
            raise click.UsageError("give one PATH of bilingual files, or the originals and then each translation")
        first, *second = ([Given(one, str(one), encoding)] for one in own)
        extractions.append(
            Extraction(
                src,
                tgt,
                options=chosen,
                files=[] if second else first,
                texts=(first, second[0]) if second else ([], []),
                dictionary=Dictionary.read(table, src, tgt, progress, reading=readings[tgt]) if table else None,
                format=form,
            )
        )
    # Standard output waits for the end, since a reader that stops early must not stop the run.
    printed: list[bytes] = []
    is_file = output is not None and str(output) != "-"
    deliver = partial(write_pieces, output=output) if is_file else printed.extend
    outcomes = extracting.extract_together(store, extractions, Machine(device, model), progress, deliver)
    write_pieces(printed, None)
    written = f" to {output}" if is_file else ""
    for tgt, outcome in zip(targets, outcomes, strict=True):
        progress.note("\n  ".join([f"Verdict: {outcome.verdict.status}", *outcome.verdict.reasons]))
        wrote = f"Wrote {counted(outcome.terms, 'term')}{written}. " if len(targets) == 1 else ""
        progress.note(f"{wrote}{src}/{tgt} is at version {outcome.version}.")
    if len(targets) > 1:
        progress.note(f"Wrote the terms of {', '.join(targets)}{written}.")


@click.command()
@options.pair
@click.option(
    "--remove",
    "removed",
    metavar="NAME_OR_ID",
    multiple=True,
    help="Build the pair without this document, and erase its text. It cannot be undone. Repeatable.",
)
@options.together(options.as_json, options.machine, options.store)
def documents(
    src: str, tgt: str, removed: tuple[str, ...], as_json: bool, device: str, model: str, store: Store
) -> None:
    """List the documents of a pair, or take some out of it."""
    if removed:
        from wordbridge.jobs.erasing import remove_documents

        removal = remove_documents(store, (src, tgt), removed, Machine(device, model), TerminalProgress())
        if as_json:
            print_json(removal)
        elif removal.version:
            click.echo(f"{src}/{tgt} is at version {removal.version}.")
        return
    listed = listed_documents(store.pair(src, tgt))
    if as_json:
        for one in listed:
            click.echo(one.model_dump_json(include={"id", "name", "segments", "added", "languages"}))
    elif listed:
        rows = (
            [
                one.id,
                " ".join(one.name.split()),
                "+".join(one.languages),
                one.segments,
                f"{one.added:%Y-%m-%d %H:%M} UTC",
            ]
            for one in listed
        )
        print_table(("id", "name", "languages", "segments", "added"), rows)
    else:
        click.echo(f"{src}/{tgt} has no documents; `wordbridge extract {src} {tgt} PATH` adds some.", err=True)


@click.command()
@options.pair
@click.argument("term", type=typed_word)
@click.argument("translation", required=False, type=typed_word)
@option("--limit", type=click.IntRange(0), default=20, help="How many segments.")
@option("--offset", type=click.IntRange(0), default=0, help="How many to skip.")
@options.together(options.as_json, options.store)
def concordance(
    src: str, tgt: str, term: str, translation: str | None, limit: int, offset: int, as_json: bool, store: Store
) -> None:
    """Print the segments that have a term: source, target, document and unit, with the term [marked] on both sides."""
    from wordbridge.translate import Translator

    found = Translator(open_direction(store, src, tgt)).concordance(term, translation, offset=offset, limit=limit)
    if as_json:
        print_json(found)
        return
    counts = ", ".join(f"{one.word} in {one.segments:,}" for one in found.translations)
    click.echo(f"{term} is in {found.segments:,} segments{': ' if counts else ''}{counts}.", err=True)
    for line in found.lines:
        sides = _marked(line.source, line.source_marks), _marked(line.target, line.target_marks)
        click.echo("\t".join([*sides, " ".join(line.document.split()), str(line.unit or "")]))
    if (shown := offset + len(found.lines)) < found.total:
        click.echo(f"{found.total - shown:,} more; --offset {shown} or --limit shows them.", err=True)


def _marked(text: str, marks: "list[Mark]") -> str:
    for mark in reversed(marks):
        text = f"{text[: mark.start]}{click.style(f'[{text[mark.start : mark.end]}]', bold=True)}{text[mark.end :]}"
    return text


COMMANDS = [extract, documents, concordance]
