"""The public functions. They convert Python's values for the flows, and the flows' results back."""

import logging
import os
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any, Protocol, runtime_checkable

from numpy.typing import ArrayLike

from wordbridge import limits
from wordbridge.errors import InputError, describe_os_error
from wordbridge.flows.aligning.membership import Alignment
from wordbridge.flows.child import Child
from wordbridge.flows.machine import Machine
from wordbridge.flows.memories.requests import Extraction, ExtractOptions, Outcome, Removal
from wordbridge.flows.reading import Cap, read_paragraphs
from wordbridge.flows.saving import save
from wordbridge.flows.training.run import Dictionary, Run, TrainOptions
from wordbridge.formats.dictionaries import Reading
from wordbridge.formats.tables import TableFile
from wordbridge.glossary.multilingual_import import readings_by_target
from wordbridge.memory.report import Inconsistency
from wordbridge.progress import Noting, Progress
from wordbridge.projects.records import open_project
from wordbridge.scores import WORST_FIRST
from wordbridge.settings import Settings, parse_options, pop_fields
from wordbridge.sources.documents import Given, Paragraph
from wordbridge.store.holdings import listed_documents
from wordbridge.store.home import Store, target_names
from wordbridge.store.manifests import LanguageManifest, PairDocument, PairManifest, SpaceManifest
from wordbridge.store.shelf import Version
from wordbridge.store.terms import Term
from wordbridge.term_kinds import KindChoice
from wordbridge.training.results import Added, Aligned, Extracted, Scores, Trained, scores_of

log = logging.getLogger("wordbridge.training")

File = str | os.PathLike[str]
Pairs = File | Iterable[tuple[str, str]] | Mapping[str, str]


@runtime_checkable
class KeyedVectors(Protocol):
    """Word vectors in the form of gensim's `KeyedVectors`."""

    index_to_key: Any
    vectors: Any


class _Logged(Progress):
    def note(self, message: str) -> None:
        log.info("%s", message)


def add(
    lang: str,
    vectors: File | KeyedVectors | ArrayLike | None = None,
    *,
    words: Iterable[str] | None = None,
    text: File | Sequence[File] | None = None,
    max_words: int = limits.DEFAULT_WORDS,
    lowercase: bool = False,
    bare_keys: bool = False,
    replace: bool = False,
    append: bool = False,
    encoder: bool = False,
    encoding: str = "utf-8",
    document_seconds: float = limits.DOCUMENT_SECONDS,
    document_megabytes: int = limits.DOCUMENT_MEGABYTES,
    home: File | None = None,
    project: str | None = None,
) -> Added:
    """Adds a language from a vector file, gensim's `KeyedVectors`, a matrix with its `words`, or documents.

    The `words` of a matrix are in order of frequency. `append` adds documents to those that the language has. `encoder`
    lets the encoder help to rank their terms.
    """
    from wordbridge.flows.adding import Addition

    if (vectors is None) == (not text):
        raise InputError("give either vectors or text")
    if (append or encoder) and not text:
        raise InputError("append and encoder are for text")
    if not 2 <= max_words <= limits.WORDS:
        raise InputError(f"max_words must be from 2 to {limits.WORDS:,}")
    progress = Noting(_Logged())
    addition = Addition(open_project(home, project), lang, max_words, replace, progress, None, lowercase, bare_keys)
    with _naming_files():
        if text:
            cap, machine = Cap(document_seconds, document_megabytes), Machine() if encoder else None
            version = addition.from_texts(_given(text, encoding), cap=cap, append=append, encoder=machine)
        elif isinstance(vectors, str | os.PathLike):
            version = addition.from_file(Path(vectors), encoding)
        elif isinstance(vectors, KeyedVectors):
            version = addition.from_matrix(
                list(map(str, vectors.index_to_key)), vectors.vectors[: len(vectors.index_to_key)]
            )
        elif words is None or isinstance(words, str):
            raise InputError("a matrix needs `words`: a list with one for each row")
        else:
            version = addition.from_matrix(list(words), vectors)
    manifest = LanguageManifest.of(version)
    return Added(version.id, manifest.words, manifest.dimensions, progress.notes)


