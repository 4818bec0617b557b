"""The bodies of requests and responses."""

from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, Field, TypeAdapter, model_validator

from wordbridge import limits
from wordbridge.flows.body import Body
from wordbridge.flows.selection import Selection
from wordbridge.formats.exports import Entry, FormatName
from wordbridge.jobs.records import Job
from wordbridge.jobs.requests import LanguageName, Word
from wordbridge.open_sets import open_set
from wordbridge.scores import Report, SegmentSummary, Succession, SuspectRows, Verdict
from wordbridge.store.listing import (
    GlossarySummary,
    LanguageSummary,
    PairSummary,
    PivotSummary,
    SpaceSummary,
    VersionSummary,
)
from wordbridge.store.manifests import Origin as InputOrigin
from wordbridge.store.manifests import PairDocument
from wordbridge.store.terms import Term
from wordbridge.term_kinds import KIND_HELP, KindChoice
from wordbridge.translate.answers import Origin
from wordbridge.translate.concordance import Line, Rival
from wordbridge.translate.exploring import Neighborhood, Point


class Translation(BaseModel):
    word: str = Field(examples=["кошка"])
    score: float | None = Field(
        description="The rule's score, CSLS by default; null if a vocabulary lacks one of the two words. The order of "
        "the list ranks.",
        examples=[0.21],
    )
    cosine: float | None = Field(description="In the shared space; null through a pivot.", examples=[0.64])
    confidence: float | None = Field(description="The probability that it is right, where known.", examples=[0.72])
    origin: Annotated[Origin, open_set(Origin)] = Field(examples=["model"])
    display: str | None = Field(None, description="The word in its usual letter case. Present where that differs.")
    back_translations: list[str] | None = Field(None, description="Present when asked for.")
    example: str | None = Field(None, description="A sentence of the target documents, when asked for.")
    source_example: str | None = Field(None, description="The segment that `example` translates, if it is aligned.")
    segments: int | None = Field(None, description="How many of the word's segments have this translation.")
    project: str | None = Field(None, description="The translation's project. Present in a project that has a base.")


class Matched(BaseModel):
    word: str = Field(examples=["Cat"])
    matched: str | None = Field(description="The vocabulary's spelling of the word.", examples=["cat"])
    status: Literal["ok", "unknown"]


class Versioned(BaseModel):
    version: str = Field(examples=["v1-5f0c2a91"])


class Answer(BaseModel):
    word: str = Field(examples=["Cat"])
    matched: str | None = Field(description="The vocabulary's spelling of the word.", examples=["cat"])
    status: Literal["ok", "guessed", "unknown"] = Field(description="`guessed` may also come without `guess`.")
    translations: list[Translation]
    term: str | None = Field(None, description="Your own spelling of the word, where it is not the vocabulary's.")
    example: str | None = Field(None, description="A sentence of the source documents, when asked for.")
    segments: int | None = Field(None, description="How many aligned segments have the word, if any do.")
    basis: str | None = Field(
        None,
        description="A guess's strongest evidence: segments, lemma, compound, "
        "subwords, encoder, letters, accents, affixes, typo, itself or parts. More will come.",
    )
    withheld: list[str] | None = Field(
        None, description="In review: the word's translations in rows of the training dictionary that look misaligned."
    )
    parts: "list[Answer] | None" = Field(None, description="The answers for a guessed phrase's or compound's parts.")


class Translated(Answer, Versioned):
    via: str | None = Field(
        description="The space or the pivot language, if the pair is not trained directly.", examples=[None]
    )
    suggestions: list[str] | None = Field(None, description="Known words spelled like an unknown one.")


class Concordance(Versioned):
    word: str
    segments: int = Field(description="How many segments have the word.")
    translations: list[Rival] = Field(description="The word's translations in the segments, the most frequent first.")
    total: int = Field(description="How many lines there are in all.")
    lines: list[Line]


