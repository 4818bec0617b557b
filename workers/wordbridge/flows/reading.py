"""Reads documents, each under a cap on its memory and its time."""

import tempfile
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import psutil

from wordbridge import limits
from wordbridge.errors import InputError, UnavailableError
from wordbridge.flows.child import Child
from wordbridge.progress import Progress
from wordbridge.sources.documents import DocumentWalker, Given, Paragraph
from wordbridge.sources.documents.document import Document, Reader
from wordbridge.sources.documents.spooling import SpoolOutcome, get_ready, spool

_WATCH_SECONDS = 0.02


@dataclass(frozen=True)
class Cap:
    """The most time and memory that reading one document may take."""

    seconds: float = limits.DOCUMENT_SECONDS
    megabytes: int = limits.DOCUMENT_MEGABYTES

    def __post_init__(self) -> None:
        if not (self.seconds > 0 and self.megabytes > 0):
            raise InputError("a document's seconds and megabytes must be above zero")


@contextmanager
def open_documents(
    language: str, scratch: Path, progress: Progress, cap: Cap, max_bytes: int = 2**62, target: str | None = None
) -> Iterator[DocumentWalker]:
    """Gives a reader of documents. Those that are not streamed are read in a child process, which can be killed."""
    with Child("reading") as child:
        yield DocumentWalker(language, scratch, progress, partial(_spool_capped, child, cap), max_bytes, target)


def read_paragraphs(language: str, given: Sequence[Given], progress: Progress, cap: Cap) -> Iterator[Paragraph]:
    """Yields the paragraphs that a language would be made from, with no store."""
    with (
        tempfile.TemporaryDirectory(prefix="wordbridge-") as scratch,
        open_documents(language, Path(scratch), progress, cap) as documents,
    ):
        yield from documents.paragraphs(given)


def _spool_capped(child: Child, cap: Cap, reader: Reader, document: Document, path: Path) -> SpoolOutcome:
    if child.pid is None:
        child.call(get_ready.__module__, get_ready.__name__)
    done, exceeded = threading.Event(), list[str]()
    watcher = threading.Thread(target=_enforce_cap, args=(child, cap, done, exceeded), daemon=True)
    watcher.start()
    try:
        outcome = child.call(spool.__module__, spool.__name__, reader, document, path)
    except (UnavailableError, MemoryError) as error:
        if isinstance(error, UnavailableError) and child.pid:  # The child is alive, but lacks a library.
            raise
        outcome = SpoolOutcome("its reader crashed, or ran out of memory; save it again, or as plain text")
    finally:
        done.set()
        watcher.join()
    if exceeded:
        child.close()
        return SpoolOutcome(f"reading it takes over {exceeded[0]}; split it, save it as plain text, or raise the cap")
    return outcome


def _enforce_cap(child: Child, cap: Cap, done: threading.Event, exceeded: list[str]) -> None:
    """Kills the child when it exceeds a limit, and appends that limit to `exceeded`.

    The memory is polled, because macOS enforces no limit on it.
    """
    deadline = time.monotonic() + cap.seconds
    while not exceeded and not done.wait(_WATCH_SECONDS):
        if pid := child.pid:
            with suppress(psutil.NoSuchProcess):
                process = psutil.Process(pid)
                if time.monotonic() > deadline:
                    exceeded.append(f"{cap.seconds:g} s")
                elif process.memory_info().rss > cap.megabytes * 10**6:
                    exceeded.append(f"{cap.megabytes:,} MB of memory")
                if exceeded:
                    process.kill()
