"""Walks files, folders and zip archives, and gives the paragraphs of every document that can be read."""

import errno
import tempfile
import zipfile
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple

from wordbridge.errors import InputError, TooLargeError, UnavailableError
from wordbridge.formats.packing import PACKED_SUFFIXES, is_hidden, members, unpacked
from wordbridge.formats.text import codec_name
from wordbridge.progress import Progress
from wordbridge.sources.document_kinds import PLAIN, READERS, Document

NAMED_SKIPS = 50
_BLOCK_BYTES = 2**20
_NO_ROOM = (errno.ENOSPC, errno.EFBIG, errno.EDQUOT)


class Given(NamedTuple):
    """A file or a folder. `name` is what messages call it, and its suffix says what kind it is."""

    path: Path
    name: str
    encoding: str = "utf-8"


class Documents:
    def __init__(self, language: str, scratch: Path, progress: Progress, max_bytes: int = 2**62) -> None:
        self._language, self._scratch, self._progress, self._max_bytes = language, scratch, progress, max_bytes
        self._bytes = self.count = 0
        self.skipped: list[str] = []

    def paragraphs(self, given: Sequence[Given]) -> Iterator[str]:
        files = [(file, file is one) for one in given for file in _files(one)]
        for file, is_named in self._progress.track("reading documents", files):
            if _suffix(file.name) == ".zip":
                yield from self._archive(file)
            else:
                yield from self._document(partial(_open, file.path), file.name, codec_name(file.encoding), is_named)

    @property
    def warnings(self) -> list[str]:
        more = len(self.skipped) - NAMED_SKIPS
        return self.skipped[:NAMED_SKIPS] + [f"skipped {more:,} more files"] * (more > 0)

    def _archive(self, file: Given) -> Iterator[str]:
        try:
            archive = zipfile.ZipFile(file.path)
        except (zipfile.BadZipFile, OSError):
            self.skipped.append(f"skipped {file.name}: not a readable zip archive")
            return
        with archive:
            for member in sorted(members(archive), key=lambda member: member.filename):
                name = f"{file.name}/{member.filename}"
                yield from self._document(partial(archive.open, member), name, codec_name(file.encoding), False)

    def _document(self, opened: Callable[[], IO[bytes]], name: str, encoding: str, is_named: bool) -> Iterator[str]:
        """A file of an unknown kind is tried as plain text only if the user named it. It counts whole or not at all."""
        suffix = _suffix(name)
        read = READERS.get(suffix, PLAIN if is_named or suffix[1:] == self._language else None)
        with tempfile.TemporaryFile("w+", encoding="utf-8", errors="replace", dir=self._scratch) as spool:
            try:
                if read is None:
                    raise InputError(f"{suffix} files are not read here; unpack it, or save it as text, .docx or PDF")
                document = Document(self._copy(opened, name), self._language, encoding)
                spool.writelines(" ".join(paragraph.split()) + "\n" for paragraph in read(document))
            except (TooLargeError, UnavailableError, MemoryError):
                raise
            except Exception as error:  # The libraries raise all kinds of errors on a damaged file.
                if getattr(error, "errno", None) in _NO_ROOM:
                    raise
                reason = str(error).removeprefix(f"{name}: ") if isinstance(error, InputError) else None
                reason = (
                    reason or getattr(error, "strerror", None) or "it is damaged, locked, or not what its name says"
                )
                self.skipped.append(f"skipped {name}: {reason}".encode(errors="replace").decode())
                return
            self.count += 1
            spool.seek(0)
            yield from spool

    def _copy(self, opened: Callable[[], IO[bytes]], name: str) -> Path:
        path = self._scratch / "document"
        with opened() as packed, unpacked(packed, name) as content, path.open("wb") as copy:
            while block := content.read(_BLOCK_BYTES):
                self._bytes += copy.write(block)
                if self._bytes > self._max_bytes:
                    raise TooLargeError(f"{name}: the documents unpack to over {self._max_bytes:,} bytes")
        return path


def _open(path: Path) -> IO[bytes]:
    return path.open("rb")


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