def read(
    lang: str,
    text: File | Sequence[File],
    *,
    encoding: str = "utf-8",
    document_seconds: float = limits.DOCUMENT_SECONDS,
    document_megabytes: int = limits.DOCUMENT_MEGABYTES,
) -> Iterator[Paragraph]:
    """Yields the paragraphs of documents as `add` reads them. What is skipped is logged."""
    with _naming_files():
        yield from read_paragraphs(lang, _given(text, encoding), _Logged(), Cap(document_seconds, document_megabytes))


def terms(
    lang: str,
    text: File | Sequence[File],
    top: int = 100,
    *,
    kind: KindChoice = "term",
    encoder: bool = False,
    encoding: str = "utf-8",
    document_seconds: float = limits.DOCUMENT_SECONDS,
    document_megabytes: int = limits.DOCUMENT_MEGABYTES,
) -> list[Term]:
    """Returns the likeliest terms of documents, however short they are. It needs no store."""
    from wordbridge.flows.terms import terms_in_documents

    if top < 1:
        raise InputError("top must be at least 1")
    cap, machine = Cap(document_seconds, document_megabytes), Machine() if encoder else None
    with _naming_files():
        return terms_in_documents(lang, _given(text, encoding), top, _Logged(), cap, machine, kind=kind)


def consistency(
    src: str,
    tgt: str,
    files: File | Sequence[File],
    *,
    translations: File | Sequence[File] | None = None,
    examples: int = limits.VARIANT_EXAMPLES,
    encoding: str = "utf-8",
    document_seconds: float = limits.DOCUMENT_SECONDS,
    document_megabytes: int = limits.DOCUMENT_MEGABYTES,
) -> list[Inconsistency]:
    """Returns the terms and the segments that files translate in several ways. It needs no store.

    The `files` are bilingual, or else they are the originals of `translations`.
    """
    from wordbridge.flows.memories.consistency import inconsistencies_in_files

    given = _given(files, encoding)
    extraction = Extraction(
        src,
        tgt,
        options=ExtractOptions(document_seconds=document_seconds, document_megabytes=document_megabytes),
        files=[] if translations else given,
        texts=(given, _given(translations, encoding)) if translations else ([], []),
    )
    with _naming_files():
        return inconsistencies_in_files(extraction, examples, _Logged())


def _given(text: File | Sequence[File], encoding: str) -> list[Given]:
    paths = [text] if isinstance(text, str | os.PathLike) else text
    return [Given(Path(path), os.fspath(path), encoding) for path in paths]


def train(
    src: str,
    tgt: str,
    dictionary: Pairs | None = None,
    *,
    test: Pairs | None = None,
    encoding: str = "utf-8",
    reading: Reading | None = None,
    device: str = "auto",
    model: str = "",
    home: File | None = None,
    project: str | None = None,
    **options: Any,
) -> Trained:
    """Trains the pair and serves the new version. Raises if the run fails, or its version is worse than the served one.

    With no `dictionary`, the served version's is carried on. `options` are the command's other flags: `again`,
    `force`, `method`, `seed` and so on.
    """
    chosen, progress = parse_options(TrainOptions, str, **pop_fields(TrainOptions, options)), Noting(_Logged())
    settings = parse_options(Settings, str, **options)
    seeds, gold = (
        None if pairs is None else _dictionary(pairs, src, tgt, encoding, progress, own)
        for pairs, own in ((dictionary, reading), (test, None))
    )
    run = Run(src, tgt, settings=settings, options=chosen, dictionary=seeds, test=gold)
    version = _fit("wordbridge.flows.training.train", "train", open_project(home, project), run, Machine(device, model))
    manifest = PairManifest.of(version)
    assert manifest.verdict is not None
    held_out, tested = (scores_of(reports[0]) if reports else None for reports in (manifest.held_out, manifest.test))
    return Trained(
        version.id, manifest.verdict.status, manifest.verdict.reasons, held_out, tested, progress.notes + manifest.notes
    )


