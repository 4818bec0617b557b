"""Walks files, folders and zip archives, and gives the paragraphs of every document that can be read."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import IO, NamedTuple

import xxhash

from wordbridge.errors import InputError, TooLargeError
from wordbridge.formats.bilingual.file_pairs import FilePairs, holds_messages, is_in_language, pair_files
from wordbridge.formats.bilingual.finding import is_bilingual
from wordbridge.formats.bilingual.reader import SUFFIXES
from wordbridge.formats.input_files import InputFile, files_at
from wordbridge.formats.packing import unpacked
from wordbridge.formats.refusals import REFUSED
from wordbridge.formats.text import codec_name
from wordbridge.progress import Progress, counted, first_few
from wordbridge.sources.documents.document import Document
from wordbridge.sources.documents.kinds import STREAMED, check_suffix, is_asset, reader_of
from wordbridge.sources.documents.spooling import Spooler, SpoolOutcome, failure, spool, target_spool
from wordbridge.store.files import checksum

NAMED_WARNINGS = 50
_BLOCK_BYTES = 2**20


class Given(NamedTuple):
    """A file or a folder. `name` is what messages call it, and its suffix says what kind it is."""

    path: Path
    name: str
    encoding: str = "utf-8"


class Paragraph(NamedTuple):
    """A paragraph on one line, with the name of its document.

    In a bilingual file, `unit` is its segment's number from 1, and `id` the file's own id or line.
    """

    text: str
    document: str
    unit: int | None = None
    id: str | None = None
    is_fuzzy: bool = False


class ReadDocument(NamedTuple):
    """A document that has been read.

    `checksum` is that of its unpacked content. Its paragraphs can be read until the next document is asked for. A
    bilingual file has `units`, and `translations` if its target side was asked for.
    """

    name: str
    checksum: str
    paragraphs: Iterable[Paragraph]
    units: int = 0
    translations: Iterable[Paragraph] = ()
    code_spans: Sequence[str] = ()


class DocumentWalker:
    """Reads documents of one language, and of a bilingual file the `target` side too.

    `capped` reads the documents that are not streamed, with limits on time and memory.
    """

    def __init__(
        self,
        language: str,
        scratch: Path,
        progress: Progress,
        capped: Spooler,
        max_bytes: int = 2**62,
        target: str | None = None,
    ) -> None:
        self._language, self._scratch, self._progress = language, scratch, progress
        self._capped, self._max_bytes, self._target = capped, max_bytes, target
        self._bytes = self.count = 0
        self.skipped: list[str] = []
        self._notes: list[str] = []
        self._assets: list[str] = []
        self._other_languages: list[str] = []

    def paragraphs(self, given: Sequence[Given]) -> Iterator[Paragraph]:
        for document in self.read(given):
            yield from document.paragraphs

    def read(self, given: Sequence[Given]) -> Iterator[ReadDocument]:
        """Yields all that can be read. It then notes what was skipped, and fails if that is most of the documents."""
        files = self.listed(given)
        pairing = pair_files(files, self._language, self._target) if self._target else FilePairs()
        return self.read_files(files, pairing)

    def listed(self, given: Sequence[Given]) -> list[InputFile]:
        """Returns the files that are given, with those in folders and archives."""
        files = []
        for one in given:
            one.path.stat()  # A mistyped path is an error, not a file to skip.
            if one.path.is_dir() or one.path.is_file():
                files += files_at(one.path, one.name, codec_name(one.encoding), self._max_bytes)
            else:  # A pipe is streamed, however long it is.
                files.append(InputFile(one.name, partial(_open, one.path), codec_name(one.encoding)))
        return files

    def read_files(self, files: Sequence[InputFile], pairing: FilePairs) -> Iterator[ReadDocument]:
        """Yields the documents of these files. Then notes what was skipped, and raises if too little was read."""
        originals = set(pairing.originals.values())
        for file in self._progress.track("reading documents", files):
            if file in pairing.other_languages and (file in originals or not file.is_named):
                if file not in originals:
                    self._other_languages.append(_printable(file.name))
            else:
                yield from self._document(file, pairing)
        if self._other_languages and not self.count and not self.skipped:
            raise InputError(
                f"no file has both {self._language} and {self._target}; found {first_few(self._other_languages)}",
                code="missing-language",
            )
        if self._other_languages:
            self._progress.note(f"Passed over, as they are in other languages: {first_few(self._other_languages)}.")
        for warning in self.warnings:
            self._progress.note(f"Warning: {warning}")
        if len(self.skipped) > self.count:
            total = len(self.skipped) + self.count
            raise InputError(
                f"{len(self.skipped):,} of {counted(total, 'document')} could not be read, so mend or leave "
                f"out what was skipped; the first: {self.skipped[0]}",
                code="documents-unread",
                unread=len(self.skipped),
                total=total,
            )
        if not self.count:
            raise InputError("no documents were found; give files of text, or folders that hold them")

    @property
    def warnings(self) -> list[str]:
        warnings = self.skipped + self._notes + self._assets
        if len(warnings) > NAMED_WARNINGS:
            return [*warnings[:NAMED_WARNINGS], f"and {len(warnings) - NAMED_WARNINGS:,} more"]
        return warnings

    def _document(self, file: InputFile, pairing: FilePairs) -> Iterator[ReadDocument]:
        original = pairing.originals.get(file)
        document = self._as_document(file, "document")
        if original:
            document = replace(document, original=self._as_document(original, "original"))
        spooled = self._scratch / "paragraphs"
        outcome = SpoolOutcome(file.problem) if file.problem else self._spool(file, pairing, document, spooled)
        if outcome.problem:
            self._note_problem(file, file in pairing.originals, outcome)
            return
        self.count += 1
        self._notes += outcome.notes
        paragraphs, translations = (_spooled(path, document.name) for path in (spooled, target_spool(spooled)))
        digest = checksum(document.path)
        if document.original:  # A change in either file makes another document.
            digest = xxhash.xxh3_128_hexdigest(f"{checksum(document.original.path)} {digest}".encode())
        yield ReadDocument(document.name, digest, paragraphs, outcome.units, translations, outcome.code_spans)

    def _as_document(self, file: InputFile, copy: str) -> Document:
        name = _printable(file.name)
        return Document(self._scratch / copy, name, self._language, file.encoding, self._target, is_named=file.is_named)

    def _note_problem(self, file: InputFile, is_paired: bool, outcome: SpoolOutcome) -> None:
        """Records why a file was not read.

        A project's folder has other languages and other kinds of files, and that is no fault.
        """
        is_in_project = self._target is not None and not file.is_named
        warning = _printable(f"skipped {file.name}: {outcome.problem}")
        if is_in_project and outcome.code == "missing-language":
            self._other_languages.append(_printable(file.name))
        elif is_paired or file.problem:
            self.skipped.append(warning)
        elif is_asset(file.suffix) or outcome.code == "unpaired" or (is_in_project and _is_other_kind(file, outcome)):
            self._assets.append(warning)
        else:
            self.skipped.append(warning)

    def _spool(self, file: InputFile, pairing: FilePairs, document: Document, spooled: Path) -> SpoolOutcome:
        """Unpacks the file, and writes its paragraphs to `spooled`.

        A file of an unknown kind is tried as plain text only if the user named it.
        """
        try:
            is_own = self._target is None and is_in_language(file, self._language)
            is_paired = file in pairing.originals and file.suffix != ".ts"
            if not (file.is_named or is_own or is_paired or is_bilingual(file)):
                if holds_messages(file):
                    raise InputError(f"its path does not name {self._target or self._language}", code="unpaired")
                check_suffix(file.suffix, self._language)
            self._copy(file, document.path)
            if (original := pairing.originals.get(file)) and document.original:
                self._copy(original, document.original.path)
            reader = reader_of(document, file.suffix)
        except TooLargeError:
            raise
        except Exception as error:
            return failure(error, document.name)
        spooler = spool if reader in STREAMED else self._capped
        return spooler(reader, document, spooled)

    def _copy(self, file: InputFile, path: Path) -> None:
        name = _printable(file.name)
        with file.stored() as packed, unpacked(packed, name) as content, path.open("wb") as copy:
            while block := content.read(_BLOCK_BYTES):
                self._bytes += copy.write(block)
                if self._bytes > self._max_bytes:
                    raise TooLargeError(f"{name}: the documents unpack to over {self._max_bytes:,} bytes")


def _is_other_kind(file: InputFile, outcome: SpoolOutcome) -> bool:
    """Returns whether a file that was not read is of a kind that has no translations."""
    is_known = file.suffix in SUFFIXES or file.suffix in REFUSED
    return outcome.code == "no-language-columns" or not (is_known or outcome.code == "unsupported-format")


def _spooled(path: Path, name: str) -> Iterator[Paragraph]:
    with path.open(encoding="utf-8") as lines:
        for line in lines:
            if "\t" in line:
                text, number, own_id, is_fuzzy = line[:-1].split("\t")
                yield Paragraph(text, name, int(number), own_id, is_fuzzy == "1")
            else:
                yield Paragraph(line[:-1], name)


def _open(path: Path) -> IO[bytes]:
    return path.open("rb")


def _printable(text: str) -> str:
    """Returns the text without characters that cannot be encoded.

    A file's name may hold bytes that are no text.
    """
    return text.encode(errors="replace").decode()
