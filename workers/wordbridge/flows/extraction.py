"""What `extract` is asked to do, and what it reports. Nothing here needs the libraries that training does."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from pydantic import BaseModel, Field

from wordbridge import limits
from wordbridge.errors import ConflictError, InputError
from wordbridge.flows.training.run import Dictionary
from wordbridge.scores import SegmentSummary, Verdict
from wordbridge.store.corpus import FOLDER
from wordbridge.store.home import Store, check_name

if TYPE_CHECKING:  # A server imports this module, and must not load the readers of documents.
    from wordbridge.flows.reading import Cap
    from wordbridge.sources.documents import Given


@dataclass(frozen=True)
class Extraction:
    """`files` are bilingual. `texts` are documents of each language, which may or may not translate each other."""

    source: str
    target: str
    files: "Sequence[Given]" = ()
    texts: "tuple[Sequence[Given], Sequence[Given]]" = ((), ())
    dictionary: Dictionary | None = None
    encoder: bool = False
    top: int = limits.EXTRACTED_TERMS
    replace: bool = False
    force: bool = False
    made_by: str | None = None
    cap: "Cap | None" = None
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
    new_terms: list[str] = []
    gone_terms: list[str] = []
    changed: list[ChangedTranslation] = []
    notes: list[str] = Field([], exclude=True)  # A job has them already.


def check_extraction(store: Store, source: str, target: str, replace: bool) -> None:
    """Raises if a language could be neither added nor given more documents."""
    if source == target:
        raise InputError("the two languages are the same; name the documents' language and their translations'")
    for name in map(check_name, (source, target)):
        store.check_language_is_free(name, replace=True)
        current = store.language_shelf(name).current()
        if current and not replace and not (current.folder / FOLDER).exists():
            raise ConflictError(
                f"the store has a language {name} that was not made from documents, or kept none of them",
                code="language-exists",
                command="give this client a store of its own with --home FOLDER, or add --replace",
                request=f"use another name, such as {name}-client, or `replace`",
                language=name,
            )
