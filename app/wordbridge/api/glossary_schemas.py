"""The bodies of the glossary's requests and responses."""

from pydantic import BaseModel, Field

from wordbridge import limits
from wordbridge.flows.body import Body
from wordbridge.formats.dictionaries import Column
from wordbridge.glossary.entries import Change, GlossaryEntry, Wanted
from wordbridge.jobs.requests import LanguageName, Word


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


class GlossaryEdits(Body):
    src: LanguageName = Field(examples=["en"])
    tgt: LanguageName = Field(examples=["ru"])
    entries: list[GlossaryEdit] = Field(max_length=limits.GLOSSARY_CHANGES, fail_fast=True)


class Undoing(Body):
    src: LanguageName = Field(examples=["en"])
    tgt: LanguageName = Field(examples=["ru"])
    change: int | None = Field(None, ge=1, le=2**53, description="By default, the latest that stands.")


class GlossaryPage(BaseModel):
    total: int
    entries: list[GlossaryEntry]


class History(BaseModel):
    changes: list[Change]


class Columns(BaseModel):
    columns: list[Column]
