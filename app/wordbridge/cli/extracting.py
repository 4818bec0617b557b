"""`extract` and `concordance`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from wordbridge import limits
from wordbridge.cli import options
from wordbridge.cli.opening import open_route, typed_word
from wordbridge.cli.options import option
from wordbridge.cli.output import TerminalProgress, print_json
from wordbridge.cli.saving import chosen_format, write_pieces
from wordbridge.errors import InputError
from wordbridge.flows.machine import Machine
from wordbridge.flows.training.run import Dictionary
from wordbridge.formats.dictionaries import Reading
from wordbridge.formats.tables import TableFile
from wordbridge.store.home import Store

if TYPE_CHECKING:
    from wordbridge.translate.concordance import Mark


@click.command()
@options.pair
@click.argument("path", type=options.FILE)
@click.argument("second", metavar="[PATH]", required=False, type=options.FILE)
@option("--dictionary", type=options.FILE, help="A glossary that you have already. Its pairs come first.")
@option("--encoder", is_flag=True, help="Also use the multilingual encoder, for terms that no segment has.")
@option("--top", type=click.IntRange(1), default=limits.EXTRACTED_TERMS, help="How many terms.")
@option("--replace", is_flag=True, help="Forget the documents that the two languages have, and begin anew.")
@option("--force", is_flag=True, help="Write the terms even if the verdict is `failed`.")
@options.together(options.output, options.document_cap, options.encoding, options.reading, options.machine)
@options.store
def extract(
    src: str,
    tgt: str,
    path: Path,
    second: Path | None,
    dictionary: Path | None,
    encoder: bool,
    top: int,
    replace: bool,
    force: bool,
    output: Path | None,
    form: str | None,
    document_seconds: float,
    document_megabytes: int,
    encoding: str,
    reading: Reading,
    device: str,
    model: str,
    store: Store,
) -> None:
    """Make a glossary from bilingual files (one PATH), or from each language's documents (two).

    A PATH is a file, a folder or a zip. Run it again with more files, and they join the earlier ones.
    """
    from wordbridge.flows import extracting
    from wordbridge.flows.extraction import Extraction
    from wordbridge.flows.reading import Cap
    from wordbridge.sources.documents import Given

    form, progress = chosen_format(form, output), TerminalProgress()
    if output and not output.parent.is_dir():
        raise InputError(f"{output}: there is no folder {output.parent}")
    first, other = ([Given(one, str(one), encoding)] if one else [] for one in (path, second))
    pairs = (
        Dictionary.read(TableFile.read(dictionary, encoding), src, tgt, progress, reading=reading)
        if dictionary
        else None
    )
    files, texts = ([], (first, other)) if second else (first, ([], []))
    cap = Cap(document_seconds, document_megabytes)
    extraction = Extraction(src, tgt, files, texts, pairs, encoder, top, replace, force, cap=cap)
    outcome = extracting.extract(store, extraction, Machine(device, model), progress)
    write_pieces(extracting.term_file(store, extraction, form, progress), output)
    progress.note("\n  ".join([f"Verdict: {outcome.verdict.status}", *outcome.verdict.reasons]))
    written = f" to {output}" if output else ""
    progress.note(f"Wrote {outcome.terms:,} terms{written}. {src}/{tgt} is at version {outcome.version}.")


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

    found = Translator(open_route(store, src, tgt)).concordance(term, translation, offset=offset, limit=limit)
    if as_json:
        print_json(found)
        return
    rivals = ", ".join(f"{one.word} in {one.segments:,}" for one in found.translations)
    click.echo(f"{term} is in {found.segments:,} segments{': ' if rivals else ''}{rivals}.", err=True)
    for line in found.lines:
        sides = _marked(line.source, line.source_marks), _marked(line.target, line.target_marks)
        click.echo("\t".join([*sides, " ".join(line.document.split()), str(line.unit or "")]))
    if (shown := offset + len(found.lines)) < found.total:
        click.echo(f"{found.total - shown:,} more; --offset {shown} or --limit shows them.", err=True)


def _marked(text: str, marks: "list[Mark]") -> str:
    for mark in reversed(marks):
        text = f"{text[: mark.start]}{click.style(f'[{text[mark.start : mark.end]}]', bold=True)}{text[mark.end :]}"
    return text


COMMANDS = [extract, concordance]
