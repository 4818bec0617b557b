"""Files and processes on Linux and macOS."""

import ctypes
import errno
import mmap
import os
import select
import signal
import socket
import stat
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NoReturn

import numpy as np

assert sys.platform != "win32"

CAN_RUN_WORKER = True
CAN_MOVE_OPEN_FILES = True
SHELL_EXPANDS_WILDCARDS = True
RESERVED_NAMES = frozenset[str]()  # No folder can have one of these.
STOP_SIGNALS = signal.SIGINT, signal.SIGTERM, signal.SIGHUP
BROKEN_PIPE = frozenset({errno.EPIPE})
LOW_PRIORITY = 10

_MAP_FIXED = 0x10  # On Linux and on macOS.
_mmap = ctypes.CDLL(None, use_errno=True).mmap
_mmap.argtypes = ctypes.c_void_p, ctypes.c_size_t, ctypes.c_int, ctypes.c_int, ctypes.c_int, ctypes.c_int64
_mmap.restype = ctypes.c_void_p


def map_file(path: Path) -> mmap.mmap:
    """Returns a file's bytes, for reading. The file is not held open, and may be moved or deleted afterwards.

    Python's `mmap` keeps a descriptor for each file. A pair has some twenty files, so a process could open only fifty
    pairs under the usual limit.
    """
    with path.open("rb") as file:
        size = os.fstat(file.fileno()).st_size
        # An anonymous mapping has no descriptor. The file is laid over its addresses, and is unmapped with it.
        mapping = mmap.mmap(-1, size, mmap.MAP_PRIVATE, mmap.PROT_READ)
        address = np.frombuffer(mapping, np.uint8).ctypes.data
        if _mmap(address, size, mmap.PROT_READ, mmap.MAP_SHARED | _MAP_FIXED, file.fileno(), 0) != address:
            raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()), str(path))
    return mapping


def sync(path: Path) -> None:
    """Writes a file, or a folder's list of names, through to the disk."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def protect(path: Path) -> None:
    """Makes a published file read-only, because overwriting a mapped file kills its readers."""
    path.chmod(stat.S_IMODE(path.stat().st_mode) & ~0o222)


def copy_permissions(old: os.stat_result, descriptor: int) -> None:
    """Gives a new file the group and the mode of the file that it will replace."""
    with suppress(PermissionError):
        os.fchown(descriptor, -1, old.st_gid)
    os.fchmod(descriptor, stat.S_IMODE(old.st_mode))


def may_be_in_use(error: OSError) -> bool:
    """Returns whether the cause of an error may be that another process has the file open."""
    return False


def standard_input() -> Path:
    """Returns a path from which standard input can be read."""
    return Path("/dev/stdin")


def is_standard_input(path: Path) -> bool:
    return path.parent == Path("/dev")


def start_python(arguments: Sequence[str], **options: Any) -> "subprocess.Popen[bytes]":
    """Starts Python in a process group of its own, so that it does not get the terminal's Ctrl-C."""
    return subprocess.Popen([sys.executable, "-P", *arguments], process_group=0, **options)


def become_python(arguments: Sequence[str]) -> NoReturn:
    """Runs a fresh Python in place of this process."""
    os.execv(sys.executable, [sys.executable, *arguments])


def is_closed(pipe: int) -> bool:
    """Returns whether the other end of a pipe has been closed. Nothing may be written to that pipe."""
    return bool(select.select([pipe], [], [], 0)[0])


class DescriptorChannel:
    """Carries open files to a child process, which a pipe cannot do."""

    def __init__(self, arguments: Sequence[str], **options: Any) -> None:
        """Starts the child. Its last argument is the address that `receive_descriptors` needs."""
        self._socket, far_end = socket.socketpair()
        with far_end:
            self.process = start_python([*arguments, str(far_end.fileno())], pass_fds=[far_end.fileno()], **options)

    def send(self, descriptors: Sequence[int]) -> list[int]:
        """Returns the tickets that `receive_descriptors` needs. The files must stay open until it has been called."""
        if descriptors:
            socket.send_fds(self._socket, [b"."], descriptors)
        return list(descriptors)

    def close(self) -> None:
        self._socket.close()


def receive_descriptors(address: int, tickets: Sequence[int]) -> list[int]:
    """Returns the child's own descriptors of the files that its parent has sent."""
    with socket.socket(fileno=os.dup(address)) as channel:
        return socket.recv_fds(channel, 1, len(tickets))[1]
