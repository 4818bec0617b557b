"""The commands that read a trained pair."""

import sys
import tempfile
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from wordbridge.cli import options
from wordbridge.cli.options import option
from wordbridge.cli.output import (
    ACCURACY_HEADERS,
    TerminalProgress,
    accuracy_cells,
    print_calibration,
    print_json,
    print_scores,
    print_table,
)
from wordbridge.errors import InputError
from wordbridge.formats.dictionaries import read_groups, read_pairs, read_words
from wordbridge.formats.exports import FORMATS, Output
from wordbridge.formats.tables import TableFile
from wordbridge.pipeline.inputs import Selection
from wordbridge.store.files import replacing
from wordbridge.store.home import Store, language_code

if TYPE_CHECKING:
    from wordbridge.translate.routes import Route


def _route(store: Store, src: str, tgt: str) -> "Route":
    from wordbridge.translate.catalog import Catalog

    route = Catalog(store).route(src, tgt)
    if route.via:
        click.echo(f"{src}/{tgt} is not trained directly; answers are pivoted through {route.via}.", err=True)
    return route


def _typed(word: str) -> str:
    """Bytes that the terminal's encoding could not read become U+FFFD, and so an unknown word."""
    return word.encode(errors="surrogateescape").decode(errors="replace")


@click.command()
@options.pair
@click.argument("words", nargs=-1, required=True, type=_typed)
@option("--back-translations", is_flag=True, help="Also show what each translation translates back to.")
@options.together(options.k, options.retrieval, options.as_json, options.store)
def translate(
    src: str,
    tgt: str,
    words: list[str],
    back_translations: bool,
    k: int,
    retrieval: str | None,
    as_json: bool,
    store: Store,
) -> None:
    """Print word, translation, score, cosine, confidence and origin, parted by tabs."""
    from wordbridge.translate import Translator

    translator = Translator(_route(store, src, tgt))
    answers = [translator.translate(word, k, retrieval, back_translations=back_translations) for word in words]
    if as_json:
        print_json({"version": translator.version, "via": translator.via, "results": answers})
        return
    for answer in answers:
        if answer.matched is None:
            hint = f"; did you mean {', '.join(answer.suggestions)}?" if answer.suggestions else ""
            click.echo(f"{answer.word}: unknown word{hint}", err=True)
        for entry in answer.translations:
            cells = [answer.matched, entry.word, entry.score, entry.cosine, entry.confidence, entry.origin]
            cells += [", ".join(entry.back_translations or ())] if back_translations else []
            click.echo("\t".join("" if cell is None else str(cell) for cell in cells))


@click.command()
@options.pair
@option("--words", type=options.FILE, help="A word list. Without it, the whole vocabulary.")
@option("--top", type=click.IntRange(1), help="Only the first N words.")
@option("--min-confidence", type=click.FloatRange(0, 1), help="Drop translations less likely than this.")
@option("--mutual", is_flag=True, help="Keep only translations whose own first answer is the word.")
@option("-o", "--output", type=options.FILE, help="Write to this file, whole or not at all.")
@option("--format", "form", type=click.Choice(list(FORMATS)), help="By default tsv, or what the output's name implies.")
@options.together(options.k, options.retrieval, options.encoding, options.store)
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
    from wordbridge.pipeline.inducing import induce_entries

    suffix = output.suffix.lower().removeprefix(".") if output else ""
    form = form or (suffix if suffix in FORMATS else "tsv")
    if form == "xlsx" and output is None:
        raise InputError("a workbook needs a file; add -o NAME.xlsx")
    route, progress = _route(store, src, tgt), TerminalProgress()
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
@click.argument("file", type=options.FILE)
@option("--groups", type=options.FILE, help="A file of word and group, for accuracy by group.")
@option("--errors", "list_errors", is_flag=True, help="List every word whose first answer is wrong.")
@option("--paper-pivots", type=click.IntRange(0), help="With gc: rank among the test words and N pivots.")
@options.together(options.retrieval, options.as_json, options.encoding, options.store)
def evaluate(
    src: str,
    tgt: str,
    file: Path,
    groups: Path | None,
    list_errors: bool,
    paper_pivots: int | None,
    retrieval: str | None,
    as_json: bool,
    encoding: str,
    store: Store,
) -> None:
    """Score the served model against a dictionary."""
    from wordbridge.evaluation import evaluate as evaluation
    from wordbridge.evaluation.gold import match_pairs
    from wordbridge.evaluation.metrics import overlap_warning

    route, progress = _route(store, src, tgt), TerminalProgress()
    pairs = read_pairs(TableFile.read(file, encoding), src, tgt, progress)
    gold = match_pairs(str(file), pairs, route.source_words, route.target_words)
    labelled = read_groups(TableFile.read(groups, encoding), src, progress) if groups else []
    by_row = {row: group for word, group in labelled if (row := route.source_words.find(word)) is not None}
    report = evaluation.evaluate(route, gold, retrieval, groups=by_row, paper_pivots=paper_pivots)
    if report.overlap:
        progress.note(overlap_warning(report))
    if as_json:
        print_json(report)
        return
    print_scores([report])
    for title, parts in (("slice", report.slices), ("frequency rank", report.bands), ("group", report.groups)):
        if parts:
            click.echo()
            print_table((title, *ACCURACY_HEADERS), ([part.name, *accuracy_cells(part)] for part in parts))
    click.echo(
        f"\nHubness {report.hubness}; the worst hubs: {', '.join(f'{hub.word} ({hub.count})' for hub in report.hubs)}"
    )
    print_calibration(report)
    if list_errors:
        click.echo()
        rows = ([error.word, error.answer, ", ".join(error.expected), error.rank] for error in report.errors)
        print_table(("word", "first answer", "expected", "its rank"), rows)


