"""What a glossary holds, and what may be put into it."""

import re
from dataclasses import dataclass
from typing import Literal, NamedTuple

from wordbridge import limits
from wordbridge.errors import InputError, TooLargeError
from wordbridge.formats.statuses import State
from wordbridge.spelling.matching import composed

Wanted = Literal["approved", "rejected", "removed"]
# No spreadsheet or termbase could hold these.
_UNWRITABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


@dataclass
class GlossaryEntry:
    source: str
    target: str
    state: State
    note: str
    time: str


class Edit(NamedTuple):
    """Without a note, an entry keeps the one that it has."""

    source: str
    target: str
    state: Wanted
    note: str | None = None

    def cleaned(self) -> "Edit":
        source, target = (composed(" ".join(term.split())) for term in self[:2])
        note = self.note and re.sub("\r\n?", "\n", self.note).strip()
        if not (source and target):
            raise InputError("a term and its translation must each have some text")
        if max(len(source), len(target)) > limits.WORD_LENGTH or len(note or "") > limits.NOTE_LENGTH:
            raise TooLargeError(
                f"{source[:40]!r}: a term may have {limits.WORD_LENGTH} characters, and a note {limits.NOTE_LENGTH:,}"
            )
        if _UNWRITABLE.search(f"{source}{target}{note}"):
            raise InputError(f"{source[:40]!a}: the entry has a control character or unreadable bytes; remove them")
        return Edit(source, target, self.state, note)


@dataclass
class Step:
    """What a change did to one entry. A state is null where there was, or is, no entry."""

    source: str
    target: str
    before: State | None
    after: State | None


@dataclass
class Change:
    """`id` is null if nothing was written. `steps` are the first few of each kind."""

    id: int | None
    time: str
    action: str
    added: int
    changed: int
    removed: int
    unchanged: int
    undone: bool
    steps: list[Step]
