"""The commands `expand` and `annotate`."""

import io
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
import orjson

from wordbridge import limits
from wordbridge.cli import options
from wordbridge.cli.opening import or_standard_input, pivot_note, typed_word
from wordbridge.cli.options import option
from wordbridge.cli.output import TerminalProgress
from wordbridge.cli.saving import chosen_format, write_pieces
from wordbridge.errors import TooLargeError
from wordbridge.formats.text import codec_name, decode
from wordbridge.store.home import Store

if TYPE_CHECKING:
    from wordbridge.flows.annotation_inputs import NamedText
    from wordbridge.terminology.termbase import Termbase
    from wordbridge.translate.catalog import Catalog


@click.command()
@options.pair
@click.argument("query", required=False, type=typed_word)
@option("--queries", type=options.FILE, help="A file with a query on each line, or - for standard input.")
@options.together(options.output_file, options.encoding, options.store)
def expand(
    src: str, tgt: str, query: str | None, queries: Path | None, output: Path | None, encoding: str, store: Store
) -> None:
    """Give each term of a search query weighted alternatives in the target language.

    Prints a line of JSON for each query, with its terms and the whole as a Lucene query.
    """
    from wordbridge.translate.catalog import Catalog
    from wordbridge.translate.translator import Translator

    if (query is None) == (queries is None):
        raise click.UsageError("give either QUERY or --queries FILE")
    asked = _read_queries(queries, encoding) if queries else [query or ""]
    catalog = Catalog(store)
    direction = catalog.direction(src, tgt)
    if direction.via:
        click.echo(pivot_note(src, tgt, direction.via), err=True)
    expanded = map(Translator(direction, termbase=catalog.termbase(src, tgt)).expand, asked)
    write_pieces((orjson.dumps(one, option=orjson.OPT_APPEND_NEWLINE) for one in expanded), output)


@click.command()
@options.pair
@click.argument("path", type=options.FILE)
@option("--new-terms", type=options.FILE, help="Also write the text's terms that the glossary lacks, as a word list.")
@option("--top", type=click.IntRange(1), default=100, help="How many new terms.")
@option("--every-word", is_flag=True, help="Give each word or known phrase its lemma and its translations.")
@option("-k", type=click.IntRange(1, limits.K), default=limits.EVERY_WORD_K, help="Translations per word.")
@options.together(options.output_as(["text", "jsonl"]), options.document_cap, options.encoding, options.store)
def annotate(
    src: str,
    tgt: str,
    path: Path,
    new_terms: Path | None,
    top: int,
    every_word: bool,
    k: int,
    output: Path | None,
    form: str | None,
    encoding: str,
    store: Store,
    document_seconds: float,
    document_megabytes: int,
) -> None:
    """Find the glossary's terms in a text or a document, in any inflection.

    Prints line, start, end, the words as written, the term, and its approved and rejected translations, parted by
    tabs. For a folder, the document comes first. PATH may be - for standard input.

    With --every-word, it prints line, start, end, the word, its lemma and its translations. A bilingual file then gets
    a line for each string, with its id.
    """
    from wordbridge.flows import word_lines
    from wordbridge.flows.annotation_inputs import strings_at, texts_at
    from wordbridge.flows.reading import Cap
    from wordbridge.translate import TextWord, Translator
    from wordbridge.translate.catalog import Catalog

    catalog, progress = Catalog(store), TerminalProgress()
    termbase = catalog.termbase(src, tgt).latest() if every_word else _termbase(catalog, src, tgt)
    texts: Iterable[NamedText] = texts_at(
        or_standard_input(path), src, encoding, progress, Cap(document_seconds, document_megabytes)
    )
    if new_terms:
        from wordbridge.flows import new_terms as listing

        texts = list(texts)
        whole = "\n".join(paragraph for text in texts for paragraph in text.paragraphs)
        found = listing.new_terms(catalog, src, tgt, whole, top)
        write_pieces(listing.word_list(found, src, tgt, new_terms.suffix), new_terms)
        progress.note(f"Wrote {len(found):,} new terms to {new_terms}. Review on the page takes it as a word list.")
    has_documents = path.is_dir() or path.suffix.lower() == ".zip"
    if every_word:
        translator = Translator(catalog.direction(src, tgt), termbase=catalog.termbase(src, tgt))

        def words_of(text: str) -> list[TextWord]:
            return translator.annotate(text, every_word=True, k=k)

        if strings := strings_at(path, src, tgt, encoding, progress):
            lines = word_lines.of_strings(strings, words_of)
        else:
            lines = _with_positions(lambda paragraph: map(vars, words_of(paragraph)), texts, has_documents)
    else:
        lines = _with_positions(partial(_uses, termbase), texts, has_documents)
    if chosen_format(form, output, ("jsonl",), "text") == "jsonl":
        write_pieces((orjson.dumps(line, option=orjson.OPT_APPEND_NEWLINE) for line in lines), output)
    else:
        write_pieces(map(word_lines.row if every_word else _row, lines), output)


def _read_queries(path: Path, encoding: str) -> list[str]:
    """Returns a file's lines. An empty line is a query too, so that each answer is on the line of its query."""
    text = decode(or_standard_input(path).read_bytes(), str(path), codec_name(encoding))
    lines = [line.removesuffix("\n") for line in io.StringIO(text, newline=None)]
    for number, line in enumerate(lines, 1):
        if len(line) > limits.QUERY_LETTERS:
            raise TooLargeError(f"{path}, line {number}: a query may have at most {limits.QUERY_LETTERS:,} characters")
    return lines


def _termbase(catalog: "Catalog", src: str, tgt: str) -> "Termbase":
    termbase = catalog.termbase(src, tgt).latest()
    if not len(termbase):
        click.echo(f"The glossary of {src}/{tgt} is empty; `wordbridge glossary import` fills it.", err=True)
    return termbase


def _uses(termbase: "Termbase", paragraph: str) -> Iterator[dict[str, Any]]:
    for one in termbase.uses(paragraph):
        yield {
            "start": one.start,
            "end": one.end,
            "text": paragraph[one.start : one.end],
            "term": one.term,
            "approved": one.approved,
            "rejected": one.rejected,
            **({"projects": one.projects} if one.projects else {}),
        }


def _with_positions(
    find: Callable[[str], Iterable[dict[str, Any]]], texts: Iterable["NamedText"], has_documents: bool
) -> Iterator[dict[str, Any]]:
    """Yields what is found in each paragraph with its line, and with its place in the whole text."""
    for name, paragraphs in texts:
        document = {"document": name} if has_documents else {}
        line, offset = 1, 0
        for paragraph in paragraphs:
            counted = 0
            for one in find(paragraph):
                line, counted = line + paragraph.count("\n", counted, one["start"]), one["start"]
                yield {**document, "line": line, **one, "start": offset + one["start"], "end": offset + one["end"]}
            line, offset = line + paragraph.count("\n", counted) + 1, offset + len(paragraph) + 1


def _row(use: dict[str, Any]) -> bytes:
    use |= {
        "text": " ".join(use["text"].split()),
        "approved": "; ".join(use["approved"]),
        "rejected": "; ".join(use["rejected"]),
    }
    if "projects" in use:
        use["projects"] = "; ".join(use["projects"].values())
    return "\t".join(map(str, use.values())).encode(errors="replace") + b"\n"


COMMANDS = [expand, annotate]
