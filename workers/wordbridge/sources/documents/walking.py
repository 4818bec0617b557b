"""Walks files, folders and zip archives, and gives the paragraphs of every document that can be read."""

import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple

from wordbridge.errors import InputError, TooLargeError
from wordbridge.formats.packing import PACKED_SUFFIXES, is_hidden, members, unpacked
from wordbridge.formats.text import codec_name
from wordbridge.progress import Progress
from wordbridge.sources.documents.document import Document
from wordbridge.sources.documents.kinds import STREAMED, check_suffix, is_asset, reader_of
from wordbridge.sources.documents.spooling import Outcome, Spooler, problem_of, spool, target_spool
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
    """`checksum` is that of its unpacked content. Its paragraphs can be read until the next document is asked for.

    A bilingual file has `units`, and `translations` if its target side was asked for.
    """

    name: str
    checksum: str
    paragraphs: Iterable[Paragraph]
    units: int = 0
    translations: Iterable[Paragraph] = ()


class Documents:
    """Reads documents of one language, and of a bilingual file the `target` side too.

    `capped` spools those that are not streamed, under a cap.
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

    def paragraphs(self, given: Sequence[Given]) -> Iterator[Paragraph]:
        for document in self.read(given):
            yield from document.paragraphs

    def read(self, given: Sequence[Given]) -> Iterator[ReadDocument]:
        """Yields all that can be read. It then notes what was skipped, and fails if that is most of the documents."""
        files = [(file, file is one) for one in given for file in _files(one)]
        for file, is_named in self._progress.track("reading documents", files):
            if _suffix(file.name) == ".zip":
                yield from self._archive(file)
            else:
                yield from self._document(partial(_open, file.path), file.name, codec_name(file.encoding), is_named)
        for warning in self.warnings:
            self._progress.note(f"Warning: {warning}")
        if len(self.skipped) > self.count:
            total = len(self.skipped) + self.count
            raise InputError(
                f"{len(self.skipped):,} of {total:,} document{'s' * (total > 1)} could not be read, so mend or leave "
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

    def _archive(self, file: Given) -> Iterator[ReadDocument]:
        try:
            archive = zipfile.ZipFile(file.path)
        except (zipfile.BadZipFile, OSError):
            self.skipped.append(_printable(f"skipped {file.name}: not a readable zip archive"))
            return
        with archive:
            for member in sorted(members(archive), key=lambda member: member.filename):
                name = f"{file.name}/{member.filename}"
                yield from self._document(partial(archive.open, member), name, codec_name(file.encoding), False)

    def _document(
        self, opened: Callable[[], IO[bytes]], name: str, encoding: str, is_named: bool
    ) -> Iterator[ReadDocument]:
        document = Document(self._scratch / "document", _printable(name), self._language, encoding, self._target)
        spooled = self._scratch / "paragraphs"
        outcome = self._spool(opened, document, spooled, is_named)
        if outcome.problem:
            kind = self._assets if is_asset(_suffix(name)) else self.skipped
            kind.append(_printable(f"skipped {name}: {outcome.problem}"))
            return
        self.count += 1
        self._notes += outcome.notes
        paragraphs, translations = (_spooled(path, document.name) for path in (spooled, target_spool(spooled)))
        yield ReadDocument(document.name, checksum(document.path), paragraphs, outcome.units, translations)

    def _spool(self, opened: Callable[[], IO[bytes]], document: Document, spooled: Path, is_named: bool) -> Outcome:
        """A file of an unknown kind is tried as plain text only if the user named it."""
        suffix = _suffix(document.name)
        try:
            if not is_named:
                check_suffix(suffix, self._language)
            self._copy(opened, document)
            reader = reader_of(document, suffix, is_named)
        except TooLargeError:
            raise
        except Exception as error:
            return Outcome(problem_of(error, document.name))
        return (spool if reader in STREAMED else self._capped)(reader, document, spooled)

    def _copy(self, opened: Callable[[], IO[bytes]], document: Document) -> None:
        with opened() as packed, unpacked(packed, document.name) as content, document.path.open("wb") as copy:
            while block := content.read(_BLOCK_BYTES):
                self._bytes += copy.write(block)
                if self._bytes > self._max_bytes:
                    raise TooLargeError(f"{document.name}: the documents unpack to over {self._max_bytes:,} bytes")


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
    """A file's name may hold bytes that are no text."""
    return text.encode(errors="replace").decode()


def _files(given: Given) -> list[Given]:
    if not given.path.is_dir():
        given.path.stat()  # A mistyped path is an error, not a file to skip.
        return [given]
    found = sorted(path for path in given.path.rglob("*") if path.is_file())
    return [
        Given(path, str(path), given.encoding) for path in found if not is_hidden(str(path.relative_to(given.path)))
    ]


def _suffix(name: str) -> str:
    path = PurePosixPath(name.lower())
    return PurePosixPath(path.stem).suffix if path.suffix in PACKED_SUFFIXES else path.suffix
