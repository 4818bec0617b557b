"""The commands `translate`, `induce` and `export`."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from wordbridge import limits
from wordbridge.cli import options
from wordbridge.cli.opening import open_direction, typed_word
from wordbridge.cli.options import option
from wordbridge.cli.output import TerminalProgress, print_json
from wordbridge.cli.saving import chosen_format, write_pieces
from wordbridge.errors import InputError
from wordbridge.flows.selection import Selection
from wordbridge.formats.tables import TableFile
from wordbridge.formats.word_lists import read_words
from wordbridge.store.home import Store
from wordbridge.term_kinds import KindChoice

if TYPE_CHECKING:
    from wordbridge.translate import Answer

filters = options.together(
    option("--min-confidence", type=click.FloatRange(0, 1), help="Drop translations less likely than this."),
    option("--mutual", is_flag=True, help="Keep only translations whose own first answer is the word."),
)


@click.command()
@options.pair
@click.argument("words", nargs=-1, required=True, type=typed_word)
@option("--back-translations", is_flag=True, help="Also show what each translation translates back to.")
@filters
@options.together(
    options.k, options.retrieval, options.guess, options.distinct, options.examples, options.as_json, options.store
)
def translate(src: str, tgt: str, words: list[str], as_json: bool, store: Store, **selection: Any) -> None:
    """Print word, translation, score, cosine, confidence and origin, separated by tabs."""
    from wordbridge.translate import Translator

    translator = Translator(open_direction(store, src, tgt))
    answers = [translator.translate(word, **selection) for word in words]
    if as_json:
        print_json({"version": translator.version, "via": translator.via, "results": answers})
        return
    for answer in answers:
        _print_answer(answer, selection["guess"], selection["examples"])


def _print_answer(answer: "Answer", guess: bool, examples: bool) -> None:
    hint = f"; did you mean {', '.join(answer.suggestions)}?" if answer.suggestions else ""
    if answer.status == "unknown":
        click.echo(f"{answer.word}: unknown word{'' if guess else ' (--guess tries it anyway)'}{hint}", err=True)
    elif answer.status == "guessed":
        parts = f" ({' + '.join(part.word for part in answer.parts)})" if answer.parts else ""
        click.echo(f"{answer.word}: not in the vocabulary; guessed from: {answer.basis}{parts}{hint}", err=True)
    if answer.segments:
        counts = ", ".join(f"{one.word} in {one.segments:,}" for one in answer.translations if one.segments)
        lead = f"{counts} of" if counts else "in"
        click.echo(f"{answer.word}: {lead} {answer.segments:,} segments", err=True)
    for entry in answer.translations:
        cells = [
            answer.term or answer.matched or answer.word,
            entry.word,
            entry.score,
            entry.cosine,
            entry.confidence,
            entry.origin,
        ]
        if entry.back_translations is not None:
            cells.append(", ".join(entry.back_translations))
        if examples:
            cells += [entry.source_example or answer.example, entry.example]
        if entry.project:
            cells.append(entry.project)
        click.echo("\t".join("" if cell is None else str(cell) for cell in cells))
    if not answer.translations:
        for part in answer.parts or ():
            _print_answer(part, guess, examples)


@click.command()
@options.pair
@option("--words", type=options.FILE, help="A word list. Without it, the whole vocabulary.")
@option("--terms", is_flag=True, help="The terms of the source documents, the subject's own first.")
@options.term_kind
@options.only_new
@option("--unreviewed", is_flag=True, help="Only the words that you have not judged yet.")
@option("--headwords", is_flag=True, help="One entry for each lemma, with no function words or names.")
@option("--top", type=click.IntRange(1), help="Only the first N words.")
@option(
    "-k",
    type=click.IntRange(1, limits.K),
    help="Translations per word. By default 10, but solr and tbx get your own pairs, or else the first answer.",
)
@filters
@option("--unanswered", is_flag=True, help="Also list the words that got no answer.")
@options.together(options.output, options.retrieval, options.guess, options.distinct, options.examples)
@options.together(options.encoding, options.store)
def induce(
    src: str,
    tgt: str,
    words: Path | None,
    terms: bool,
    kind: KindChoice,
    only_new: bool,
    unreviewed: bool,
    top: int | None,
    unanswered: bool,
    output: Path | None,
    form: str | None,
    encoding: str,
    store: Store,
    **selection: Any,
) -> None:
    """Write a dictionary: source, target and score, best first."""
    from wordbridge.flows.inducing import Export, WordsToTranslate

    form = chosen_format(form, output)
    if words and (terms or only_new or kind != "term"):
        raise InputError("give either --words or --terms")
    direction, progress = open_direction(store, src, tgt), TerminalProgress()
    listed = read_words(TableFile.read(words, encoding), src, direction.source_words.has, progress) if words else None
    chosen = WordsToTranslate.chosen(direction, listed, top, terms, unreviewed, only_new, selection["headwords"], kind)
    write_pieces(
        Export(src, tgt, form, unanswered).pieces(chosen, Selection.model_construct(**selection), progress), output
    )


@click.command()
@options.together(options.name_argument("src", required=False), options.name_argument("tgt", required=False))
@option("--space", help="In place of a pair: every member of this space.")
@option("-o", "--output", type=options.FILE, required=True, help="The folder to write into.")
@option("--binary", is_flag=True, help="word2vec's binary form, in place of text.")
@options.store
def export(src: str | None, tgt: str | None, space: str | None, output: Path, binary: bool, store: Store) -> None:
    """Write the aligned vectors of a pair or a space in word2vec format, and their maps."""
    from wordbridge.flows import exporting
    from wordbridge.translate.catalog import Catalog

    if src and tgt:
        model = open_direction(store, src, tgt, with_base=False).required_model("a shared space")
        sides = {src: model.source, tgt: model.target}
    elif space and not src:
        sides = Catalog(store).space(space).members
    else:
        raise click.UsageError("give SRC and TGT, or --space NAME")
    for path in exporting.export(store, sides, output, binary, TerminalProgress()):
        click.echo(path)


COMMANDS = [translate, induce, export]
