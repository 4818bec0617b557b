"""File locks. The kernel drops one when its holder dies, so a lock also shows who is alive."""

import os
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO, cast

_POLL_SECONDS = 0.002


def locked(path: Path, wait: bool = True) -> BinaryIO:
    """Holds the lock until the file is closed. Raises BlockingIOError if it is taken and `wait` is off.

    It is `flock` on Linux and macOS. On Windows it also keeps other readers from the file's first byte.
    """
    file = path.open("ab")
    try:
        if not _take(file, wait):
            raise BlockingIOError(f"{path} is locked")
    except BaseException:
        file.close()
        raise
    return file


def is_held(path: Path) -> bool:
    """Returns whether a process has the lock.

    The test takes the lock for a moment, so of two processes that test at once, one may get True.
    """
    with suppress(FileNotFoundError, NotADirectoryError):
        # NFS locks only a file that is open for writing.
        mode = "r+b" if os.access(path, os.W_OK) else "rb"
        with cast(BinaryIO, path.open(mode)) as file:
            return not _take(file, wait=False)
    return False


def _take(file: BinaryIO, wait: bool) -> bool:
    from filelock import lock_descriptor  # It is slow to import, and a lookup takes no lock.

    return lock_descriptor(file.fileno(), blocking=wait, poll_interval=_POLL_SECONDS)
