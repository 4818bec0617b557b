"""Lists the files that a user gives: alone, in folders, and in zip archives."""

import io
import zipfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache, partial
from pathlib import Path, PurePath
from typing import IO

from wordbridge import limits
from wordbridge.errors import InputError, TooLargeError
from wordbridge.formats.packing import PACKED_SUFFIXES, is_hidden, is_packed, members, read_whole, suffix_of, unpacked
from wordbridge.formats.xml_files import OPENING_BYTES, root_name

# The packages of Trados, WorldServer and memoQ are zip archives around XLIFF.
ARCHIVE_SUFFIXES = (".zip", ".sdlppx", ".sdlrpx", ".wsxz", ".mqxlz")
# What package managers fetch is other people's text.
_FETCHED_FOLDERS = {"node_modules", "site-packages", "Pods", "bower_components"}


@dataclass(frozen=True, eq=False)
class InputFile:
    """A file on disk, in an archive or in an upload.

    `name` is what messages call it, and `inner_path` its path in the folder or archive that was given. `stored` opens
    the raw bytes, which may be compressed. `problem` says why an archive could not be listed.
    """

    name: str
    stored: Callable[[], IO[bytes]]
    encoding: str = "utf-8"
    inner_path: str = ""
    location: Path | None = None
    max_bytes: int = limits.DOCUMENT_BYTES
    problem: str = ""

    @property
    def is_named(self) -> bool:
        """Whether the user named this file itself, and not its folder or archive."""
        return not self.inner_path

    @property
    def is_on_disk(self) -> bool:
        """Whether the file's name is its path on this machine. An upload's name is not."""
        return self.location is not None and self.name == str(self.location)

    @property
    def path(self) -> str:
        return PurePath(self.name).as_posix()

    @property
    def suffix(self) -> str:
        return suffix_of(self.name)

    def open(self) -> IO[bytes]:
        """Returns the unpacked content as a new seekable stream."""
        with self.stored() as stream:
            if isinstance(stream, zipfile.ZipExtFile) or is_packed(stream.read(8)):
                with self.stored() as again, unpacked(again, self.name) as content:
                    return io.BytesIO(read_whole(content, self.name, self.max_bytes))
        return self.stored()

    def opening(self) -> bytes:
        with self.stored() as stream, unpacked(stream, self.name) as content:
            return content.read(OPENING_BYTES)

    def root(self) -> str | None:
        """Returns the name of the root element, or None if the file is not XML or cannot be read."""
        try:
            return root_name(self.opening())
        except (InputError, OSError):
            return None


def file_at(path: Path, encoding: str, inner_path: str = "") -> InputFile:
    return InputFile(str(path), partial(_open, path), encoding, inner_path, location=path)


def files_at(path: Path, name: str, encoding: str, max_bytes: int = 2**62) -> list[InputFile]:
    """Returns the files of a folder or an archive, or else the one file, which is called `name`."""
    if path.is_dir():
        inside = {one.relative_to(path).as_posix(): one for one in sorted(path.rglob("*")) if one.is_file()}
        files = [file_at(one, encoding, inner) for inner, one in inside.items() if _is_wanted(inner)]
    elif path.is_file():
        files = [InputFile(name, partial(_open, path), encoding, location=path)]
    else:
        with path.open("rb") as pipe:  # A mistyped path is an error here, and not a file to skip.
            return files_in(read_whole(pipe, name), name, encoding, limits.DOCUMENT_BYTES)
    # A folder may have more archives than a process can keep open.
    archive_of = lru_cache(maxsize=4)(_archive_of)
    return [inner for file in files for inner in _unzipped(file, archive_of, max_bytes)]


def files_in(content: bytes, name: str, encoding: str, max_bytes: int) -> list[InputFile]:
    """Returns the files of an upload, which may be an archive. Together they may unpack to `max_bytes`."""
    file = InputFile(name, partial(io.BytesIO, content), encoding, max_bytes=max_bytes)
    return _unzipped(file, lru_cache(_archive_of), max_bytes)


def _archive_of(file: InputFile) -> zipfile.ZipFile:
    return zipfile.ZipFile(file.location or file.stored())


def _unzipped(file: InputFile, archive_of: Callable[[InputFile], zipfile.ZipFile], max_bytes: int) -> list[InputFile]:
    if not file.name.lower().endswith(ARCHIVE_SUFFIXES):
        return [file]
    try:
        archive = archive_of(file)
    except (zipfile.BadZipFile, OSError, UnicodeError, NotImplementedError):
        return [InputFile(file.name, file.stored, inner_path=file.inner_path, problem="not a readable zip archive")]
    inside = sorted((one for one in members(archive) if _is_wanted(one.filename)), key=lambda one: one.filename)
    spare = max_bytes - sum(one.file_size for one in inside)
    if spare < 0:
        raise TooLargeError(f"{file.name}: the documents unpack to over {max_bytes:,} bytes")
    # Members that are compressed once more share what is left.
    share = spare // max(1, sum(one.filename.lower().endswith(PACKED_SUFFIXES) for one in inside))
    files = []
    for one in inside:
        name, most = f"{file.name}/{one.filename}", min(one.file_size + share, limits.DOCUMENT_BYTES)
        files.append(
            InputFile(
                name,
                partial(_open_member, partial(archive_of, file), one, name),
                file.encoding,
                one.filename,
                None,
                most,
            )
        )
    return files


def _open_member(archive: Callable[[], zipfile.ZipFile], member: zipfile.ZipInfo, name: str) -> IO[bytes]:
    try:
        return archive().open(member)
    except (zipfile.BadZipFile, RuntimeError, UnicodeError) as error:
        raise InputError(f"{name}: it is damaged, locked, or not what its name says") from error


def _is_wanted(inner_path: str) -> bool:
    return not is_hidden(inner_path) and _FETCHED_FOLDERS.isdisjoint(inner_path.split("/"))


def _open(path: Path) -> IO[bytes]:
    return path.open("rb")
