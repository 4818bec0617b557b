"""Durable writes and checksums."""

import os
import secrets
import shutil
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import xxhash
from numpy.typing import NDArray


@contextmanager
def replacing(path: Path, mode: int = 0o666) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only once it is whole."""
    partial = path.with_name(f".{path.name}.{secrets.token_hex(4)}")
    try:
        with os.fdopen(os.open(partial, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode), "wb") as file:
            yield file
        sync(partial)
        partial.replace(path)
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


def sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def freeze(path: Path) -> None:
    """Overwriting a mapped file kills its readers, so published files are read-only."""
    path.chmod(stat.S_IMODE(path.stat().st_mode) & ~0o222)
    sync(path)


def link_file(existing: Path, new: Path) -> None:
    """Files that never change are stored once, where the file system allows it."""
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
