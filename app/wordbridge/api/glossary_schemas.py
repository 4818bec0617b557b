"""The bodies of the glossary's requests and responses."""

from pydantic import BaseModel, Field

from wordbridge import limits
from wordbridge.flows.body import Body
from wordbridge.formats.dictionaries import Column
from wordbridge.glossary.entries import Change, Edit, EntryState, GlossaryEntry, Wanted
from wordbridge.glossary.expectations import REPORTED_ENTRIES
from wordbridge.glossary.importing import Imported
from wordbridge.jobs.requests import LanguageName, Word


class EntryName(Body):
    source: Word
    target: Word = ""


class GlossaryEdit(Body):
    source: Word = Field(examples=["cat"])
    target: str = Field(
        "",
        max_length=limits.WORD_LENGTH,
        examples=["кошка"],
        description="Left out for a word that is not a term: to make it `ignored`, and to have that `removed`.",
    )
    state: Wanted = "approved"
    note: str | None = Field(None, max_length=limits.NOTE_LENGTH, description="Without it, an entry keeps its note.")
    fields: dict[str, str] | None = Field(
        None, max_length=limits.FIELDS, description="Such as a definition. An empty value erases; other fields stay."
    )
    replaces: EntryName | None = Field(
        None, description="An entry that this one corrects. It is removed, and leaves this one its place and fields."
    )

    def as_edit(self) -> Edit:
        replaced = (self.replaces.source, self.replaces.target) if self.replaces else None
        return Edit(self.source, self.target, self.state, self.note, self.fields, replaced)


class ExpectedEntry(EntryName):
    """With no `target`, it is about the record that `source` is not a term."""

    state: EntryState | None = Field(None, description="Null or left out: there is no such entry.")
    note: str | None = Field(None, max_length=limits.NOTE_LENGTH, description="Compared only if it is given.")
    fields: dict[str, str] | None = Field(None, max_length=limits.FIELDS, description="Compared only if given.")
    approved: list[Word] | None = Field(
        None,
        max_length=REPORTED_ENTRIES,
        fail_fast=True,
        description="If given: all of `source`'s approved translations.",
    )


class GlossaryEdits(Body):
    src: LanguageName = Field(examples=["en"])
    tgt: LanguageName = Field(examples=["ru"])
    entries: list[GlossaryEdit] = Field(max_length=limits.GLOSSARY_CHANGES, fail_fast=True)
    expected: list[ExpectedEntry] = Field(
        [],
        max_length=limits.GLOSSARY_CHANGES,
        fail_fast=True,
        description="What you last saw. If the glossary differs, the answer is 409, with the entries `found`.",
    )
    idempotency_key: str | None = Field(
        None,
        min_length=16,
        max_length=128,
        description="A random text. If a change has been made with it, that change is the answer, and none is made.",
    )


class Undoing(Body):
    src: LanguageName = Field(examples=["en"])
    tgt: LanguageName = Field(examples=["ru"])
    change: int | None = Field(None, ge=1, le=2**53, description="By default, the latest that is not undone.")


class GlossaryPage(BaseModel):
    total: int
    entries: list[GlossaryEntry]


class History(BaseModel):
    total: int
    changes: list[Change]


class Imports(BaseModel):
    targets: dict[str, Imported]


class Columns(BaseModel):
    columns: list[Column]
