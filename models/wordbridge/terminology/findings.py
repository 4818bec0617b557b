"""What annotating and checking take and give."""

from dataclasses import dataclass, field
from typing import Annotated, Literal, NamedTuple

from wordbridge.open_sets import open_set

Problem = Literal["missing", "forbidden"]


@dataclass
class Annotation:
    """A use of a term, which is given in the glossary's spelling. `start` and `end` count code points.

    In a project that has a base, `projects` says which of the two each translation is from.
    """

    start: int
    end: int
    term: str
    approved: list[str]
    rejected: list[str]
    projects: dict[str, str] | None = field(default=None, init=False)


class SegmentPair(NamedTuple):
    """`number` counts from 1, with the untranslated segments, which have no `target`."""

    number: int
    id: str
    source: str
    target: str
    file: str | None = None


@dataclass
class Finding:
    """`expected` are the term's approved translations, and `found` is the rejected one that was used.

    `start` and `end` are the term's place in `source`, in code points. `file` is set where several are checked,
    and `projects` as in an annotation.
    """

    segment: int
    id: str
    problem: Annotated[Problem, open_set(Problem)]
    term: str
    expected: list[str]
    found: str | None
    source: str
    target: str
    start: int
    end: int
    file: str | None = field(default=None, init=False)
    projects: dict[str, str] | None = field(default=None, init=False)


@dataclass
class TermUses:
    """In how many translated segments a term stands, and in how many of them it has no finding."""

    term: str
    uses: int
    right: int


@dataclass
class NewTerm:
    """A term of a text that the glossary lacks. `suggestions` are the model's, and empty where it has none.

    `confidences` has one for each suggestion, which is None where the pair has no confidences.
    """

    term: str
    count: int
    suggestions: list[str]
    confidences: list[float | None]
