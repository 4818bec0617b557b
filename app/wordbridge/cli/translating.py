"""`translate`, `induce` and `export`."""

import sys
import tempfile
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from wordbridge.cli import options
from wordbridge.cli.opening import open_route, typed_word
from wordbridge.cli.options import option
from wordbridge.cli.output import TerminalProgress, print_json
from wordbridge.errors import InputError
from wordbridge.flows.selection import Selection
from wordbridge.formats.dictionaries import read_words
from wordbridge.formats.exports import FORMATS, Output
from wordbridge.formats.tables import TableFile
from wordbridge.spelling.codes import language_code
from wordbridge.store.files import replacing
from wordbridge.store.home import Store

if TYPE_CHECKING:
    from wordbridge.translate import Answer


@click.command()
@options.pair
@click.argument("words", nargs=-1, required=True, type=typed_word)
@option("--back-translations", is_flag=True, help="Also show what each translation translates back to.")
@options.together(options.k, options.retrieval, options.guess, options.distinct, options.as_json, options.store)
def translate(src: str, tgt: str, words: list[str], as_json: bool, store: Store, **selection: Any) -> None:
    """Print word, translation, score, cosine, confidence and origin, parted by tabs."""
    from wordbridge.translate import Translator

    translator = Translator(open_route(store, src, tgt))
    answers = [translator.translate(word, **selection) for word in words]
    if as_json:
        print_json({"version": translator.version, "via": translator.via, "results": answers})
        return
    for answer in answers:
        _print_answer(answer, selection["guess"])


def _print_answer(answer: "Answer", guess: bool) -> None:
    hint = f"; did you mean {', '.join(answer.suggestions)}?" if answer.suggestions else ""
    if answer.status == "unknown":
        click.echo(f"{answer.word}: unknown word{'' if guess else ' (--guess tries it anyway)'}{hint}", err=True)
    elif answer.status == "guessed":
        parts = f" ({' + '.join(part.word for part in answer.parts)})" if answer.parts else ""
        click.echo(f"{answer.word}: not in the vocabulary; guessed from: {answer.basis}{parts}{hint}", err=True)
    for entry in answer.translations:
        cells = [answer.matched or answer.word, entry.word, entry.score, entry.cosine, entry.confidence, entry.origin]
        cells += [] if entry.back_translations is None else [", ".join(entry.back_translations)]
        click.echo("\t".join("" if cell is None else str(cell) for cell in cells))
    if not answer.translations:
        for part in answer.parts or ():
            _print_answer(part, guess)


@click.command()
@options.pair
@option("--words", type=options.FILE, help="A word list. Without it, the whole vocabulary.")
@option("--top", type=click.IntRange(1), help="Only the first N words.")
@option("--min-confidence", type=click.FloatRange(0, 1), help="Drop translations less likely than this.")
@option("--mutual", is_flag=True, help="Keep only translations whose own first answer is the word.")
@option("-o", "--output", type=options.FILE, help="Write to this file, whole or not at all.")
@option("--format", "form", type=click.Choice(list(FORMATS)), help="By default tsv, or what the output's name implies.")
@options.together(options.k, options.retrieval, options.guess, options.distinct, options.encoding, options.store)
def induce(
    src: str,
    tgt: str,
    words: Path | None,
    top: int | None,
    output: Path | None,
    form: str | None,
    encoding: str,
    store: Store,
    **selection: Any,
) -> None:
    """Write a dictionary: source, target and score, best first."""
    from wordbridge.flows.inducing import induce_entries

    suffix = output.suffix.lower().removeprefix(".") if output else ""
    form = form or (suffix if suffix in FORMATS else "tsv")
    if form == "xlsx" and output is None:
        raise InputError("a workbook needs a file; add -o NAME.xlsx")
    route, progress = open_route(store, src, tgt), TerminalProgress()
    listed = read_words(TableFile.read(words, encoding), src, route.source_words.has, progress) if words else None
    entries = induce_entries(route, listed, top, Selection.model_construct(**selection), progress)
    with _opened(output) as stream, tempfile.TemporaryDirectory() as scratch:
        FORMATS[form].write(entries, Output(stream, language_code(src), language_code(tgt), Path(scratch)))
        stream.flush()


def _opened(output: Path | None) -> Any:
    if output is None or str(output) == "-":
        return nullcontext(sys.stdout.buffer)
    # A pipe or a device cannot be replaced.
    return output.open("wb") if output.exists() and not output.is_file() else replacing(output.resolve())


@click.command()
@options.pair
@option("-o", "--output", type=options.FILE, required=True, help="The folder to write into.")
@option("--binary", is_flag=True, help="word2vec's binary form, in place of text.")
@options.store
def export(src: str, tgt: str, output: Path, binary: bool, store: Store) -> None:
    """Write both languages' aligned vectors in word2vec format, and their maps."""
    from wordbridge.flows.exporting import export_side
    from wordbridge.translate.direct import direct

    route, progress = direct(open_route(store, src, tgt), "a shared space"), TerminalProgress()
    for side, language in ((route.source, src), (route.target, tgt)):
        for path in export_side(side, language, output, binary, progress):
            click.echo(path)


COMMANDS = [translate, induce, export]
