"""Keeps documents as a corpus, and lists the terms of a text with no store."""

import tempfile
from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path

from wordbridge import limits
from wordbridge.flows.machine import SMALL_ENCODER, Machine
from wordbridge.flows.reading import Cap, open_documents
from wordbridge.progress import SILENT, Progress, counted, first_few
from wordbridge.sources.documents import Given, Paragraph
from wordbridge.sources.documents.walking import ReadDocument
from wordbridge.store.corpus import FOLDER, CorpusFiles
from wordbridge.store.terms import Term
from wordbridge.term_kinds import KindChoice
from wordbridge.texts.corpus import Corpus
from wordbridge.texts.corpus_writer import CorpusWriter
from wordbridge.texts.termhood import Encode, TextAnalysis
from wordbridge.texts.terms import CorpusTerms
from wordbridge.texts.writing import term_table

# The bar is low: a short text gives little evidence for any term, and a doubtful term only stands late in the list.
LISTED_CHANCE = 0.03


def keep_documents(
    language: str,
    documents: Iterable[ReadDocument],
    folder: Path,
    progress: Progress,
    earlier: CorpusFiles | None = None,
) -> Corpus:
    """Writes a corpus into a language's folder, and says what was read."""
    with CorpusWriter(folder / FOLDER, language) as writer:
        if earlier:
            writer.take(earlier, earlier.documents)
        known, repeats = {document.checksum for document in writer.documents}, []
        for document in documents:
            if document.checksum in known:
                repeats.append(document.name)
            else:
                known.add(document.checksum)
                writer.add(document.name, document.checksum, document.paragraphs, document.units, document.code_spans)
        writer.foreign.check()
        corpus = writer.finish()
    note_repeats(repeats, progress)
    if note := writer.foreign.note():
        progress.note(note)
    words, count = int(corpus.counts.sum()), len(writer.documents)
    if earlier:
        added = counted(count - len(earlier.documents), "document")
        progress.note(f"Added {added} to {len(earlier.documents):,}; {language} now has {words:,} words.")
    else:
        progress.note(
            f"Read {words:,} words from {counted(count, 'document')}, not counting {writer.repeated:,} repeated "
            "sentences."
        )
    return corpus


def note_repeats(names: list[str], progress: Progress) -> None:
    if names:
        progress.note(f"Skipped {counted(len(names), 'document')} that had been read before: {first_few(names, 3)}.")


def terms_in_documents(
    language: str,
    given: Sequence[Given],
    top: int,
    progress: Progress = SILENT,
    cap: Cap | None = None,
    encoder: Machine | None = None,
    max_bytes: int = 2**62,
    kind: KindChoice = "term",
) -> list[Term]:
    """Returns the best terms of some documents, however short they are."""
    with (
        tempfile.TemporaryDirectory(prefix="wordbridge-") as scratch,
        open_documents(language, Path(scratch), progress, cap or Cap(), max_bytes) as documents,
    ):
        return _best_terms(language, documents.read(given), top, progress, encoder, kind)


def terms_in_text(
    language: str, text: str, top: int, progress: Progress = SILENT, kind: KindChoice = "term"
) -> list[Term]:
    """Returns the best terms of a text that has a paragraph on each line."""
    paragraphs = (Paragraph(line, "text") for line in text.splitlines())
    return _best_terms(language, [ReadDocument("text", "", paragraphs)], top, progress, None, kind)


def term_encoder(machine: Machine | None, progress: Progress) -> Encode | None:
    """Loads the encoder that helps to rank terms, if one is asked for."""
    if machine is None:
        return None
    from wordbridge.compute.device import choose_device
    from wordbridge.sources.encoder import encode, load

    model = load(machine.model or SMALL_ENCODER, choose_device(machine.device), progress)
    return partial(encode, model=model, progress=progress)


def _best_terms(
    language: str,
    documents: Iterable[ReadDocument],
    top: int,
    progress: Progress,
    encoder: Machine | None,
    kind: KindChoice,
) -> list[Term]:
    with tempfile.TemporaryDirectory(prefix="wordbridge-") as scratch:
        folder = Path(scratch, "language")
        folder.mkdir()
        corpus = keep_documents(language, documents, folder, progress)
        if not corpus.counts.any():
            return []
        analysis = TextAnalysis.of(corpus)
        terms = CorpusTerms.of(
            analysis, analysis.termhood(term_encoder(encoder, progress)), limits.TEXT_TERMS, LISTED_CHANCE
        )
        if not len(terms.listed):
            return []
        found = term_table(terms).opened(corpus.files.text)
        return [found.describe(row) for row in found.listed((), kind=kind)[:top].tolist()]