def extract(
    src: str,
    tgt: str,
    text: File | Sequence[File],
    translations: File | Sequence[File] | None = None,
    *,
    output: File | None = None,
    dictionary: Pairs | None = None,
    encoding: str = "utf-8",
    reading: Reading | None = None,
    device: str = "auto",
    model: str = "",
    home: File | None = None,
    project: str | None = None,
    **options: Any,
) -> Extracted:
    """Makes a glossary from bilingual files or, with `translations`, from each language's documents.

    The files join any documents that the pair has. The name of `output` tells its format. `options` are the command's
    other flags: `top`, `replace`, `only_new`, `encoder` and so on.
    """
    return extract_several(
        src,
        [tgt],
        text,
        None if translations is None else {tgt: translations},
        output=output,
        dictionary=dictionary,
        encoding=encoding,
        reading=reading,
        device=device,
        model=model,
        home=home,
        project=project,
        **options,
    )[tgt]


def extract_several(
    src: str,
    targets: str | Iterable[str],
    text: File | Sequence[File],
    translations: Mapping[str, File | Sequence[File]] | None = None,
    *,
    output: File | None = None,
    dictionary: Pairs | None = None,
    encoding: str = "utf-8",
    reading: Reading | None = None,
    device: str = "auto",
    model: str = "",
    home: File | None = None,
    project: str | None = None,
    **options: Any,
) -> dict[str, Extracted]:
    """Runs `extract` for several `targets`, such as `de,es,ru`. `translations` and the results are by target."""
    from wordbridge.formats.exports import FORMATS

    store, given, names = open_project(home, project), _given(text, encoding), target_names(targets)
    chosen, suffix = parse_options(ExtractOptions, str, **options), Path(output or "").suffix.lower().removeprefix(".")
    if translations is not None and set(translations) != set(names):
        raise InputError(f"give the translations of each of {', '.join(names)}, and of no other language")
    if len(names) > 1 and not isinstance(dictionary, str | os.PathLike | None):
        raise InputError("a list of pairs has one target language; give the dictionary as a file")
    readings, logs = dict.fromkeys(names, reading or Reading()), {tgt: Noting(_Logged()) for tgt in names}
    if len(names) > 1 and isinstance(dictionary, str | os.PathLike):
        with _naming_files():
            readings = readings_by_target(TableFile.read(Path(dictionary), encoding), src, names, reading or Reading())
    default_format = "csv" if len(names) > 1 else "tsv"
    extractions = [
        Extraction(
            src,
            tgt,
            options=chosen,
            files=given if translations is None else [],
            texts=([], []) if translations is None else (given, _given(translations[tgt], encoding)),
            dictionary=None
            if dictionary is None
            else _dictionary(dictionary, src, tgt, encoding, logs[tgt], readings[tgt]),
            format=suffix if suffix in FORMATS else default_format,
        )
        for tgt in names
    ]
    deliver = None if output is None else partial(_save, store, Path(output))
    with _naming_files():
        arguments = store, extractions, Machine(device, model), _Logged(), deliver
        outcomes = _call("wordbridge.flows.memories.extracting", "extract_together", *arguments)
    return {
        one.target: _extracted(store, one, outcome, logs[one.target].notes)
        for one, outcome in zip(extractions, outcomes, strict=True)
    }


def _extracted(store: Store, extraction: Extraction, outcome: Outcome, notes: list[str]) -> Extracted:
    from wordbridge.flows.memories.term_files import term_selection
    from wordbridge.translate import Translator
    from wordbridge.translate.catalog import Catalog

    chosen = extraction.options
    translator = Translator(Catalog(store).direction(extraction.source, extraction.target).own)
    answers = translator.induce(
        translator.terms(chosen.top, only_new=chosen.only_new, kind=chosen.kind), **term_selection("xlsx").options()
    )
    return Extracted(
        outcome.version,
        outcome.verdict.status,
        outcome.verdict.reasons,
        outcome.segments.segments if outcome.segments else 0,
        [answer for answer in answers if answer.translations],
        outcome.new_terms,
        outcome.gone_terms,
        {one.term: (one.before, one.after) for one in outcome.changed},
        outcome.skipped,
        notes + outcome.notes,
        outcome.replaced,
    )


