"""How long work tells a terminal or a job record what it is doing."""

from collections.abc import Iterable, Iterator, Sequence
from typing import TypeVar

T = TypeVar("T")


class Progress:
    """Receives the progress of long work. This base class reports nothing; subclasses show or store it."""

    def update(self, stage: str, fraction: float) -> None:
        """Reports that a `fraction` (0 to 1) of the `stage` is done."""

    def note(self, message: str) -> None:
        """Reports something that the user should read: a choice, a licence, a warning."""

    def advise(self, advice: str) -> None:
        """Follows a note with the flags that would help. Only the command line shows it."""

    def track(self, stage: str, items: Sequence[T]) -> Iterator[T]:
        """Yields the items, and reports how many of them are done."""
        for done, item in enumerate(items):
            self.update(stage, done / len(items))
            yield item
        self.update(stage, 1.0)


SILENT = Progress()


class Noting(Progress):
    """Keeps each distinct note, and passes everything on."""

    def __init__(self, progress: Progress = SILENT) -> None:
        self._progress = progress
        self.notes: list[str] = []

    def update(self, stage: str, fraction: float) -> None:
        self._progress.update(stage, fraction)

    def note(self, message: str) -> None:
        if message not in self.notes:
            self.notes.append(message)
            self._progress.note(message)

    def advise(self, advice: str) -> None:
        self._progress.advise(advice)


def first_few(names: Iterable[str], shown: int = 8) -> str:
    """Returns some names for a note, and how many more there are."""
    listed = list(names)
    return ", ".join(listed[:shown]) + (f" and {len(listed) - shown:,} more" if len(listed) > shown else "")


def counted(number: int, noun: str) -> str:
    """Returns a number with its noun, such as "1 file" or "2 files"."""
    return f"1 {noun}" if number == 1 else f"{number:,} {noun}s"
