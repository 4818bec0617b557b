"""What the functions return. Accuracies and coverage are percentages."""

from dataclasses import dataclass

from wordbridge.scores import Report, Status
from wordbridge.translate.answers import Answer


@dataclass(frozen=True)
class Added:
    """The result of `add`."""

    version: str
    words: int
    dimensions: int
    notes: list[str]


@dataclass(frozen=True)
class Scores:
    """A model's accuracy on a list of pairs."""

    words: int
    p_at_1: float
    p_at_5: float
    p_at_10: float
    mrr: float
    coverage: float
    calibration_error: float | None
    overlap: int  # How many of the words were trained on.


@dataclass(frozen=True)
class Trained:
    """The result of `train`."""

    version: str
    verdict: Status
    reasons: list[str]
    held_out: Scores | None
    test: Scores | None
    notes: list[str]


@dataclass(frozen=True)
class Extracted:
    """The result of `extract`.

    `terms` are the best terms with their answers. `new_terms`, `gone_terms` and `changed` compare them with the terms
    before this run.
    """

    version: str
    verdict: Status
    reasons: list[str]
    segments: int
    terms: list[Answer]
    new_terms: list[str]
    gone_terms: list[str]
    changed: dict[str, tuple[str, str]]  # Each term's translation before and after.
    skipped: list[str]
    notes: list[str]
    replaced: list[str]  # The earlier editions that the new files took the place of.


@dataclass(frozen=True)
class Aligned:
    """The result of `align`.

    `verdict` is the worst of the languages' `verdicts`.
    """

    version: str
    verdict: Status
    verdicts: dict[str, Status]
    reasons: dict[str, list[str]]
    notes: list[str]


def scores_of(report: Report) -> Scores:
    error = report.calibration.error if report.calibration else None
    return Scores(
        report.words, report.p_at_1, report.p_at_5, report.p_at_10, report.mrr, report.coverage, error, report.overlap
    )
