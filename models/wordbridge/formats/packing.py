"""Opens files that may be compressed, and the members of zip archives."""

import io
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import PurePosixPath
from typing import IO

from xopen import xopen

from wordbridge import limits
from wordbridge.errors import InputError, TooLargeError, WordbridgeError

ZIP_MAGIC = b"PK\x03\x04"
PACKED_SUFFIXES = (".gz", ".bz2", ".xz", ".zst")


@contextmanager
def unpacked(stream: IO[bytes], name: str) -> Iterator[io.BufferedReader]:
    """Opens what is inside gzip, bzip2, xz or zstd, or else the stream as it is."""
    # The stream gets no name, since xopen would choose the format by the name.
    with xopen(io.BufferedReader(_Checked(stream, name)), "rb", threads=0) as content:
        yield io.BufferedReader(_Checked(content, name))


def read_whole(stream: IO[bytes], name: str, max_bytes: int = limits.DOCUMENT_BYTES) -> bytes:
    data = stream.read(max_bytes + 1)
    if len(data) > max_bytes:
        raise TooLargeError(f"{name}: more than {max_bytes:,} bytes of content; split it")
    return data


def suffix_of(name: str) -> str:
    """Returns the ending that tells a file's kind: `.po` for `de.PO.xz`."""
    path = PurePosixPath(name.lower())
    return PurePosixPath(path.stem).suffix if path.suffix in PACKED_SUFFIXES else path.suffix


def is_packed(data: bytes) -> bool:
    return data.startswith((ZIP_MAGIC, b"\x1f\x8b", b"BZh", b"\xfd7zXZ", b"\x28\xb5\x2f\xfd"))


def members(archive: zipfile.ZipFile) -> list[zipfile.ZipInfo]:
    """Returns an archive's files, without the hidden ones that the packer's system added."""
    return [one for one in archive.infolist() if not one.is_dir() and not is_hidden(one.filename)]


def is_hidden(path: str) -> bool:
    return any(part.startswith((".", "__MACOSX", "~$")) and part != ".." for part in PurePosixPath(path).parts)


@contextmanager
def only_member(stream: IO[bytes], name: str) -> Iterator[IO[bytes]]:
    try:
        archive = zipfile.ZipFile(stream)
        found = members(archive)
        if len(found) != 1:
            raise InputError(
                f"{name}: a zip archive of {len(found)} files; give only the one that you mean",
                command="or, to make a language from documents, put --text before it",
            )
        member = archive.open(found[0])
    except (zipfile.BadZipFile, io.UnsupportedOperation, RuntimeError) as error:
        raise InputError(f"{name}: a zip archive that is cut off, damaged or locked; unpack it first") from error
    with archive, member:
        yield member


class _Checked(io.RawIOBase):
    """A stream that turns every decompressor's errors into one `InputError`."""

    def __init__(self, stream: IO[bytes], name: str) -> None:
        self._stream, self._name = stream, name

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: memoryview) -> int:  # type: ignore[override]
        try:
            data = self._stream.read(len(buffer))
        except (WordbridgeError, MemoryError):
            raise
        except Exception as error:
            if getattr(error, "errno", None):  # The disk's fault, not the file's.
                raise
            raise InputError(f"{self._name}: cut off or damaged; fetch it again") from error
        buffer[: len(data)] = data
        return len(data)