class WordSelection(Selection):
    src: LanguageName = Field(examples=["en"])
    tgt: LanguageName = Field(examples=["ru"])
    words: list[Word] | None = Field(None, max_length=limits.BATCH_WORDS, fail_fast=True)
    top: int | None = Field(None, ge=1, le=limits.BATCH_WORDS, description="The N most frequent words.")
    terms: bool = Field(False, description="The source documents' terms, the subject's own first; `top` limits them.")
    kind: KindChoice = Field("term", description=KIND_HELP)
    only_new: bool = Field(False, description="Only the terms that the pair's latest documents brought.")
    unreviewed: bool = Field(False, description="Only the words that have no entry in the glossary yet.")

    @model_validator(mode="after")
    def _is_one_batch(self) -> Self:
        self.terms = self.terms or self.only_new or self.kind != "term"
        if (self.words is None) == (self.top is None and not self.terms):
            raise ValueError("give either words, or top or terms")
        if (self.top or len(self.words or ())) * self.depth > limits.BATCH_TRANSLATIONS:
            raise ValueError(f"words times k is over {limits.BATCH_TRANSLATIONS:,}; use POST /jobs/induce")
        return self

    @property
    def needs_a_key(self) -> bool:
        return self.examples or self.unreviewed

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickles the request as JSON. Pickling a long list word by word would delay the lookups."""
        return type(self).model_validate_json, (self.model_dump_json(),)


class InduceRequest(WordSelection):
    model_config = {"json_schema_extra": {"examples": [{"src": "en", "tgt": "ru", "words": ["cat", "house"], "k": 3}]}}

    back_translations: bool = False


class DictionaryRequest(WordSelection):
    model_config = {"json_schema_extra": {"examples": [{"src": "en", "tgt": "ru", "top": 100, "format": "csv"}]}}

    format: FormatName = "tsv"
    unanswered: bool = Field(False, description="Also list the words that got no answer.")


class ExportEntry(Body):
    """With no target, it is a word that got no answer."""

    source: Word
    target: Word = ""
    score: float | None = None
    confidence: float | None = None
    origin: Annotated[str, open_set(Literal[Origin, "unanswered"])] = Field("model", pattern="^[a-z-]{1,32}$")
    source_example: str | None = Field(None, max_length=limits.NOTE_LENGTH)
    target_example: str | None = Field(None, max_length=limits.NOTE_LENGTH)

    def as_entry(self) -> Entry:
        return Entry(**dict(self))


ENTRIES: TypeAdapter[list[ExportEntry]] = TypeAdapter(
    Annotated[list[ExportEntry], Field(max_length=limits.SERVED_TABLE_ROWS, fail_fast=True)]
)


class Rollback(Body):
    to: str | None = Field(
        None, pattern=r"^v\d{1,9}-[0-9a-f]{8}$", description="By default, the one that was served before."
    )


class Review(Versioned):
    via: str | None
    waiting: int | None = Field(
        description="How many words of your list are left, from `after` on; null without a list."
    )
    words: list[Answer]


class Terms(Versioned):
    total: int
    terms: list[Term]


class Documents(Versioned):
    documents: list[PairDocument]
    segments: SegmentSummary | None = Field(description="Null if no document translates another.")
    verdict: Verdict | None = Field(description="Judges the documents' terms. Null if the pair has no documents.")


class Spaces(BaseModel):
    spaces: list[SpaceSummary]


class Induced(Versioned):
    via: str | None
    results: list[Answer] = Field(description="In the order of the input.")
    guessed: int = Field(description="How many of them are guesses.")


class Neighbor(BaseModel):
    word: str
    score: float
    lang: str | None = Field(None, description="Present in a search of a space.")


class Neighbors(Matched, Versioned):
    neighbors: list[Neighbor]


class Neighborhoods(Versioned):
    word: str | None
    matched: str | None
    status: Literal["ok", "unknown"]
    total: int
    neighborhoods: list[Neighborhood]


class NeighborhoodDetail(Versioned):
    id: int
    words: list[str]
    members: list[Answer] = Field(description="The same words, with their translations.")


class Projection(Matched, Versioned):
    points: list[Point]


class Completions(Versioned):
    words: list[str]


class Words(BaseModel):
    words: list[str]
    notes: list[str] = []


class ProjectPairs(BaseModel):
    project: str = Field(examples=["default"])
    pairs: list[PairSummary] = Field(description="Each serves both directions.")
    pivots: list[PivotSummary]
    glossaries: list[GlossarySummary] = Field(description="The pairs that have only a glossary.")


class Pairs(ProjectPairs):
    base: ProjectPairs | None = Field(description="The pairs of this project's base. They answer here too.")


class PairDetail(PairSummary):
    notes: list[str]
    held_out: list[Report]
    test: list[Report]
    held_out_reverse: list[Report] = []
    test_reverse: list[Report] = []
    suspects: list[SuspectRows] = Field([], description="Rows of the training dictionary that look wrong.")
    withheld_pairs: int = Field(0, description="How many of its pairs are not served, and wait for review.")
    settings: dict[str, str | int | float | bool] = Field({}, description="As `POST /jobs/train` takes them.")
    dictionary: InputOrigin | None = Field(None, description="The training dictionary, which the next run keeps.")
    succession: Succession | None = None
    versions: list[VersionSummary]


class Languages(BaseModel):
    languages: list[LanguageSummary]


class JobList(BaseModel):
    jobs: list[Job] = Field(description="Newest first.")


class Health(BaseModel):
    status: Literal["ok"] = "ok"


class Readiness(BaseModel):
    status: Literal["ready"] = "ready"
    pairs: int = Field(description="How many pairs have been verified and opened so far.")