@click.command()
@options.name_argument("lang")
@click.argument("word", type=_typed)
@options.together(options.k, options.as_json, options.store)
def neighbors(lang: str, word: str, k: int, as_json: bool, store: Store) -> None:
    """Print the nearest words of the same language, and their cosines."""
    from wordbridge.translate import exploring
    from wordbridge.translate.catalog import Catalog

    catalog = Catalog(store)
    language = catalog.language(lang)
    row = language.words.find(word)
    found = [] if row is None else exploring.neighbors(language, row, k, catalog.searcher)
    if row is None:
        click.echo(f"{word}: unknown word", err=True)
    if as_json:
        print_json({"neighbors": found})
        return
    for neighbor in found:
        click.echo(f"{neighbor.word}\t{neighbor.score}")


@click.command()
@options.pair
@click.argument("word", required=False, type=_typed)
@option("--id", "number", type=int, help="Show this neighbourhood, with its members' translations.")
@options.together(options.retrieval, options.as_json, options.store)
def neighborhoods(
    src: str, tgt: str, word: str | None, number: int | None, retrieval: str | None, as_json: bool, store: Store
) -> None:
    """Print a word's neighbourhoods, strongest first. Without a word, print them all."""
    from wordbridge.translate.exploring import Neighborhoods

    route = _route(store, src, tgt)
    known = Neighborhoods(route)
    if number is not None:
        members = known.translated(number, retrieval)
        if as_json:
            print_json({"id": number, "words": [one.word for one in members], "members": members})
        else:
            print_table(
                ("member", "translations"),
                ([one.word, ", ".join(entry.word for entry in one.translations)] for one in members),
            )
        return
    if word is None:
        found = [known.one(number) for number in range(len(known))]
    elif (row := route.source_words.find(word)) is None:
        click.echo(f"{word}: unknown word", err=True)
        found = []
    else:
        found = known.of_word(row)
    if as_json:
        print_json({"neighborhoods": found})
    elif found:
        print_table(("id", "weight", "words"), ([one.id, one.weight, " ".join(one.words)] for one in found))


@click.command()
@options.pair
@option("-o", "--output", type=options.FILE, required=True, help="The folder to write into.")
@option("--binary", is_flag=True, help="word2vec's binary form, in place of text.")
@options.store
def export(src: str, tgt: str, output: Path, binary: bool, store: Store) -> None:
    """Write both languages' aligned vectors in word2vec format, and their maps."""
    from wordbridge.pipeline.exporting import export_side
    from wordbridge.translate.routes import direct

    route, progress = direct(_route(store, src, tgt), "a shared space"), TerminalProgress()
    for side, language in ((route.source, src), (route.target, tgt)):
        for path in export_side(side, language, output, binary, progress):
            click.echo(path)


COMMANDS = [translate, induce, evaluate, neighbors, neighborhoods, export]
