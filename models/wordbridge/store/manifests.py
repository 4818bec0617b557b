"""The manifests, which describe each stored version."""

from datetime import UTC, datetime
from pathlib import Path
from typing import Literal, Self

from pydantic import BaseModel, Field, ValidationError

from wordbridge.scores import Report, SegmentSummary, Succession, SuspectRows, Verdict
from wordbridge.store.migrations.manifests import upgraded_manifest
from wordbridge.store.shelf import FORMAT_VERSION, MANIFEST, Version


class Origin(BaseModel):
    """Where an input came from."""

    name: str
    licence: str | None = None
    checksum: str | None = None


class Manifest(BaseModel):
    format_version: int = FORMAT_VERSION
    created: datetime = Field(default_factory=lambda: datetime.now(UTC))
    made_by: str | None = Field(None, description="The id of the job that made it, or `demo`.")

    @classmethod
    def of(cls, version: Version) -> Self:
        """Reads a version's manifest. This class reads only what all kinds share.

        A subclass refuses a key that it does not know, since a renamed field would silently get its default.
        """
        try:
            extra: Literal["ignore", "forbid"] = "ignore" if cls is Manifest else "forbid"
            return cls.model_validate_json(upgraded_manifest(version.manifest_text()), extra=extra)
        except ValidationError:
            raise version.damaged(f"{MANIFEST} is not a manifest") from None

    def write_into(self, folder: Path) -> None:
        (folder / MANIFEST).write_text(self.model_dump_json(indent=1), encoding="utf-8")


class LanguageManifest(Manifest):
    words: int
    dimensions: int
    origin: Origin
    encoder: str | None = Field(None, description="The model that made the vectors, if one did.")
    encoder_digest: str | None = Field(None, description="Of that model's weights and tokens.")
    subwords: tuple[int, int] | None = Field(None, description="Their least and most letters, if it has any.")
    text_words: int | None = Field(None, description="The length of its text, if it was made from documents.")
    documents: int | None = Field(None, description="How many documents its corpus has, if it keeps one.")
    continues: list[str] = Field([], description="The versions that documents were appended to, oldest first.")
    warnings: list[str] = []


class SideManifest(BaseModel):
    language: str
    language_version: str | None = Field(description="Null if the side was made from the pair's own documents.")
    origin: Origin
    words: int
    table_words: int = Field(description="How many of the most frequent words have a row in the answer table.")
    has_terms: bool = False
    index: Literal["flat", "ivf-sq8"] = "flat"
    recall: float = Field(1.0, description="How often this side's index finds the exact first answer.")


class PairDocument(BaseModel):
    """A file that a pair was given."""

    id: str = Field(description="It follows from the content alone.", examples=["3f9a1c0b77de"])
    name: str
    segments: int = Field(description="Its units or its sentences.")
    added: datetime
    languages: list[str] = Field(description="Both for a bilingual file, and otherwise one.")
    replaces: list[str] = Field([], description="The ids of its earlier editions.")
    from_language: bool = Field(False, description="`train` took it from a language that was added from documents.")


class MemoryManifest(BaseModel):
    languages: tuple[str, str] = Field(description="The source of the first run comes first.")
    documents: list[PairDocument]
    dropped: list[str] = Field([], description="Documents that `train` must not take from a language again.")
    verdict: Verdict


class PairManifest(Manifest):
    """Describes a version of a pair, which has a `memory`, a model or both.

    The scores are the model's. If there is a model, `source` and `target` describe its sides.
    """

    source: SideManifest
    target: SideManifest
    memory: MemoryManifest | None = None
    has_model: bool = True
    learned_from: list[str] = Field([], description="The ids of the documents that the model learned from.")
    files: list[str] = Field([], description="The names of the files that this run was given.")
    # Not a Settings, so that a version stays readable whatever becomes of its method.
    settings: dict[str, str | int | float | bool] = {}
    notes: list[str] = Field([], description="What the run chose, and why.")
    dictionary: Origin | None = None
    seed_pairs: int = 0
    glossary_pairs: int = Field(0, description="How many of the seeds the glossary had approved.")
    calibrated: bool = False
    neighborhoods: bool = False
    held_out: list[Report] = Field([], description="Scores on training pairs that were left out of a first fit.")
    test: list[Report] = []
    held_out_reverse: list[Report] = []
    test_reverse: list[Report] = []
    suspects: list[SuspectRows] = []
    withheld_pairs: int = Field(0, description="How many pairs of the dictionary wait for review, and are not served.")
    succession: Succession | None = None
    test_dictionary: Origin | None = None
    segments: SegmentSummary | None = None
    verdict: Verdict | None = None

    @property
    def pins(self) -> set[tuple[str, str]]:
        return {(side.language, side.language_version) for side in (self.source, self.target) if side.language_version}

    @property
    def languages(self) -> tuple[str, str]:
        return self.source.language, self.target.language

    @property
    def method(self) -> str:
        return str(self.settings["method"]) if self.has_model else "memory"

    @property
    def with_terms(self) -> list[str]:
        """The pair's languages that have terms from documents."""
        return [side.language for side in (self.source, self.target) if side.has_terms or self.memory]

    @property
    def has_text_model(self) -> bool:
        """Whether its model was made from the documents of both languages, and not from vectors."""
        return self.has_model and self.source.has_terms and self.target.has_terms

    @property
    def is_good(self) -> bool:
        return self.verdict is not None and self.verdict.status == "good"


class Member(BaseModel):
    language: str
    language_version: str | None = Field(description="Null if it was made from the documents of pairs.")
    words: int
    seed_pairs: int = Field(description="How many pairs with other members it was fitted on.")
    p_at_1: float | None = Field(description="From it and into it, on held-out pairs.")
    verdict: Verdict


class SpaceManifest(Manifest):
    dimensions: int
    members: list[Member]
    learned_from: list[str] = Field([], description="The ids of the pairs' documents that it learned from.")
    notes: list[str] = []

    @property
    def pins(self) -> set[tuple[str, str]]:
        return {(member.language, member.language_version) for member in self.members if member.language_version}

    @property
    def is_good(self) -> bool:
        return all(member.verdict.status == "good" for member in self.members)
