"""The shapes of evaluation results. Accuracies, precision and coverage are percentages."""

from typing import Literal

from pydantic import BaseModel, Field

from wordbridge.progress import counted

# The name of a report whose figures are lowered from those of easier words.
ESTIMATED = "estimated"


class Accuracy(BaseModel):
    name: str = Field(description="Which words these figures cover.")
    words: int
    p_at_1: float
    p_at_5: float
    p_at_10: float
    mrr: float = Field(description="Mean reciprocal rank among the first 100 answers, from 0 to 1.")
    interval_at_1: list[float] = Field(description="The 95% Wilson interval of P@1.")
    interval_at_5: list[float]
    interval_at_10: list[float]


class Hub(BaseModel):
    word: str
    count: int = Field(description="How many test words have it among their first 20 answers.")


class CalibrationBin(BaseModel):
    words: int
    confidence: float
    accuracy: float = Field(description="From 0 to 1, like the confidence.")


class Threshold(BaseModel):
    min_confidence: float
    precision: float
    coverage: float


class Calibration(BaseModel):
    error: float = Field(description="Expected calibration error of the first answer, over ten bins.")
    bins: list[CalibrationBin]
    thresholds: list[Threshold]


class Mistake(BaseModel):
    word: str
    answer: str | None
    expected: list[str]
    rank: int | None = Field(description="Where the first right answer stands, if among the first 100.")


class Report(Accuracy):
    retrieval: str = Field(description="The rule, or `default` for the served ranking.")
    coverage: float = Field(description="Share of the dictionary's source words that could be tested.")
    p_at_1_ignoring_case: float | None = Field(None, description="Present where it differs from `p_at_1`.")
    via: str | None = Field(None, description="The space or pivot language, if the pair is not trained directly.")
    overlap: int = Field(description="Test words that are also in the training dictionary.")
    slices: list[Accuracy] = Field(description="Rare words, words spelled like their translation, and the rest.")
    bands: list[Accuracy] = Field(description="By the source word's frequency rank.")
    groups: list[Accuracy]
    hubness: float = Field(description="The mean count of the ten worst hubs.")
    hubs: list[Hub]
    calibration: Calibration | None
    errors: list[Mistake]


Status = Literal["good", "doubtful", "failed"]
WORST_FIRST: tuple[Status, ...] = ("failed", "doubtful", "good")


def is_lower(status: Status, other: Status) -> bool:
    return WORST_FIRST.index(status) < WORST_FIRST.index(other)


class Verdict(BaseModel):
    status: Status
    reasons: list[str]


# One reason for a verdict, with the status that it alone would give.
Finding = tuple[Status, str]


def verdict_of(found: list[Finding]) -> Verdict:
    """Returns the verdict that has the worst status of the findings, and all their reasons."""
    status = min((status for status, _ in found), key=WORST_FIRST.index, default="good")
    return Verdict(status=status, reasons=[reason for _, reason in found])


class SuspectRows(BaseModel):
    """A row of the training dictionary that looks wrong, or a run of them."""

    first_line: int
    last_line: int
    pairs: int = Field(description="How many pairs with both words in the vocabularies these lines hold.")
    source: str = Field(description="Of the first line.")
    target: str


class Succession(BaseModel):
    """A version beside the one that was served before it, on words that neither was trained on."""

    served: str
    words: int = Field(0, description="0 if they had too few such words to be compared.")
    p_at_1: float | None = None
    served_p_at_1: float | None = None
    worse: bool = Field(False, description="By more than chance explains, or by its verdict on the same evidence.")
    summary: str


def describe_suspects(suspects: list[SuspectRows], shown: int = 5) -> str:
    """Returns a sentence that names the first lines of the dictionary that look wrong."""
    places = [
        f"lines {one.first_line:,} to {one.last_line:,}"
        if one.pairs > 1
        else f"line {one.first_line:,} ({one.source}, {one.target})"
        for one in suspects[:shown]
    ]
    more = f", and {len(suspects) - shown:,} more" if len(suspects) > shown else ""
    return (
        f"Pairs of the dictionary that look wrong ({sum(one.pairs for one in suspects):,}): {'; '.join(places)}{more}."
    )


class MismatchedRun(BaseModel):
    """Units of a bilingual file, counted from 1, whose two sides do not translate each other."""

    document: str
    first_unit: int
    last_unit: int


class LeftOutUnits(BaseModel):
    """Units of a bilingual file that give no pair of segments, for one reason."""

    document: str
    reason: str = Field(examples=["in another language"])
    count: int
    first_units: list[int] = Field(description="The first few, counted from 1.")


class SegmentSummary(BaseModel):
    """What was found of segments that translate each other."""

    segments: int = Field(description="Distinct pairs that were learned from.")
    units: int = Field(description="Translated units of bilingual files.")
    mismatched_units: int
    runs: list[MismatchedRun]
    left_out: list[LeftOutUnits] = []
    superseded: int = Field(0, description="Pairs that do not count, since a later run translates their source anew.")
    paired_documents: int = Field(description="Pairs of a document and its translation.")
    documents: int = Field(0, description="In one language, on the side that has more of them.")
    unpaired_documents: list[str]
    share: float = Field(description="Of the segments of the language that has fewer of its own in pairs, from 0 to 1.")

    def notes(self, shown: int = 5) -> list[str]:
        def first_few(names: list[str]) -> str:
            return "; ".join(names[:shown]) + (f"; and {len(names) - shown:,} more" if len(names) > shown else "")

        paired = f"{self.paired_documents:,} of {self.documents:,} documents paired, " if self.documents else ""
        notes = [f"{paired}{self.segments:,} segments aligned."]
        if self.unpaired_documents:
            notes.append(f"No translation was found for: {first_few(self.unpaired_documents)}.")
        for reason in dict.fromkeys(one.reason for one in self.left_out):
            own = [one for one in self.left_out if one.reason == reason]
            places = [
                f"{one.document}, {'units' if one.count > 1 else 'unit'} {', '.join(map(str, one.first_units))}"
                + (" and more" if one.count > len(one.first_units) else "")
                for one in own
            ]
            total = sum(one.count for one in own)
            notes.append(f"Warning: left out {counted(total, 'unit')} ({reason}): {first_few(places)}.")
        if self.superseded:
            notes.append(
                f"{self.superseded:,} segments have a later translation in another file, and only that counts."
            )
        if runs := [f"{run.document}, units {run.first_unit:,} to {run.last_unit:,}" for run in self.runs]:
            notes.append(
                f"Warning: nothing is learned from {self.mismatched_units:,} units whose two sides do not "
                f"correspond: {first_few(runs)}."
            )
        return notes
