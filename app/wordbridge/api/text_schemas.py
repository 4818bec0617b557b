"""The bodies of the requests and responses about whole texts."""

from typing import Annotated, Self

from pydantic import BaseModel, Field, model_validator

from wordbridge import limits
from wordbridge.api.schemas import Translation
from wordbridge.flows.body import Body
from wordbridge.jobs.requests import LanguageName
from wordbridge.store.terms import Term
from wordbridge.term_kinds import KIND_HELP, KindChoice
from wordbridge.terminology.findings import Annotation, Finding, NewTerm, Problem, TermUses, Unmatched
from wordbridge.translate.answers import QueryTerm

Text = Annotated[str, Field(max_length=limits.SERVED_TEXT_LETTERS)]
SegmentText = Annotated[str, Field(max_length=limits.SEGMENT_LETTERS)]


class _OfPair(Body):
    src: LanguageName = Field(examples=["en"])
    tgt: LanguageName = Field(examples=["ru"])


class Expanded(BaseModel):
    terms: list[QueryTerm]
    lucene: str = Field(description="All the terms, escaped.", examples=["(кошка^1 OR кот^0.85 OR cat^0.8)"])


class AnnotateRequest(_OfPair):
    text: Text = Field(examples=["Two cats sleep."])
    new_terms: int = Field(0, ge=0, le=limits.NEW_TERMS, description="Also list so many terms that the glossary lacks.")
    every_word: bool = Field(False, description="Also give each word or known phrase its lemma and translations.")
    k: int = Field(limits.EVERY_WORD_K, ge=1, le=limits.K, description="Translations per word, with `every_word`.")

    @model_validator(mode="after")
    def _is_one_batch(self) -> Self:
        if self.every_word and len(self.text) > limits.EVERY_WORD_LETTERS:
            raise ValueError(f"with every_word, a text may have at most {limits.EVERY_WORD_LETTERS:,} characters")
        if self.every_word and len(self.text) * self.k > limits.BATCH_TRANSLATIONS:
            raise ValueError(f"characters times k is over {limits.BATCH_TRANSLATIONS:,}; split the text")
        return self


class TermsRequest(Body):
    lang: LanguageName = Field(examples=["en"])
    text: Text = Field(description="A paragraph on each line.", examples=["The trustee pays each secured creditor."])
    top: int = Field(100, ge=1, le=limits.K)
    kind: KindChoice = Field("term", description=KIND_HELP)


class TextTerms(BaseModel):
    terms: list[Term]
    notes: list[str]


class TextWord(BaseModel):
    """A word or a phrase. `text` is what stands from `start` to `end`, which count code points."""

    start: int
    end: int
    text: str
    lemma: str
    translations: list[Translation]


class Annotations(BaseModel):
    terms: list[Annotation]
    new_terms: list[NewTerm] | None = Field(None, description="Only if they were asked for.")
    words: list[TextWord] | None = Field(None, description="Only with `every_word`.")


class Segment(Body):
    source: SegmentText = Field(examples=["Two cats sleep."])
    target: SegmentText = Field(description="Empty if it is not translated yet.", examples=["Две кошки спят."])
    id: str | None = Field(None, max_length=limits.WORD_LENGTH, description="By default, its number.")


class CheckRequest(_OfPair):
    segments: list[Segment] = Field(max_length=limits.SERVED_SEGMENTS, fail_fast=True)


class CheckTextsRequest(_OfPair):
    source: Text = Field(description="The original. Wrapped lines are joined.", examples=["Two cats sleep."])
    target: Text = Field(description="Its translation.", examples=["Две кошки спят."])


class Checked(BaseModel):
    findings: list[Finding]
    checked: int = Field(description="How many segments have a translation.")
    untranslated: int
    uses: int = Field(description="How many uses of terms were checked.")
    terms: list[TermUses]
    dismissed: list[Finding] = Field(description="The findings that the project has dismissed.")
    unmatched: list[Unmatched] = Field(description="What has no counterpart in the other of two texts.")
    notes: list[str]


class SentFinding(BaseModel):
    """A finding as a check gave it."""

    problem: Problem
    term: str = Field(max_length=limits.WORD_LENGTH, examples=["cat"])
    found: str | None = Field(None, max_length=limits.WORD_LENGTH)
    source: SegmentText = Field(examples=["Two cats sleep."])
    target: SegmentText = Field(examples=["Двое спят."])


class DismissalRequest(_OfPair):
    findings: list[SentFinding] = Field(max_length=limits.SERVED_SEGMENTS, fail_fast=True)
    dismissed: bool = Field(True, description="False takes the dismissal back.")


class Dismissals(BaseModel):
    changed: int = Field(description="How many findings were changed.")


class ReportedFinding(SentFinding):
    segment: int = Field(ge=0, le=2**53)
    id: SegmentText
    expected: list[SegmentText]
    file: SegmentText | None = None


class ReportRequest(_OfPair):
    findings: list[ReportedFinding] = Field([], max_length=limits.SERVED_SEGMENTS, fail_fast=True)
    terms: list[TermUses] = Field([], max_length=limits.SERVED_SEGMENTS, fail_fast=True)


class DocumentText(BaseModel):
    text: str = Field(description="A paragraph on each line.")
    notes: list[str]
