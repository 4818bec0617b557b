"""The commands `add`, `read`, `terms`, `languages` and `pairs`."""

import sys
from pathlib import Path

import click

from wordbridge import limits
from wordbridge.cli import options
from wordbridge.cli.options import option
from wordbridge.cli.output import TerminalProgress, print_json, print_table
from wordbridge.errors import DamagedError, InputError
from wordbridge.flows.machine import Machine
from wordbridge.glossary.database import Glossary
from wordbridge.progress import Progress
from wordbridge.projects.records import base_of
from wordbridge.store.home import Store
from wordbridge.store.listing import (
    PairSummary,
    language_summary,
    lone_glossaries,
    pair_summary,
    pivot_summaries,
    space_summaries,
)
from wordbridge.store.manifests import LanguageManifest, PairManifest
from wordbridge.term_kinds import KindChoice


class _Notes(Progress):
    """Prints notes but no progress bar, which would be mixed into the printed paragraphs."""

    def note(self, message: str) -> None:
        sys.stdout.flush()
        click.echo(message, err=True)


@click.command()
@options.name_argument("lang")
@click.argument("file", required=False, type=options.FILE)
@option("--text", "texts", type=options.FILE, multiple=True, help="Documents: a file, a folder or a zip. Repeatable.")
@option("--fasttext", type=click.Choice(["wiki", "cc"]), help="Stream the public fastText vectors.")
@option(
    "--encoder", is_flag=True, help="Embed the most frequent words with the encoder. With --text, let it rank terms."
)
@option("--max-words", type=click.IntRange(2, limits.WORDS), default=limits.DEFAULT_WORDS, help="Stop after so many.")
@option("--lowercase", is_flag=True, help="Put a vector file's words in lower case; the most frequent spelling stays.")
@option("--bare-keys", is_flag=True, help="Remove marks such as those of /c/en/house and house_NOUN.")
@option("--replace", is_flag=True, help="Replace a language of this name. Trained pairs keep the old one.")
@option("--append", is_flag=True, help="Add these documents to those that the language has.")
@options.together(options.document_cap, options.encoding, options.mirror, options.machine, options.store)
def add(
    lang: str,
    file: Path | None,
    texts: tuple[Path, ...],
    fasttext: str | None,
    encoder: bool,
    max_words: int,
    lowercase: bool,
    bare_keys: bool,
    replace: bool,
    append: bool,
    document_seconds: float,
    document_megabytes: int,
    encoding: str,
    mirror: str,
    device: str,
    model: str,
    store: Store,
) -> None:
    """Add a language from documents, or from a fastText, word2vec or GloVe file."""
    from wordbridge.flows.adding import Addition
    from wordbridge.flows.reading import Cap
    from wordbridge.sources.documents import Given

    if sum(map(bool, (file, texts, fasttext, encoder and not texts))) != 1:
        raise InputError(
            "give one of: a vector FILE, --text before each document or folder, --fasttext wiki|cc, or --encoder"
        )
    if (lowercase or bare_keys) and not (file or fasttext):
        raise InputError("--lowercase and --bare-keys are for vector files")
    if append and not texts:
        raise InputError("--append is for documents, with --text")
    before = store.language_shelf(lang).current() if append else None
    addition = Addition(store, lang, max_words, replace, TerminalProgress(), None, lowercase, bare_keys)
    if file:
        version = addition.from_file(file, encoding)
    elif texts:
        given = [Given(path, str(path), encoding) for path in texts]
        cap = Cap(document_seconds, document_megabytes)
        machine = Machine(device, model) if encoder else None
        version = addition.from_texts(given, cap=cap, append=append, encoder=machine)
    elif fasttext:
        version = addition.from_fasttext(fasttext, mirror)
    else:
        version = addition.from_encoder(model, device)
    if version == before:
        click.echo(f"{lang} has all these documents already, and stays at version {version.id}.")
        return
    manifest = LanguageManifest.of(version)
    unit = "words and phrases" if texts else "words"
    click.echo(f"Added {lang}, version {version.id}: {manifest.words:,} {unit} of {manifest.dimensions} dimensions.")


@click.command()
@options.name_argument("lang")
@options.paths_argument("PATH...")
@option("--places", is_flag=True, help="Put each paragraph's document, and its id in a bilingual file, before it.")
@options.together(options.document_cap, options.encoding)
@option("--home", metavar="FOLDER", hidden=True, expose_value=False)  # Scripts give every command their store.
def read(
    lang: str, paths: tuple[Path, ...], places: bool, document_seconds: float, document_megabytes: int, encoding: str
) -> None:
    """Print the paragraphs of documents as `add --text` reads them, one on each line."""
    from wordbridge.flows.reading import Cap, read_paragraphs
    from wordbridge.sources.documents import Given

    given = [Given(path, str(path), encoding) for path in paths]
    for paragraph in read_paragraphs(lang, given, _Notes(), Cap(document_seconds, document_megabytes)):
        place = f"{' '.join(paragraph.document.split())}\t{paragraph.id or ''}\t" if places else ""
        sys.stdout.write(f"{place}{paragraph.text}\n")


