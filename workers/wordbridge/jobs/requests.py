"""What a job can be asked to do. Files are named by upload id, never by path or address."""

from typing import Annotated, Any, Self

from pydantic import Field, StringConstraints, TypeAdapter, model_validator

from wordbridge import limits
from wordbridge.flows.body import Body, CapOptions
from wordbridge.flows.memories.requests import ExtractOptions
from wordbridge.flows.selection import Selection
from wordbridge.flows.training.run import ServingOptions, TrainOptions
from wordbridge.formats.dictionaries.reading import Reading
from wordbridge.formats.exports import FormatName
from wordbridge.settings import Settings
from wordbridge.store.home import NAME_PATTERN
from wordbridge.term_kinds import KIND_HELP, KindChoice

ID_PATTERN = "[0-9a-f]{24}"

Id = Annotated[str, StringConstraints(pattern=f"^{ID_PATTERN}$")]
LanguageName = Annotated[str, StringConstraints(pattern=f"^{NAME_PATTERN}$")]
Word = Annotated[str, StringConstraints(max_length=limits.WORD_LENGTH)]
Uploaded = Annotated[list[Id], Field(max_length=limits.TEXT_UPLOADS, fail_fast=True)]


def _options_last(schema: dict[str, Any]) -> None:
    """Lists a request's inherited options after its own fields. Generated clients take them in that order."""
    names = list(schema["properties"])
    first_own = names.index(schema["required"][0])
    schema["properties"] = {name: schema["properties"][name] for name in names[first_own:] + names[:first_own]}


class AddRequest(CapOptions):
    model_config = {"json_schema_extra": _options_last}

    lang: LanguageName = Field(examples=["en"])
    vectors: Id | None = Field(None, description="The id of an uploaded vector file.")
    texts: list[Id] = Field(
        [],
        max_length=limits.TEXT_UPLOADS,
        fail_fast=True,
        description="In place of `vectors`, uploaded documents. Their names tell their kinds.",
    )
    max_words: int = Field(limits.DEFAULT_WORDS, ge=2, le=limits.WORDS)
    replace: bool = False
    append: bool = Field(False, description="Add the texts to the documents that the language has.")
    encoder: bool = Field(False, description="Let the encoder help to rank the texts' terms.")
    lowercase: bool = Field(False, description="Put the vectors' words in lower case.")
    bare_keys: bool = Field(False, description="Remove marks such as those of `/c/en/house` and `house_NOUN`.")

    @model_validator(mode="after")
    def _has_one_source(self) -> Self:
        if bool(self.vectors) == bool(self.texts):
            raise ValueError("give either vectors or texts")
        if self.texts and (self.lowercase or self.bare_keys):
            raise ValueError("lowercase and bare_keys are for vectors")
        if self.vectors and (self.append or self.encoder):
            raise ValueError("append and encoder are for texts")
        if self.append and self.replace:
            raise ValueError("give either append or replace")
        return self


class TrainRequest(Settings, TrainOptions):
    src: LanguageName = Field(examples=["en"])
    tgt: LanguageName = Field(examples=["ru"])
    dictionary: Id | None = Field(
        None, description="The id of an uploaded dictionary to learn from. By default, the served version's."
    )
    reading: Reading | None = Field(None, description="How to read that dictionary, if its headers do not show it.")
    test: Id | None = Field(None, description="The id of an uploaded dictionary to be scored on.")

    def settings(self) -> Settings:
        """Returns the settings. Generated clients send every default, so only other values count as set."""
        return Settings(**self.model_dump(include=set(Settings.model_fields), exclude_defaults=True))

    def options(self) -> TrainOptions:
        return TrainOptions(**self.model_dump(include=set(TrainOptions.model_fields)))


