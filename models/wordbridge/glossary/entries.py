"""What a glossary holds, and what may be put into it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from wordbridge import limits
from wordbridge.analysis.matching import composed
from wordbridge.errors import InputError, TooLargeError
from wordbridge.formats.rows import GLOSSARY_COLUMNS, ID_COLUMN

# An `ignored` entry is not a pair: it is one language's word, marked as not a term, and its other side is empty.
EntryState = Literal["approved", "rejected", "ignored"]
Wanted = Literal["approved", "rejected", "ignored", "removed"]
TermPair = tuple[str, str]
# No spreadsheet or termbase could hold these.
_UNWRITABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
# An export has these columns of its own.
_TAKEN_NAMES = {"source", "target", *GLOSSARY_COLUMNS, ID_COLUMN}


@dataclass
class GlossaryEntry:
    """`fields` are the other columns that it came with, such as a definition."""

    source: str
    target: str
    state: EntryState
    note: str
    time: str
    fields: dict[str, str] = field(default_factory=dict)


class Edit(NamedTuple):
    """A wanted change of one entry.

    An entry keeps its note unless one is given, and the fields that are not named. An empty value erases.

    With `replaces`, a new entry takes that one's place among its term's translations, and that one is removed.
    """

    source: str
    target: str
    state: Wanted
    note: str | None = None
    fields: Mapping[str, str] | None = None
    replaces: TermPair | None = None

    def cleaned(self) -> "Edit":
        source, target = cleaned_terms(self.source, self.target)
        note = self.note and _on_lines(self.note)
        if self.state == "ignored" and target:
            raise InputError(f"{source[:40]!r}: what is not a term has no translation; reject a wrong one instead")
        if not source or not (target or self.state in ("ignored", "removed")):
            raise InputError("a term and its translation must each have some text")
        if max(len(source), len(target)) > limits.WORD_LENGTH or len(note or "") > limits.NOTE_LENGTH:
            raise TooLargeError(
                f"{source[:40]!r}: a term may have {limits.WORD_LENGTH} characters, and a note {limits.NOTE_LENGTH:,}"
            )
        if _UNWRITABLE.search(f"{source}{target}{note}"):
            raise InputError(f"{source[:40]!a}: the entry has a control character or unreadable bytes; remove them")
        fields = _cleaned_fields(source, self.fields) if self.fields else None
        return Edit(source, target, self.state, note, fields, self.replaces and cleaned_terms(*self.replaces))


def cleaned_terms(source: str, target: str) -> TermPair:
    """Returns two terms as a glossary spells them."""
    return composed(" ".join(source.split())), composed(" ".join(target.split()))


def _on_lines(text: str) -> str:
    return re.sub("\r\n?", "\n", text).strip()


def _cleaned_fields(source: str, fields: Mapping[str, str]) -> dict[str, str]:
    if len(fields) > limits.FIELDS or max(map(len, fields.values())) > limits.FIELD_LENGTH:
        raise TooLargeError(
            f"{source[:40]!r}: an entry may have {limits.FIELDS} fields of {limits.FIELD_LENGTH:,} characters"
        )
    cleaned = {}
    for name, value in fields.items():
        name = " ".join(_UNWRITABLE.sub(" ", name[: limits.WORD_LENGTH]).split()) or "field"
        cleaned[f"{name} (field)" if name in _TAKEN_NAMES else name] = _on_lines(_UNWRITABLE.sub(" ", value))
    return cleaned


@dataclass
class Difference:
    """The old and the new value of an entry's `note`, or of one of its fields."""

    name: str
    before: str
    after: str


@dataclass
class Step:
    """What a change did to one entry. A state is null where there was, or is, no entry.

    A term that is ignored has an empty string on the other language's side.
    """

    source: str
    target: str
    before: EntryState | None
    after: EntryState | None
    differences: list[Difference] = field(default_factory=list)


@dataclass
class Change:
    """`id` is null if nothing was written. `steps` are the first few of each kind, and the counts are of all.

    `author` is the name of the key, or on the command line that of the account. An earlier release recorded none.
    """

    id: int | None
    time: str
    action: str
    added: int
    changed: int
    removed: int
    unchanged: int
    undone: bool
    steps: list[Step]
    author: str | None = None
