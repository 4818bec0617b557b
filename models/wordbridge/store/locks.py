"""File locks. The kernel drops one when its holder dies, so a lock also shows who is alive."""

import fcntl
from pathlib import Path
from typing import BinaryIO


def locked(path: Path, wait: bool = True) -> BinaryIO:
    """Holds the lock until the file is closed. Raises BlockingIOError if it is taken and `wait` is off."""
    file = path.open("ab")
    try:
        fcntl.flock(file, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
    except BaseException:
        file.close()
        raise
    return file


def is_held(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except BlockingIOError:
        return True
    except (FileNotFoundError, NotADirectoryError):
        pass
    return False
