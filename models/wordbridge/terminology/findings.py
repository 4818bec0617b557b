"""The inputs and the results of annotating and checking."""

import unicodedata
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
    """A source segment and its translation.

    `number` counts from 1, with the untranslated segments, which have no `target`.

    `line` is that of the translated file. `is_unmatched` says that an aligned text has this on one side only.
    """

    number: int
    id: str
    source: str
    target: str
    file: str | None = None
    line: int | None = None
    is_unmatched: bool = False


class FindingKey(NamedTuple):
    """What makes a finding the same one in another run. Its place is no part of it, so a string may move."""

    term: str
    problem: str
    source: str
    target: str
    found: str

    @classmethod
    def of(cls, term: str, problem: str, source: str, target: str, found: str | None) -> "FindingKey":
        """Returns the key, with whitespace and Unicode normalized.

        So the key stays the same when a string's lines are wrapped in another way.
        """
        texts = (term, problem, source, target, found or "")
        return cls(*(unicodedata.normalize("NFC", " ".join(text.split())) for text in texts))


@dataclass
class Finding:
    """A term whose translation is missing or forbidden.

    `expected` are the term's approved translations, and `found` is the rejected one that was used.

    `start` and `end` are the term's place in `source`, in code points, and `found_start` and `found_end` are the
    rejected translation's in `target`. `file` is set where several are checked, `line` where the translated file has
    lines, and `projects` as in an annotation.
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
    line: int | None = field(default=None, init=False)
    found_start: int | None = field(default=None, init=False)
    found_end: int | None = field(default=None, init=False)

    @property
    def key(self) -> FindingKey:
        return FindingKey.of(self.term, self.problem, self.source, self.target, self.found)


@dataclass
class Unmatched:
    """A part of a text or of its translation that has no counterpart, and so was not checked."""

    side: Literal["source", "target"]
    paragraph: int
    text: str
    file: str | None = None


class Findings(list[Finding]):
    """A list of findings, which also says how many segments and uses of terms were checked, and what was left out."""

    checked: int
    untranslated: int
    uses: int
    unmatched: list[Unmatched]
    dismissed: list[Finding]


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