@click.command()
@options.name_argument("lang")
@option("--text", "texts", type=options.FILE, multiple=True, help="List these documents' terms, with no store.")
@option("--top", type=click.IntRange(1), default=100, help="How many.")
@options.term_kind
@option("--encoder", is_flag=True, help="With --text, let the encoder help to rank them.")
@options.partner
@options.together(
    options.examples, options.as_json, options.document_cap, options.encoding, options.machine, options.store
)
def terms(
    lang: str,
    texts: tuple[Path, ...],
    top: int,
    kind: KindChoice,
    encoder: bool,
    partner: str | None,
    examples: bool,
    as_json: bool,
    document_seconds: float,
    document_megabytes: int,
    encoding: str,
    device: str,
    model: str,
    store: Store,
) -> None:
    """Print the terms of a language's documents, or of its pair's, and their counts, the likeliest first."""
    if texts:
        from wordbridge.flows.reading import Cap
        from wordbridge.flows.terms import terms_in_documents
        from wordbridge.sources.documents import Given

        given, cap = [Given(path, str(path), encoding) for path in texts], Cap(document_seconds, document_megabytes)
        machine = Machine(device, model) if encoder else None
        found = terms_in_documents(lang, given, top, TerminalProgress(), cap, machine, kind=kind)
    elif encoder:
        raise InputError("a stored language's terms are ranked already; give --encoder to `add --text`")
    else:
        from wordbridge.translate.catalog import Catalog
        from wordbridge.translate.term_lists import term_list

        _, found = term_list(Catalog(store), lang, partner).page(0, top, kind)
    if as_json:
        print_json({"terms": found})
        return
    for term in found:
        first_example = term.examples[:1] if examples else []
        click.echo("\t".join([term.term, str(term.count), *first_example]))


@click.command()
@options.together(options.as_json, options.store)
def languages(as_json: bool, store: Store) -> None:
    """List the store's languages."""
    summaries = [language_summary(store, name) for name in store.languages()]
    if as_json:
        print_json({"languages": summaries})
    elif summaries:
        rows = (
            [one.name, one.version, one.words, one.dimensions, one.problem or one.origin, one.licence]
            for one in summaries
        )
        print_table(("language", "version", "words", "dimensions", "origin", "licence"), rows)
    else:
        click.echo(f"{store.home} has no languages; add one with `wordbridge add LANG FILE`.", err=True)


@click.command()
@options.together(options.as_json, options.store)
def pairs(as_json: bool, store: Store) -> None:
    """List the store's pairs. Each serves both directions."""
    summaries = []
    for src, tgt in store.pairs():
        try:
            version = store.pair(src, tgt)
            absence = Glossary(store, src, tgt).error_if_missing()
            summaries.append(pair_summary(version, PairManifest.of(version), str(absence) if absence else None))
        except DamagedError as error:
            summaries.append(PairSummary(src=src, tgt=tgt, problem=str(error)))
    pivots = pivot_summaries(store.pairs(), space_summaries(store))
    glossaries = lone_glossaries(store.glossaries(), store.pairs(), pivots)
    if as_json:
        print_json({"pairs": summaries, "pivots": pivots, "glossaries": glossaries})
    elif summaries or pivots or glossaries:
        rows: list[list[object]] = [
            [
                one.src,
                one.tgt,
                one.version,
                _method_label(one),
                one.p_at_1,
                one.problem or (one.verdict and one.verdict.status),
            ]
            for one in summaries
        ]
        rows += [[one.src, one.tgt, None, f"through {', '.join(one.via)}", None, None] for one in pivots]
        rows += [[one.src, one.tgt, None, "only a glossary", None, None] for one in glossaries]
        print_table(("source", "target", "version", "method", "P@1", "verdict"), rows)
        for one in summaries:
            if one.older_than:
                click.echo(
                    f"{one.src}/{one.tgt} is older than its language{'s' if len(one.older_than) > 1 else ''} "
                    f"{' and '.join(one.older_than)}; `wordbridge train {one.src} {one.tgt}` brings it up to date."
                )
    else:
        click.echo(f"{store.home} has no pairs; make one with `wordbridge train SRC TGT`.", err=True)
    if base := base_of(store):
        click.echo(f"It also answers from its base; see `wordbridge pairs --project {base.project}`.", err=True)


def _method_label(pair: PairSummary) -> str | None:
    return f"memory + {pair.method}" if pair.has_model and pair.segments else pair.method


COMMANDS = [add, read, terms, languages, pairs]
