"""Files and processes on Windows. `posix.py` says what each name is for."""

import _winapi
import atexit
import errno
import mmap
import msvcrt
import os
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, NoReturn

assert sys.platform == "win32"  # On other systems, mypy stops here.

CAN_RUN_WORKER = False  # RQ needs SIGALRM.
CAN_MOVE_OPEN_FILES = False
SHELL_EXPANDS_WILDCARDS = False
RESERVED_NAMES = frozenset({"aux", "con", "nul", "prn", *(f"{port}{n}" for port in ("com", "lpt") for n in range(10))})
STOP_SIGNALS = signal.SIGINT, signal.SIGTERM, signal.SIGBREAK
BROKEN_PIPE = frozenset({errno.EPIPE, errno.EINVAL})
LOW_PRIORITY = subprocess.BELOW_NORMAL_PRIORITY_CLASS

_INPUT_PREFIX = "wordbridge-stdin-"


def map_file(path: Path) -> mmap.mmap:
    """Reads the file into memory. A mapped file could not be deleted, nor its folder moved, while a server uses it."""
    with path.open("rb") as file:
        copy = mmap.mmap(-1, os.fstat(file.fileno()).st_size)
        file.readinto(copy)
    return copy


def sync(path: Path) -> None:
    # Only what can be opened for writing can be flushed. A folder cannot, and NTFS keeps a journal of its names.
    with suppress(PermissionError), path.open("r+b") as file:
        os.fsync(file.fileno())


def protect(path: Path) -> None:
    """Does nothing. No file is mapped here, and a read-only one could not be deleted."""


def copy_permissions(old: os.stat_result, descriptor: int) -> None:
    """Does nothing. A new file gets the permissions of its folder."""


def may_be_in_use(error: OSError) -> bool:
    # Replacing an open file gives "access is denied", just as a lack of rights does.
    return isinstance(error, PermissionError)


@cache
def standard_input() -> Path:
    """Copies standard input into a temporary file and returns its path. Standard input has no path on Windows."""
    path = Path(tempfile.mkdtemp(prefix=_INPUT_PREFIX), "stdin")
    atexit.register(shutil.rmtree, path.parent, ignore_errors=True)
    with path.open("wb") as file:
        shutil.copyfileobj(sys.stdin.buffer, file)
    return path


def is_standard_input(path: Path) -> bool:
    return path.parent.name.startswith(_INPUT_PREFIX)


def start_python(arguments: Sequence[str], **options: Any) -> "subprocess.Popen[bytes]":
    # A virtual environment's python.exe only starts the real one, which is the process to watch and to kill.
    # `multiprocessing` skips the launcher in the same way.
    python = getattr(sys, "_base_executable", sys.executable)
    if python != sys.executable:
        options["env"] = os.environ | {"__PYVENV_LAUNCHER__": sys.executable}
    return subprocess.Popen([python, "-P", *arguments], creationflags=subprocess.CREATE_NEW_PROCESS_GROUP, **options)


def become_python(arguments: Sequence[str]) -> NoReturn:
    # `os.execv` would give the terminal back at once, and would split an argument at its spaces.
    with subprocess.Popen([sys.executable, *arguments]) as process:
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # The new process gets Ctrl-C too.
    sys.exit(process.returncode)


def is_closed(pipe: int) -> bool:
    try:
        _winapi.PeekNamedPipe(msvcrt.get_osfhandle(pipe))
    except BrokenPipeError:
        return True
    return False


class DescriptorChannel:
    """Carries open files to a child process.

    The address is the parent's process id, and the tickets are its handles, which the child copies.
    """

    def __init__(self, arguments: Sequence[str], **options: Any) -> None:
        self.process = start_python([*arguments, str(os.getpid())], **options)

    def send(self, descriptors: Sequence[int]) -> list[int]:
        return list(map(msvcrt.get_osfhandle, descriptors))

    def close(self) -> None:
        pass


def receive_descriptors(address: int, tickets: Sequence[int]) -> list[int]:
    parent, child = _winapi.OpenProcess(_winapi.PROCESS_DUP_HANDLE, False, address), _winapi.GetCurrentProcess()
    try:
        handles = [
            _winapi.DuplicateHandle(parent, one, child, 0, False, _winapi.DUPLICATE_SAME_ACCESS) for one in tickets
        ]
    finally:
        _winapi.CloseHandle(parent)
    return [msvcrt.open_osfhandle(handle, os.O_NOINHERIT) for handle in handles]
