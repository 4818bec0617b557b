"""What `extract` is asked to do, and what it and a removal report."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import TYPE_CHECKING

from pydantic import BaseModel, Field

from wordbridge import limits
from wordbridge.errors import InputError
from wordbridge.flows.body import CapOptions
from wordbridge.flows.training.run import Dictionary
from wordbridge.scores import SegmentSummary, Verdict
from wordbridge.store.home import Store, check_name
from wordbridge.term_kinds import KIND_HELP, KindChoice

if TYPE_CHECKING:  # A server imports this module, and must not load the readers of documents.
    from wordbridge.sources.documents import Given


class ExtractOptions(CapOptions):
    """The command's flags, the job's fields and the Python function's keywords all come from here."""

    encoder: bool = Field(False, description="Also train a model with the encoder, for terms that no segment has.")
    top: int = Field(limits.EXTRACTED_TERMS, ge=1, le=limits.TEXT_TERMS, description="How many terms.")
    kind: KindChoice = Field("term", description=KIND_HELP)
    only_new: bool = Field(False, description="Give only the terms that the latest documents brought.")
    replace: bool = Field(False, description="Forget the pair's earlier documents. Otherwise these join them.")
    force: bool = Field(False, description="Give the terms even if the verdict is `failed`.")


@dataclass(frozen=True)
class Extraction:
    """One run of `extract`.

    `files` are bilingual. `texts` are documents of each language, which may or may not translate each other. The
    `dictionary` goes into the pair's glossary.
    """

    source: str
    target: str
    _: KW_ONLY
    options: ExtractOptions = field(default_factory=ExtractOptions)
    files: "Sequence[Given]" = ()
    texts: "tuple[Sequence[Given], Sequence[Given]]" = ((), ())
    dictionary: Dictionary | None = None
    format: str = "tsv"
    made_by: str | None = None
    author: str | None = None
    max_bytes: int = 2**62


class ChangedTranslation(BaseModel):
    term: str
    before: str
    after: str


class Outcome(BaseModel):
    """The three lists compare the terms with those of the pair as it was before, and are empty on a first run."""

    version: str
    verdict: Verdict
    terms: int
    segments: SegmentSummary | None = Field(description="Null if no document translates another.")
    skipped: list[str] = Field(description="The files that could not be read, each with its reason.")
    replaced: list[str] = Field([], description="The earlier editions that the new files took the place of.")
    new_terms: list[str] = Field([], description="The new documents' own terms.")
    gone_terms: list[str] = []
    changed: list[ChangedTranslation] = []
    notes: list[str] = Field([], exclude=True)  # A job has them already.


class Removal(BaseModel):
    """What went when documents were removed from a pair, and where their text still is."""

    version: str | None = Field(description="The version that is served now. Null if nothing is left of the pair.")
    documents: list[str] = Field(description="Their names, with those of their earlier editions.")
    versions: list[str] = Field(description="The pair's versions that were deleted.")
    model_dropped: bool
    spaces: list[str] = Field(description="Those that had learned from the documents, and lost those versions.")
    uploads: int = 0
    jobs: int = 0
    other_pairs: list[str] = Field(description="Those that still hold one of the files.", examples=[["de/en"]])
    languages: list[str] = Field(description="Those that still hold one of the files.")
    notes: list[str] = Field([], exclude=True)


def check_extraction(store: Store, source: str, target: str) -> None:
    """Raises if no pair can have these names."""
    if source == target:
        raise InputError("the two languages are the same; name the documents' language and their translations'")
    for name in map(check_name, (source, target)):
        store.check_language_is_free(name, replace=True)
