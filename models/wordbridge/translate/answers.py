"""What a lookup returns.

A field with `init=False` stays out of an instance, and so out of its JSON, until it is set.
"""

from copy import copy
from dataclasses import dataclass, field
from typing import Any, Literal

Origin = Literal["dictionary", "memory", "model", "guess", "space", "pivot"]


@dataclass
class Translation:
    """One translation. `score` is the rule's (CSLS by default), or None. The list's order is the ranking."""

    word: str
    score: float | None
    cosine: float | None
    confidence: float | None
    origin: Origin
    display: str | None = field(default=None, init=False)  # In its usual letter case, if `word` is not.
    back_translations: list[str] | None = field(default=None, init=False)
    example: str | None = field(default=None, init=False)
    segments: int | None = field(default=None, init=False)  # How many of the word's segments have this translation.
    source_example: str | None = field(default=None, init=False)  # What `example` translates.
    project: str | None = field(default=None, init=False)  # Set in a project that has a base.

    def changed(self, **fields: Any) -> "Translation":
        """Returns a copy with other values. Unlike `dataclasses.replace`, it keeps the fields that were set later."""
        other = copy(self)
        vars(other).update(fields)
        return other


def set_missing_project(translations: list[Translation], project: str) -> None:
    """Says which project the translations are from, unless they say so already."""
    for entry in translations:
        entry.project = entry.project or project


@dataclass
class Answer:
    """The translations of one word.

    `word` is what was asked; `matched` is the vocabulary's spelling of it, and `term` the user's, if another.

    A guess has a `basis`, its strongest evidence. A phrase or a compound also has `parts`, each answered.
    """

    word: str
    matched: str | None
    status: Literal["ok", "guessed", "unknown"]
    translations: list[Translation]
    suggestions: list[str] | None = field(default=None, init=False)
    term: str | None = field(default=None, init=False)
    example: str | None = field(default=None, init=False)
    segments: int | None = field(default=None, init=False)  # How many aligned segments have the word.
    basis: str | None = field(default=None, init=False)
    withheld: list[str] | None = field(default=None, init=False)
    parts: "list[Answer] | None" = field(default=None, init=False)


@dataclass
class Alternative:
    """A target word for a query's term. `weight` is from 0 to 1. It ranks documents, and is no probability."""

    word: str
    weight: float
    project: str | None = field(default=None, init=False)  # Set in a project that has a base.


@dataclass
class QueryTerm:
    """One term of a search query.

    `term` is what the query has from `start` to `end`, which count code points. The best alternative is first.
    """

    start: int
    end: int
    term: str
    alternatives: list[Alternative]


@dataclass
class Expansion:
    terms: list[QueryTerm]
    lucene: str
