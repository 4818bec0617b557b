"""What a reader of one kind of document is given, and what it gives."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, NamedTuple

from wordbridge.formats.input_files import InputFile
from wordbridge.formats.text import decode

# Stands for a placeholder or a formula, so that the words on its two sides do not make a phrase.
LEFT_OUT = "…"


@dataclass(frozen=True)
class Document:
    """One file, as a reader is given it.

    `path` is an unpacked copy. `language` is the side that is wanted of a bilingual file, and `target` its other side,
    if that is wanted too. `original` has the source texts of a file of one language.

    A reader adds to `notes` what the user should know of its choices, and to `code_spans` what is marked as code inside
    a sentence.
    """

    path: Path
    name: str
    language: str
    encoding: str
    target: str | None = None
    notes: list[str] = field(default_factory=list)
    original: "Document | None" = None
    is_named: bool = True
    code_spans: list[str] = field(default_factory=list)

    def open(self) -> IO[bytes]:
        return self.path.open("rb")

    def as_input(self) -> InputFile:
        return InputFile(self.name, self.open, self.encoding, "" if self.is_named else self.name)

    def text(self) -> str:
        return decode(self.path.read_bytes(), self.name, self.encoding).replace("\r\n", "\n").replace("\r", "\n")


class UnitText(NamedTuple):
    """One side of a bilingual file's unit, with the unit's number and id. Side 1 is the document's `target`."""

    text: str
    number: int
    id: str
    is_fuzzy: bool = False
    side: int = 0


Reader = Callable[[Document], Iterator[str] | Iterator[UnitText]]
