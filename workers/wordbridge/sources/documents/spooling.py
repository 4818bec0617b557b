"""Reads one document into a file of paragraphs, so that it counts whole or not at all."""

import errno
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from wordbridge.errors import InputError, UnavailableError
from wordbridge.sources.documents.document import Document, Reader

_NO_ROOM = (errno.ENOSPC, errno.EFBIG, errno.EDQUOT)


class SpoolOutcome(NamedTuple):
    """The result of reading one document.

    `problem` says why the document was not read, and is empty if it was. `code` is the code of the problem's error.
    `units` is the number of units in a bilingual file.
    """

    problem: str
    notes: tuple[str, ...] = ()
    units: int = 0
    code: str = ""
    code_spans: tuple[str, ...] = ()


Spooler = Callable[[Reader, Document, Path], SpoolOutcome]


def spool(reader: Reader, document: Document, path: Path) -> SpoolOutcome:
    """Writes a line for each paragraph. A bilingual file's line ends with its unit's other fields, after tabs."""
    units = 0
    try:
        with (
            path.open("w", encoding="utf-8", errors="replace") as file,
            target_spool(path).open("w", encoding="utf-8", errors="replace") as target_file,
        ):
            for paragraph in reader(document):
                if isinstance(paragraph, str):
                    if text := _single_spaced(paragraph):
                        file.write(text + "\n")
                    continue
                units = paragraph.number
                if text := _single_spaced(paragraph.text):
                    line = f"{text}\t{paragraph.number}\t{_single_spaced(paragraph.id)}\t{paragraph.is_fuzzy:d}\n"
                    side_file = target_file if paragraph.side else file
                    side_file.write(line)
            has_text = file.tell() > 0
    except Exception as error:  # The libraries raise all kinds of errors on a damaged file.
        return failure(error, document.name)
    return SpoolOutcome(
        "" if has_text else "it has no text", tuple(document.notes), units, code_spans=tuple(document.code_spans)
    )


def target_spool(path: Path) -> Path:
    """Returns where the target side of a spooled bilingual file lies."""
    return path.with_suffix(".target")


def get_ready() -> None:
    """Does nothing. Calling it starts a child process, which is then no part of a document's time."""


def failure(error: Exception, name: str) -> SpoolOutcome:
    return SpoolOutcome(problem_of(error, name), code=error.code if isinstance(error, InputError) else "")


def problem_of(error: Exception, name: str) -> str:
    """Returns what an error says of a document. Raises the error if its cause is the machine, and not the file."""
    if isinstance(error, UnavailableError | MemoryError) or getattr(error, "errno", None) in _NO_ROOM:
        raise error
    if isinstance(error, InputError):
        return str(error).removeprefix(f"{name}: ").removeprefix(f"{name}, ")
    return getattr(error, "strerror", None) or "it is damaged, locked, or not what its name says"


def _single_spaced(text: str) -> str:
    # Most text has single spaces already, and the check is quicker than splitting. No other space is printable.
    return text.strip() if text.isprintable() and "  " not in text else " ".join(text.split())
