"""Adds a language to the store from vectors, documents, a download or the encoder."""

import io
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePath
from typing import TYPE_CHECKING, Any

from wordbridge.analysis.codes import language_code
from wordbridge.analysis.marked_keys import are_marked, bare_key
from wordbridge.errors import ConflictError, InputError
from wordbridge.flows.machine import SMALL_ENCODER, Machine
from wordbridge.flows.reading import Cap, open_documents
from wordbridge.formats.vectors import Batch, MatrixReader, VectorReader
from wordbridge.progress import SILENT, Progress, counted
from wordbridge.sources.documents import Given
from wordbridge.store.corpus import FOLDER
from wordbridge.store.files import link_folder
from wordbridge.store.home import Store, check_name
from wordbridge.store.language import SUBWORDS, Language, write_language
from wordbridge.store.manifests import LanguageManifest, Origin
from wordbridge.store.shelf import Version, seal

if TYPE_CHECKING:
    from wordbridge.texts.terms import CorpusTerms


@dataclass(frozen=True)
class Addition:
    """Adds one language to a store. Each `from_` method reads one kind of input, and publishes a version."""

    store: Store
    name: str
    max_words: int
    replace: bool = False
    progress: Progress = SILENT
    made_by: str | None = None
    lowercase: bool = False
    bare_keys: bool = False

    def from_file(
        self, path: Path, encoding: str = "utf-8", origin: Origin | None = None, max_bytes: int = 2**62
    ) -> Version:
        """Adds the language of a vector file."""
        if path.is_dir():
            raise InputError(f"{path} is a folder; to make a language from its documents, put --text before it")
        with path.open("rb") as stream:
            label = origin.name if origin else str(path)
            return self._from_stream(stream, label, origin or Origin(name=path.name), encoding, max_bytes)

    def from_matrix(self, words: list[str], matrix: Any) -> Version:
        self._check_free()
        with self.store.staging() as folder:
            reader = MatrixReader(words, matrix, self.max_words, self._respelled)
            shape = write_language(folder, self._reported(reader))
            return self._publish(folder, shape, Origin(name="a matrix"), warnings=reader.warnings)

    def from_texts(
        self,
        given: Sequence[Given],
        max_bytes: int = 2**62,
        cap: Cap | None = None,
        append: bool = False,
        encoder: Machine | None = None,
    ) -> Version:
        """Adds the language of these documents.

        `append` adds them to the language's own documents, if the language exists. An `encoder` helps to rank the
        terms. A document that the language has is skipped. If it has them all, its present version is returned.
        """
        from wordbridge.flows.terms import keep_documents, term_encoder
        from wordbridge.texts.writing import check_size, find_terms, write_text_language

        earlier = self._appended_to() if append else None
        if earlier is None:
            self._check_free()
        with self.store.staging() as folder:
            with open_documents(self.name, folder.parent, self.progress, cap or Cap(), max_bytes) as documents:
                kept = earlier.required_corpus() if earlier else None
                corpus = keep_documents(self.name, documents.read(given), folder, self.progress, kept)
            if earlier and kept and len(corpus.files.documents) == len(kept.documents):
                return earlier.version
            check_size(corpus)
            terms = find_terms(corpus, self.max_words, self.progress, term_encoder(encoder, self.progress))
            shape = write_text_language(folder, terms, self.progress)
            first = PurePath(given[0].name).name.encode(errors="replace").decode()
            origin = Origin(name=f"{first} and {len(given) - 1:,} more" if len(given) > 1 else first)
            if earlier:
                origin = Origin(name=f"{len(corpus.files.documents):,} documents, lately {origin.name}")
            return self._publish(
                folder,
                shape,
                origin,
                warnings=documents.warnings,
                text_words=int(corpus.counts.sum()),
                documents=len(corpus.files.documents),
                continues=[*earlier.manifest.continues, earlier.version.id] if earlier else [],
            )

    def from_terms(self, terms: "CorpusTerms", keeps_text: bool = False) -> Version:
        """Adds the language of a text whose terms have been found."""
        from wordbridge.texts.writing import check_size, write_text_language

        corpus = terms.analysis.corpus
        check_size(corpus)
        with self.store.staging() as folder:
            shape, count = write_text_language(folder, terms, self.progress), len(corpus.files.documents)
            if keeps_text:
                link_folder(corpus.folder, folder / FOLDER)
            origin = Origin(name=counted(count, "document"))
            return self._publish(folder, shape, origin, text_words=int(corpus.counts.sum()), documents=count)

    def _appended_to(self) -> Language | None:
        if self.replace:
            raise InputError("documents are either appended to a language or replace it; choose one")
        current = self.store.language_shelf(self.name).current()
        return Language(current) if current else None

    def from_fasttext(self, corpus: str, mirror: str) -> Version:
        """Downloads the language's public fastText vectors, and adds them."""
        from wordbridge.sources import downloads

        self._check_free()
        url = downloads.fasttext_url(mirror, corpus, self.name)
        with downloads.download(url) as stream:
            origin = Origin(name=downloads.public_name(url), licence=downloads.FASTTEXT_LICENCE)
            self.progress.note(f"Reading {origin.name}, licensed {origin.licence}.")
            return self._from_stream(stream, origin.name, origin)

    def from_encoder(self, model: str, device: str) -> Version:
        """Adds a language of frequent words, with the encoder's vectors for them."""
        from wordbridge.compute.device import choose_device, explaining_gpu_errors
        from wordbridge.sources.encoder import digest_of, encode, load
        from wordbridge.sources.frequent_words import WORDFREQ_LICENCE, frequent_words

        self._check_free()
        words = frequent_words(language_code(self.name), self.max_words)
        model = model or SMALL_ENCODER
        with explaining_gpu_errors():
            loaded = load(model, choose_device(device, self.progress), self.progress)
            made_with = {"encoder": model, "encoder_digest": digest_of(loaded)}
            vectors = encode(words, loaded, self.progress)
        with self.store.staging() as folder:
            origin = Origin(name="encoder", licence=WORDFREQ_LICENCE)
            return self._publish(folder, write_language(folder, [(words, vectors)]), origin, **made_with)

    def _from_stream(
        self, stream: io.BufferedReader, label: str, origin: Origin, encoding: str = "utf-8", max_bytes: int = 2**62
    ) -> Version:
        self._check_free()
        with self.store.staging() as folder:
            respell = self._respelled if self.lowercase or self.bare_keys else None
            reader = VectorReader(stream, label, self.max_words, encoding, max_bytes, folder / SUBWORDS, respell)
            shape = write_language(folder, self._reported(reader))
            return self._publish(folder, shape, origin, warnings=reader.warnings, subwords=reader.subwords)

    def _respelled(self, key: str) -> str | None:
        word = bare_key(key, self.name) if self.bare_keys else key
        return word.lower() if word and self.lowercase else word

    def _reported(self, reader: VectorReader) -> Iterator[Batch]:
        """Yields the reader's batches, and reports the progress and the warnings."""
        for number, batch in enumerate(reader):
            if number:
                self.progress.update("reading vectors", reader.fraction_done)
            elif are_marked(batch[0]):
                self.progress.note(
                    f"The keys carry marks, as in {batch[0][-1][:40]!r}. The bare word finds them, but answers "
                    "keep the marks."
                )
                self.progress.advise("--bare-keys removes them.")
            yield batch
        self.progress.update("reading vectors", 1.0)
        for warning in reader.warnings:
            self.progress.note(f"Warning: {warning}")

    def _publish(self, folder: Path, shape: tuple[int, int], origin: Origin, **details: Any) -> Version:
        words, dimensions = shape
        manifest = LanguageManifest(made_by=self.made_by, words=words, dimensions=dimensions, origin=origin, **details)
        manifest.write_into(folder)
        seal(folder)
        with self.store.lock():
            shelf = self.store.language_shelf(self.name)
            if not manifest.continues:
                self._check_free()
            elif (current := shelf.current()) is None or current.id != manifest.continues[-1]:
                raise ConflictError(f"the language {self.name} was changed meanwhile; append these documents again")
            return shelf.publish(folder)

    def _check_free(self) -> None:
        self.store.check_language_is_free(check_name(self.name), self.replace)
