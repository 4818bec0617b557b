"""Which translations of each word are wanted."""

from typing import Any

from pydantic import Field

from wordbridge import limits
from wordbridge.flows.body import Body
from wordbridge.retrieval.rules import Rule

DEFAULT_K = 10


class Selection(Body):
    k: int | None = Field(
        None,
        ge=1,
        le=limits.K,
        description="Translations per word. By default 10, but a termbase or a list of synonyms gets your own pairs, "
        "or else the first answer.",
    )
    retrieval: Rule | None = Field(None, description="A rule's plain ranking, in place of the default answer.")
    min_confidence: float | None = Field(None, ge=0, le=1, description="Drop translations less likely than this.")
    mutual: bool = Field(False, description="Keep only translations whose own first answer is the word.")
    guess: bool = Field(False, description="Answer words outside the vocabulary too, with the status `guessed`.")
    distinct: bool = Field(False, description="Only the best form of each lemma.")
    headwords: bool = Field(
        False,
        description="One entry for each lemma, with translations in dictionary form, and no function words or names.",
    )
    examples: bool = Field(False, description="Add sentences, where a language was made from documents.")

    @property
    def depth(self) -> int:
        return self.k or DEFAULT_K

    def options(self) -> dict[str, Any]:
        """Returns the selection as arguments of `Translator.induce`."""
        return self.model_dump(include=set(Selection.model_fields)) | {"k": self.depth}