class InduceJobRequest(Selection):
    """With none of `words`, `word_list` and `top`, the whole vocabulary."""

    src: LanguageName = Field(examples=["en"])
    tgt: LanguageName = Field(examples=["ru"])
    words: list[Word] | None = Field(None, max_length=limits.BATCH_WORDS, fail_fast=True)
    word_list: Id | None = Field(None, description="The id of an uploaded word list.")
    top: int | None = Field(None, ge=1, le=limits.WORDS, description="The N most frequent words.")
    terms: bool = Field(False, description="The source documents' terms, the subject's own first; `top` limits them.")
    kind: KindChoice = Field("term", description=KIND_HELP)
    only_new: bool = Field(False, description="Only the terms that the pair's latest documents brought.")
    unreviewed: bool = Field(False, description="Only the words that have no entry in the glossary yet.")
    format: FormatName = "tsv"
    unanswered: bool = Field(False, description="Also list the words that got no answer.")

    @model_validator(mode="after")
    def _has_one_source(self) -> Self:
        if sum(source is not None for source in (self.words, self.word_list, self.top)) > 1:
            raise ValueError("give only one of words, word_list and top")
        if (self.terms or self.only_new or self.kind != "term") and (self.words is not None or self.word_list):
            raise ValueError("give either terms or words of your own")
        return self


class ExtractRequest(ExtractOptions):
    """The files join any that the pair has. Uploads' names tell their kinds."""

    model_config = {"json_schema_extra": _options_last}

    src: LanguageName = Field(examples=["en"])
    tgt: LanguageName = Field(examples=["fr"])
    files: Uploaded = Field([], description="Uploaded bilingual files: TMX, XLIFF, PO, tables, or zips of them.")
    src_texts: Uploaded = Field([], description="Uploaded documents in the source language.")
    tgt_texts: Uploaded = Field([], description="Uploaded documents in the target language, translations or not.")
    dictionary: Id | None = Field(None, description="The id of an uploaded glossary. Its entries go into the pair's.")
    reading: Reading | None = Field(None, description="How to read that glossary, if its headers do not show it.")
    format: FormatName = "xlsx"

    @model_validator(mode="after")
    def _has_files(self) -> Self:
        if not (self.files or self.src_texts or self.tgt_texts):
            raise ValueError("give files, or src_texts and tgt_texts")
        return self


class RemoveRequest(Body):
    src: LanguageName = Field(examples=["en"])
    tgt: LanguageName = Field(examples=["fr"])
    documents: list[Annotated[str, StringConstraints(max_length=4096)]] = Field(
        min_length=1, max_length=limits.TEXT_UPLOADS, fail_fast=True, description="Their ids, or their names."
    )


class PairDictionary(Body):
    src: LanguageName
    tgt: LanguageName
    dictionary: Id = Field(description="The id of an uploaded dictionary.")
    reading: Reading | None = Field(None, description="How to read the dictionary, if its headers do not show it.")


class AlignRequest(ServingOptions):
    model_config = {"json_schema_extra": _options_last}

    name: LanguageName = Field(description="The space's name.", examples=["europe"])
    languages: list[LanguageName] = Field(min_length=1, max_length=limits.SPACE_MEMBERS, fail_fast=True)
    dictionaries: list[PairDictionary] = Field(
        [], max_length=1000, fail_fast=True, description="Used besides the trained pairs' own and the glossaries."
    )
    refit: bool = Field(False, description="Move the maps of the languages that are in the space already.")


JobRequest = AddRequest | TrainRequest | InduceJobRequest | AlignRequest | ExtractRequest | RemoveRequest
_REQUESTS: dict[str, TypeAdapter[JobRequest]] = {
    "add": TypeAdapter(AddRequest),
    "train": TypeAdapter(TrainRequest),
    "align": TypeAdapter(AlignRequest),
    "extract": TypeAdapter(ExtractRequest),
    "remove": TypeAdapter(RemoveRequest),
    "induce": TypeAdapter(InduceJobRequest),
}


def read_request(kind: str, text: bytes) -> JobRequest:
    return _REQUESTS[kind].validate_json(text)
