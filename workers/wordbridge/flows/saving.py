"""Writes files outside the store, and never loses one of the user's.

The store remembers what it wrote where. Any other file that is in the way is kept under a numbered name.
"""

import os
import secrets
import signal
import threading
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from xxhash import xxh3_128_hexdigest

from wordbridge.errors import ConflictError
from wordbridge.progress import Progress
from wordbridge.store.files import checksum, move, remove_file, retry_while_in_use, write_atomically
from wordbridge.store.home import Store
from wordbridge.system import STOP_SIGNALS, copy_permissions, may_be_in_use, sync


def save(store: Store, files: Mapping[Path, Iterable[bytes]], progress: Progress) -> None:
    """Writes files that belong together. None is in place until all are whole, and old and new are never mixed."""
    contents = {path.resolve(): pieces for path, pieces in files.items()}
    partials = {path: path.with_name(f".{path.name[:100]}.{secrets.token_hex(4)}") for path in contents}
    try:
        for path, pieces in contents.items():
            _write(path, partials[path], pieces)
        for path in contents:
            check_is_closed(path)
        checksums = {path: checksum(partial) for path, partial in partials.items()}
        foreign = [path for path in contents if _would_lose_content(store, path, checksums[path])]
        with _uninterrupted():
            for path in foreign:
                kept = set_aside(path)
                progress.note(f"The earlier {path.name} was yours, or had been edited, so it is kept as {kept.name}.")
            # The old files are removed first, so that not even a crash leaves old files beside new ones.
            for path in list(contents)[1:]:
                remove_file(path)
            for path, partial in partials.items():
                move(partial, path)
    finally:
        for partial in partials.values():
            with suppress(OSError):
                partial.unlink()
    for path, written in checksums.items():
        sync(path.parent)
        with suppress(OSError):  # With a read-only store, the next file is set aside too.
            _checksum_record(store, path).parent.mkdir(exist_ok=True)
            write_atomically(_checksum_record(store, path), written.encode())


def check_is_closed(path: Path) -> None:
    """Raises if the file cannot be replaced because a program has it open, which only Windows forbids."""
    try:
        retry_while_in_use(lambda: path.rename(path))  # This changes nothing, but needs the same access.
    except OSError as error:
        if may_be_in_use(error):
            raise ConflictError(
                f"{path} is open in another program, such as Excel, or is protected; nothing changed, so close it or "
                "choose another name, and try again",
                code="file-in-use",
            ) from None


def numbered(path: Path) -> Path:
    """Returns the first free name such as `glossary.1.xlsx`."""
    names = (path.with_name(f"{path.stem}.{number}{path.suffix}") for number in count(1))
    return next(name for name in names if not os.path.lexists(name))


def set_aside(path: Path) -> Path:
    """Renames a file to a numbered name, and returns that path."""
    move(path, kept := numbered(path))
    return kept


def _write(path: Path, partial: Path, pieces: Iterable[bytes]) -> None:
    old = path.stat() if path.exists() else None
    try:
        with os.fdopen(os.open(partial, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600 if old else 0o666), "wb") as file:
            if old:
                copy_permissions(old, file.fileno())
            file.writelines(pieces)
            file.flush()
            os.fsync(file.fileno())
    except OSError as error:
        if error.filename in (None, partial, str(partial)):
            error.filename = str(path)
        raise


def _would_lose_content(store: Store, path: Path, new_checksum: str) -> bool:
    """Returns whether the file holds something that the store did not write, and that the new file lacks."""
    if not path.exists() or not path.stat().st_size:
        return False
    try:
        present = checksum(path)
        return present != new_checksum and present.encode() != _checksum_record(store, path).read_bytes()
    except OSError:
        return True


def _checksum_record(store: Store, path: Path) -> Path:
    return store.home / "written-files" / xxh3_128_hexdigest(os.fsencode(path))


@contextmanager
def _uninterrupted() -> Iterator[None]:
    """Delays Ctrl-C and other stop signals until the block has ended."""
    arrived: list[int] = []
    # Only the main thread gets signals.
    is_main = threading.current_thread() is threading.main_thread()
    numbers = STOP_SIGNALS if is_main else ()
    handlers = {number: signal.signal(number, lambda number, _: arrived.append(number)) for number in numbers}
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
        for arrival in arrived:
            signal.raise_signal(arrival)
