"""The `consistency` command."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click
import orjson

from wordbridge import limits
from wordbridge.cli import options
from wordbridge.cli.opening import open_direction
from wordbridge.cli.options import option
from wordbridge.cli.output import TerminalProgress
from wordbridge.cli.saving import write_pieces
from wordbridge.errors import InputError
from wordbridge.flows.memories.requests import Extraction, ExtractOptions
from wordbridge.memory.report import Inconsistency
from wordbridge.progress import counted
from wordbridge.store.home import Store


@click.command()
@options.pair
@options.paths_argument("[PATH]...", required=False)
@option("--translations", type=options.FILE, help="The translated documents, if each PATH is in SRC only.")
@option("--examples", type=click.IntRange(0), default=limits.VARIANT_EXAMPLES, help="Segments shown for each variant.")
@options.together(options.output_as(["text", "jsonl"]), options.document_cap, options.encoding, options.store)
def consistency(
    src: str,
    tgt: str,
    paths: tuple[Path, ...],
    translations: Path | None,
    examples: int,
    output: Path | None,
    form: str | None,
    encoding: str,
    store: Store,
    **cap: Any,
) -> None:
    """List the terms and the identical strings that are translated in several ways, the most harmful first.

    A PATH is a bilingual file, a folder or a zip, and needs no store. With no PATH, the pair's memory is read.
    """
    from wordbridge.flows.memories.consistency import inconsistencies_in_files
    from wordbridge.sources.documents import Given
    from wordbridge.translate.consistency import inconsistencies

    if translations and not paths:
        raise click.UsageError("--translations needs the PATH of the originals too")
    if output and not output.parent.is_dir():
        raise InputError(f"{output}: there is no folder {output.parent}")
    progress, given = TerminalProgress(), [Given(one, str(one), encoding) for one in paths]
    if given:
        files = Extraction(
            src,
            tgt,
            options=options.checked(ExtractOptions, **cap),
            files=[] if translations else given,
            texts=(given, [Given(translations, str(translations), encoding)]) if translations else ([], []),
        )
        found = inconsistencies_in_files(files, examples, progress)
    else:
        found = inconsistencies(open_direction(store, src, tgt, with_base=False), examples, progress)
    if form == "jsonl" or (form is None and output and output.suffix.lower() == ".jsonl"):
        write_pieces((orjson.dumps(one, option=orjson.OPT_APPEND_NEWLINE) for one in found), output)
    else:
        write_pieces((f"{line}\n".encode(errors="replace") for one in found for line in _lines(one)), output)
    terms = sum(one.kind == "term" for one in found)
    progress.note(f"Translated in several ways: {counted(terms, 'term')} and {counted(len(found) - terms, 'segment')}.")


def _lines(found: Inconsistency) -> Iterator[str]:
    yield f"{found.kind}: {found.source}"
    for variant in found.variants:
        yield f"  {variant.target} ({counted(variant.segments, 'segment')})"
        for example in variant.examples:
            place = " ".join(example.document.split()) + (f", unit {example.unit}" if example.unit else "")
            yield f"    {place}" if found.kind == "segment" else f"    {place}: {example.source} → {example.target}"


COMMANDS = [consistency]
