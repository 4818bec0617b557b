"""Writes, moves and deletes files safely, and gives their checksums."""

import os
import secrets
import shutil
import stat
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO, TypeVar

import numpy as np
import xxhash
from numpy.typing import NDArray

from wordbridge.system import may_be_in_use, sync

T = TypeVar("T")

IN_USE_RETRY_SECONDS = 5


@contextmanager
def replacing(path: Path, mode: int = 0o666) -> Iterator[BinaryIO]:
    """Opens a new file, which replaces `path` only when it has been written completely."""
    partial = path.with_name(f".{path.name}.{secrets.token_hex(4)}")
    try:
        with os.fdopen(os.open(partial, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode), "wb") as file:
            yield file
        sync(partial)
        move(partial, path)
    except OSError as error:
        error.filename = str(path)
        raise
    finally:
        with suppress(OSError):
            partial.unlink()
    sync(path.parent)


def write_atomically(path: Path, data: bytes, mode: int = 0o666) -> None:
    with replacing(path, mode) as file:
        file.write(data)


def retry_while_in_use(action: Callable[[], T]) -> T:
    """Does something to a file, and tries again for a few seconds if another process has the file open.

    On Windows, any reader keeps a file from being replaced or deleted, and its folder from being moved. A virus
    scanner is such a reader. And a file cannot be opened at the very moment at which it is replaced.
    """
    deadline = time.monotonic() + IN_USE_RETRY_SECONDS
    while True:
        try:
            return action()
        except OSError as error:
            if not may_be_in_use(error) or time.monotonic() > deadline:
                raise
        time.sleep(0.01)


def read_replaceable(path: Path) -> bytes:
    """Reads a file that another process may be replacing."""
    return retry_while_in_use(path.read_bytes)


def move(path: Path, target: Path) -> None:
    """Renames a file or a folder. A file at the target is replaced."""
    retry_while_in_use(lambda: path.replace(target))


def remove_file(path: Path) -> None:
    retry_while_in_use(lambda: path.unlink(missing_ok=True))


def remove_folder(folder: Path, ignore_errors: bool = False) -> None:
    """Deletes a folder with all that is in it. With `ignore_errors`, it deletes as much as it can."""

    def remove() -> None:
        try:
            shutil.rmtree(folder)
        except OSError as error:
            if may_be_in_use(error):
                # The same error comes for a read-only file, as the files of a store that was copied from Linux are.
                for path in folder.rglob("*"):
                    path.chmod(stat.S_IRWXU)
            raise

    try:
        retry_while_in_use(remove)
    except OSError:
        if not ignore_errors:
            raise
        shutil.rmtree(folder, ignore_errors=True)


def link_file(existing: Path, new: Path) -> None:
    """Makes a hard link to a file that never changes, or a copy where the file system has no links."""
    try:
        new.hardlink_to(existing)
    except OSError:
        shutil.copyfile(existing, new)


def link_folder(existing: Path, new: Path) -> None:
    new.mkdir(parents=True, exist_ok=True)
    for path in existing.iterdir():
        (link_folder if path.is_dir() else link_file)(path, new / path.name)


def checksum(path: Path) -> str:
    digest, buffer = xxhash.xxh3_128(), memoryview(bytearray(2**19))
    with path.open("rb", buffering=0) as file:
        while size := file.readinto(buffer):
            digest.update(buffer[:size])
    return digest.hexdigest()


def save_array(path: Path, array: NDArray[Any]) -> None:
    # Unlike `numpy.save`, a plain write says why it failed when the disk is full.
    array = np.ascontiguousarray(array)
    with path.open("wb") as file:
        np.lib.format.write_array_header_1_0(file, np.lib.format.header_data_from_array_1_0(array))
        file.write(array.reshape(-1).data)


class MatrixWriter:
    """Writes a float32 `.npy` matrix whose number of rows is not known beforehand."""

    def __init__(self, path: Path) -> None:
        self._file = path.open("wb")
        self.shape = (0, 0)
        self._write_header()

    def __enter__(self) -> "MatrixWriter":
        return self

    def __exit__(self, *_: object) -> None:
        with self._file:
            self._file.seek(0)
            self._write_header()

    def append(self, rows: NDArray[np.float32]) -> None:
        self._file.write(np.ascontiguousarray(rows, "<f4").data)
        self.shape = (self.shape[0] + len(rows), rows.shape[1])

    def _write_header(self) -> None:
        # Headers are padded to 128 bytes, so the final one fits exactly over the first.
        np.lib.format.write_array_header_1_0(self._file, {"descr": "<f4", "fortran_order": False, "shape": self.shape})
