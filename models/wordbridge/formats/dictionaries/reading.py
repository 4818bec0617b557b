"""What the user says about a dictionary file whose layout cannot be told from the file."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, get_args

from wordbridge.errors import InputError
from wordbridge.formats.cells import Commas
from wordbridge.formats.statuses import Meaning

Role = Literal["source", "target", "status", "forbidden", "flags", "note", "field", "ignored"]
Sentences = Literal["skip", "keep"]


@dataclass(frozen=True)
class Reading:
    """How to read a dictionary file. Whatever is left out is worked out from the file.

    `columns` gives a role to a column's header, or to its number from 1. `statuses` gives a meaning to a status.
    `header` says whether the first row is one. `commas` says whether they part a `list` of terms, or are `text`.
    `sentences` lets a file of mostly sentences be read, and `approve_all` takes the model's unmarked rows too.
    """

    columns: Mapping[str, Role] = field(default_factory=dict)
    statuses: Mapping[str, Meaning] = field(default_factory=dict)
    header: bool | None = None
    commas: Commas | None = None
    sentences: Sentences | None = None
    approve_all: bool = False

    def __post_init__(self) -> None:
        for what, values, allowed in (
            ("a column's role", self.columns.values(), get_args(Role)),
            ("a status's meaning", self.statuses.values(), get_args(Meaning)),
            ("commas", filter(None, [self.commas]), get_args(Commas)),
            ("sentences", filter(None, [self.sentences]), get_args(Sentences)),
        ):
            for value in values:
                if value not in allowed:
                    raise InputError(f"{what} is one of {', '.join(allowed)}, and not {str(value)[:40]!r}")


def assignments(texts: Iterable[str]) -> dict[str, Any]:
    """Returns the names and values of texts such as `Statut=status`. A name may hold `=` too."""
    found = {}
    for text in texts:
        name, mark, value = text.rpartition("=")
        if not mark:
            raise InputError(f"{text[:40]!r} has no '='; write it as in Statut=status or Interdit=rejected")
        found[name.strip()] = value.strip().lower()
    return found