def _save(store: Store, path: Path, pieces: list[bytes]) -> None:
    save(store, {path: pieces}, _Logged())


def documents(src: str, tgt: str, *, home: File | None = None, project: str | None = None) -> list[PairDocument]:
    """Returns the documents of the pair's served version, oldest first."""
    return listed_documents(open_project(home, project).pair(src, tgt))


def remove_documents(
    src: str,
    tgt: str,
    names: str | Iterable[str],
    *,
    device: str = "auto",
    model: str = "",
    home: File | None = None,
    project: str | None = None,
) -> Removal:
    """Takes documents out of a pair by their names or ids, and erases their text. This cannot be undone."""
    asked = [names] if isinstance(names, str) else list(names)
    if not asked:
        raise InputError("name a document to remove")
    arguments = open_project(home, project), (src, tgt), asked, Machine(device, model), _Logged()
    return _call("wordbridge.jobs.erasing", "remove_documents", *arguments)


def align(
    name: str,
    languages: Iterable[str],
    dictionaries: Mapping[tuple[str, str], Pairs] | None = None,
    *,
    refit: bool = False,
    force: bool = False,
    if_better: bool = True,
    encoding: str = "utf-8",
    reading: Reading | None = None,
    device: str = "auto",
    home: File | None = None,
    project: str | None = None,
) -> Aligned:
    """Puts the languages into the space `name`. Its present members keep their maps, unless `refit` is set."""
    if isinstance(languages, str):
        raise InputError("align takes a list of languages")
    progress = Noting(_Logged())
    given = [
        (src, tgt, _dictionary(pairs, src, tgt, encoding, progress, reading))
        for (src, tgt), pairs in (dictionaries or {}).items()
    ]
    run = Alignment(name, list(languages), given, refit, force, if_better=if_better)
    version = _fit("wordbridge.flows.aligning.align", "align", open_project(home, project), run, Machine(device))
    manifest = SpaceManifest.of(version)
    verdicts = {member.language: member.verdict.status for member in manifest.members}
    worst = min(verdicts.values(), key=WORST_FIRST.index)
    reasons = {member.language: member.verdict.reasons for member in manifest.members}
    return Aligned(version.id, worst, verdicts, reasons, progress.notes + manifest.notes)


def evaluate(
    src: str,
    tgt: str,
    dictionary: Pairs,
    *,
    retrieval: str | None = None,
    guess: bool = False,
    encoding: str = "utf-8",
    reading: Reading | None = None,
    home: File | None = None,
    project: str | None = None,
) -> Scores:
    """Scores the served model alone: neither the glossary nor the training dictionary answers."""
    gold = _dictionary(dictionary, src, tgt, encoding, _Logged(), reading)
    return scores_of(
        _call("wordbridge.flows.scoring", "score", open_project(home, project), src, tgt, gold, retrieval, guess)
    )


def _dictionary(
    pairs: Pairs, src: str, tgt: str, encoding: str, progress: Progress, reading: Reading | None
) -> Dictionary:
    if isinstance(pairs, str | os.PathLike):
        with _naming_files():
            return Dictionary.read(TableFile.read(Path(pairs), encoding), src, tgt, progress, reading=reading)
    return Dictionary.of(pairs.items() if isinstance(pairs, Mapping) else pairs)


def _fit(module: str, function: str, *arguments: object) -> Version:
    return _call(module, function, *arguments, _Logged())


def _call(module: str, function: str, *arguments: object) -> Any:
    """Calls a flow's function, on macOS in a child process.

    On macOS, torch and FAISS crash in one process, and the caller's process may have loaded either.
    """
    if sys.platform != "darwin":
        return getattr(import_module(module), function)(*arguments)
    with Child("training") as child:
        return child.call(module, function, *arguments)


@contextmanager
def _naming_files() -> Iterator[None]:
    """Turns the error of a missing or unreadable file into an `InputError` that names the file."""
    try:
        yield
    except (FileNotFoundError, IsADirectoryError, PermissionError) as error:
        raise InputError(describe_os_error(error)) from error
