"""Reads the files that `extract` is given, each once with all its sides."""

from collections.abc import Iterable
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path

from wordbridge.errors import InputError
from wordbridge.flows.memories.requests import Extraction
from wordbridge.flows.reading import Cap, open_documents
from wordbridge.flows.terms import note_repeats
from wordbridge.formats.bilingual.file_pairs import FilePairs, pair_sides
from wordbridge.progress import Progress, counted
from wordbridge.sources.documents import Paragraph
from wordbridge.sources.documents.kinds import is_prose
from wordbridge.sources.documents.walking import ReadDocument
from wordbridge.store.corpus import CorpusFiles, document_id
from wordbridge.store.documents import PairDocuments
from wordbridge.texts.corpus_writer import CorpusWriter


@dataclass
class GivenDocuments:
    """The documents that one run has read.

    `corpora` hold, by language, the documents that the pair lacked. `ids` are those of all the documents.
    """

    corpora: dict[str, CorpusFiles] = field(default_factory=dict)
    ids: set[str] = field(default_factory=set)
    skipped: list[str] = field(default_factory=list)


def read_given(extraction: Extraction, known: PairDocuments, scratch: Path, progress: Progress) -> GivenDocuments:
    """Reads the extraction's files into a corpus for each language, without the documents that are `known`."""
    languages, given, repeats = (extraction.source, extraction.target), GivenDocuments(), dict[str, None]()
    cap = Cap(extraction.options.document_seconds, extraction.options.document_megabytes)
    held = {language: known.ids_in(language) for language in languages}
    with ExitStack() as cleanup:
        writers = {name: cleanup.enter_context(CorpusWriter(scratch / "new" / name, name)) for name in languages}

        def add(language: str, document: ReadDocument, paragraphs: Iterable[Paragraph]) -> None:
            given.ids.add(own_id := document_id(document.checksum))
            if own_id in held[language]:
                repeats[document.name] = None
            else:
                held[language].add(own_id)
                writers[language].add(document.name, document.checksum, paragraphs, document.units, document.code_spans)

        if extraction.files:
            with open_documents(languages[0], scratch, progress, cap, extraction.max_bytes, languages[1]) as reader:
                plain = []
                for document in reader.read(extraction.files):
                    if document.units:
                        add(languages[0], document, document.paragraphs)
                        add(languages[1], document, document.translations)
                    else:
                        plain.append(document.name)
            if not given.ids:
                raise _not_bilingual(plain[0])
            for name in plain:
                reader.skipped.append(f"skipped {name}: it is in one language, and no bilingual file")
                progress.note(f"Warning: {reader.skipped[-1]}")
            given.skipped += reader.skipped
        with open_documents(languages[0], scratch, progress, cap, extraction.max_bytes, languages[1]) as reader:
            sides = [reader.listed(texts) for texts in extraction.texts]
            # Files that are paired by key or by line state their own segments, and need no aligning.
            pairing = pair_sides(sides[0], sides[1], *languages) if all(sides) else FilePairs()
            paired = [file for file in sides[1] if pairing.originals.get(file)]
            if paired:
                for document in reader.read_files(paired, pairing):
                    add(languages[0], document, document.paragraphs)
                    add(languages[1], document, document.translations)
                given.skipped += reader.skipped
        taken = {*paired, *(pairing.originals[file] for file in paired)}
        for language, texts, files in zip(languages, extraction.texts, sides, strict=True):
            rest = [file for file in files if file not in taken]
            if texts and (not paired or any(is_prose(file.suffix, language) for file in rest)):
                with open_documents(language, scratch, progress, cap, extraction.max_bytes) as reader:
                    for document in reader.read_files(rest, FilePairs()):
                        add(language, document, document.paragraphs)
                given.skipped += reader.skipped
        note_repeats(list(repeats), progress)
        for language, writer in writers.items():
            if writer.documents:
                given.corpora[language] = _finished(writer, language, progress)
    return given


def _finished(writer: CorpusWriter, language: str, progress: Progress) -> CorpusFiles:
    writer.foreign.check()
    corpus = writer.finish()
    progress.note(
        f"{language}: read {int(corpus.counts.sum()):,} words from {counted(len(writer.documents), 'document')}."
    )
    # What is left out of a bilingual file is named by its units, later.
    if (note := writer.foreign.note()) and not all(one.is_bilingual for one in writer.documents):
        progress.note(f"{language}: {note}")
    return corpus.files


def _not_bilingual(name: str) -> InputError:
    return InputError(
        f"{name} is no bilingual file (TMX, XLIFF, PO, or a table with a column for each language)",
        code="not-bilingual",
        command="for documents, give two paths: one for each language",
        request="send documents as `src_texts` and `tgt_texts`",
    )
