"""What training and induction are given."""

import hashlib
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from pydantic import BaseModel, ConfigDict, Field

from wordbridge import limits
from wordbridge.errors import InputError
from wordbridge.formats.dictionaries import read_pairs
from wordbridge.formats.tables import TableFile
from wordbridge.maps import AUTO, METHODS
from wordbridge.progress import Progress
from wordbridge.retrieval.rules import Rule
from wordbridge.settings import Settings
from wordbridge.store.manifests import Origin

DEFAULT_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


class Machine(NamedTuple):
    """Settings that belong to whoever runs the work, not to whoever asks for it."""

    device: str = "auto"
    model: str = DEFAULT_ENCODER


@dataclass(frozen=True)
class Dictionary:
    pairs: list[tuple[str, str]]
    origin: Origin

    @classmethod
    def read(
        cls, file: TableFile, source: str, target: str, progress: Progress, licence: str | None = None
    ) -> "Dictionary":
        checksum = f"sha256:{hashlib.sha256(file.data).hexdigest()}"
        origin = Origin(name=file.name.rpartition("/")[2], licence=licence, checksum=checksum)
        return cls(read_pairs(file, source, target, progress), origin)


@dataclass(frozen=True)
class Run:
    """`made_by` marks the version as a job's or the demo's."""

    source: str
    target: str
    settings: Settings = field(default_factory=Settings)
    dictionary: Dictionary | None = None
    test: Dictionary | None = None
    made_by: str | None = None


def check_run(source: str, target: str, settings: Settings, has_dictionary: bool) -> None:
    if source == target:
        raise InputError("the two languages are the same; to map two spaces of one, add them under two names")
    if settings.method == AUTO:
        return
    if METHODS[settings.method].needs_seeds and not has_dictionary:
        raise InputError(f"{settings.method} needs --dictionary; without one, use auto or self-learning")
    if settings.encoder:
        raise InputError("--encoder feeds the reranker, which only the method auto has; leave out one of them")


class Selection(BaseModel):
    """Which translations of each word are wanted."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    k: int = Field(10, ge=1, le=limits.K, description="Translations per word.")
    retrieval: Rule | None = Field(None, description="A rule's plain ranking, in place of the default answer.")
    min_confidence: float | None = Field(None, ge=0, le=1, description="Drop translations less likely than this.")
    mutual: bool = Field(False, description="Keep only translations whose own first answer is the word.")

    def options(self) -> dict[str, Any]:
        """As arguments of `Translator.induce`."""
        return self.model_dump(include=set(Selection.model_fields))
