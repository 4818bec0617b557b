"""What a job can be asked to do. Files are named by upload id, never by path or address."""

from typing import Annotated, Self

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, model_validator

from wordbridge import limits
from wordbridge.flows.selection import Selection
from wordbridge.formats.exports import FormatName
from wordbridge.settings import Settings
from wordbridge.store.home import NAME_PATTERN

ID_PATTERN = "[0-9a-f]{24}"

Id = Annotated[str, StringConstraints(pattern=f"^{ID_PATTERN}$")]
LanguageName = Annotated[str, StringConstraints(pattern=f"^{NAME_PATTERN}$")]
Word = Annotated[str, StringConstraints(max_length=limits.WORD_LENGTH)]


class AddRequest(BaseModel):
    model_config = ConfigDict(extra="forbid")

    lang: LanguageName = Field(examples=["en"])
    vectors: Id = Field(description="The id of an uploaded vector file.")
    max_words: int = Field(limits.DEFAULT_WORDS, ge=2, le=limits.WORDS)
    replace: bool = False


class TrainRequest(Settings):
    src: LanguageName = Field(examples=["en"])
    tgt: LanguageName = Field(examples=["ru"])
    dictionary: Id | None = Field(None, description="The id of an uploaded dictionary to learn from.")
    test: Id | None = Field(None, description="The id of an uploaded dictionary to be scored on.")
    force: bool = Field(False, description="Publish even if the verdict is `failed`.")
    if_better: bool = Field(False, description="Do not publish a version that is clearly worse than the served one.")

    def settings(self) -> Settings:
        return Settings(**self.model_dump(include=set(Settings.model_fields)))


class InduceJobRequest(Selection):
    """With none of `words`, `word_list` and `top`, the whole vocabulary."""

    src: LanguageName = Field(examples=["en"])
    tgt: LanguageName = Field(examples=["ru"])
    words: list[Word] | None = Field(None, max_length=limits.BATCH_WORDS)
    word_list: Id | None = Field(None, description="The id of an uploaded word list.")
    top: int | None = Field(None, ge=1, le=limits.WORDS, description="The N most frequent words.")
    format: FormatName = "tsv"

    @model_validator(mode="after")
    def _has_one_source(self) -> Self:
        if sum(source is not None for source in (self.words, self.word_list, self.top)) > 1:
            raise ValueError("give only one of words, word_list and top")
        return self


JobRequest = AddRequest | TrainRequest | InduceJobRequest
REQUESTS: dict[str, type[JobRequest]] = {"add": AddRequest, "train": TrainRequest, "induce": InduceJobRequest}
