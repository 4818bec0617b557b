"""`annotate` and `check`."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
import orjson

from wordbridge.cli import options
from wordbridge.cli.options import option
from wordbridge.cli.output import TerminalProgress
from wordbridge.cli.saving import write_pieces
from wordbridge.errors import InputError
from wordbridge.store.home import Store

if TYPE_CHECKING:
    from wordbridge.flows.checking import Text
    from wordbridge.terminology.termbase import Termbase

FINDINGS_STATUS = 3
_output = option("-o", "--output", type=options.FILE, help="Write to this file, whole or not at all.")


def _format(*names: str) -> options.Decorator:
    return option(
        "--format", "form", type=click.Choice(names), help="By default text, or what the output's name implies."
    )


@click.command()
@options.pair
@click.argument("path", type=options.FILE)
@options.together(_output, _format("text", "jsonl"), options.document_cap, options.encoding, options.store)
def annotate(
    src: str, tgt: str, path: Path, output: Path | None, form: str | None, encoding: str, store: Store, **cap: Any
) -> None:
    """Find the glossary's terms in a text or a document, in any inflection.

    Prints line, start, end, the words as written, the term, and its approved and rejected translations, parted by
    tabs. For a folder, the document comes first. PATH may be - for standard input.
    """
    from wordbridge.flows.checking import texts_at
    from wordbridge.flows.reading import Cap

    termbase = _termbase(store, src, tgt)
    texts = texts_at(_or_input(path), src, encoding, TerminalProgress(), Cap(*_seconds_and_megabytes(cap)))
    uses = _uses(termbase, texts, has_documents=path.is_dir() or path.suffix.lower() == ".zip")
    if _chosen(form, output, ("jsonl",)) == "jsonl":
        write_pieces((orjson.dumps(use, option=orjson.OPT_APPEND_NEWLINE) for use in uses), output)
    else:
        write_pieces(map(_row, uses), output)


@click.command()
@options.pair
@click.argument("paths", metavar="PATH [PATH]", nargs=-1, required=True, type=options.FILE)
@options.together(_output, _format("text", "jsonl", "xlsx"), options.document_cap, options.encoding, options.store)
def check(
    src: str,
    tgt: str,
    paths: tuple[Path, ...],
    output: Path | None,
    form: str | None,
    encoding: str,
    store: Store,
    **cap: Any,
) -> None:
    """Check a translation against the glossary. Exits with 3 if there are findings.

    Give bilingual files (PO, XLIFF, TMX, a table) or a folder of them, or else an original and its translation.
    """
    from wordbridge.flows.checking import segments_at
    from wordbridge.flows.reading import Cap
    from wordbridge.terminology.checking import Check
    from wordbridge.terminology.reports import report, summary

    chosen = _chosen(form, output, ("jsonl", "xlsx"))
    run, progress = Check(_termbase(store, src, tgt)), TerminalProgress()
    segments = segments_at(list(map(_or_input, paths)), src, tgt, encoding, progress, Cap(*_seconds_and_megabytes(cap)))
    has_files = len(paths) > 1 or paths[0].is_dir()
    write_pieces(report(run, run.findings(segments), chosen, has_files), output)
    if output or chosen != "text":
        click.echo(summary(run), err=True)
    if run.count:
        click.get_current_context().exit(FINDINGS_STATUS)


def _termbase(store: Store, src: str, tgt: str) -> "Termbase":
    from wordbridge.translate.catalog import Catalog

    termbase = Catalog(store).termbase(src, tgt).latest()
    if not len(termbase):
        click.echo(f"The glossary of {src}/{tgt} is empty; `wordbridge glossary import` fills it.", err=True)
    return termbase


def _chosen(form: str | None, output: Path | None, by_suffix: tuple[str, ...]) -> Any:
    suffix = output.suffix.lower().removeprefix(".") if output else ""
    form = form or (suffix if suffix in by_suffix else "text")
    if form == "xlsx" and output is None:
        raise InputError("a workbook needs a file; add -o NAME.xlsx")
    return form


def _or_input(path: Path) -> Path:
    from wordbridge.flows.checking import STANDARD_INPUT

    return STANDARD_INPUT if str(path) == "-" else path


def _seconds_and_megabytes(cap: dict[str, Any]) -> tuple[float, int]:
    return cap["document_seconds"], cap["document_megabytes"]


def _uses(termbase: "Termbase", texts: Iterable["Text"], has_documents: bool) -> Iterator[dict[str, Any]]:
    """Yields each use with its line, and with its place in the whole text."""
    for name, paragraphs in texts:
        document = {"document": name} if has_documents else {}
        line, offset = 1, 0
        for paragraph in paragraphs:
            counted = 0
            for one in termbase.annotate(paragraph):
                line, counted = line + paragraph.count("\n", counted, one.start), one.start
                yield {
                    **document,
                    "line": line,
                    "start": offset + one.start,
                    "end": offset + one.end,
                    "text": paragraph[one.start : one.end],
                    "term": one.term,
                    "approved": one.approved,
                    "rejected": one.rejected,
                }
            line, offset = line + paragraph.count("\n", counted) + 1, offset + len(paragraph) + 1


def _row(use: dict[str, Any]) -> bytes:
    use |= {
        "text": " ".join(use["text"].split()),
        "approved": "; ".join(use["approved"]),
        "rejected": "; ".join(use["rejected"]),
    }
    return "\t".join(map(str, use.values())).encode(errors="replace") + b"\n"


COMMANDS = [annotate, check]
