"""Figures from ranked answers. The unit is the source word; any of its gold translations is right."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from statistics import fmean

from wordbridge.analysis.matching import fold
from wordbridge.scores import Accuracy, Calibration, CalibrationBin, Hub, Mistake, Report, Threshold

DEPTH = 100
HUB_NEIGHBORS = 20
HUBS = 10
UNSEEN = "not trained on"
BAND_EDGES = (0, 2000, 5000, 10_000, 20_000, 50_000, 100_000, 200_000, math.inf)


@dataclass
class WordOutcome:
    """The answers for one test word.

    `row` is the word's frequency rank, and `confidence` is the confidence of its first answer.
    """

    word: str
    row: int
    gold: list[str]
    answers: list[str]
    confidence: float | None = None
    trained_on: bool = False
    guessed: bool = False

    @cached_property
    def rank(self) -> int | None:
        return next((place for place, word in enumerate(self.answers, 1) if word in self.gold), None)

    def is_spelled_alike(self) -> bool:
        return fold(self.word) in map(fold, self.gold)


def report(
    name: str,
    retrieval: str,
    outcomes: list[WordOutcome],
    coverage: float = 100.0,
    groups: Mapping[int, str] | None = None,
) -> Report:
    """Returns all the figures for a set of test words."""
    overlap = sum(outcome.trained_on for outcome in outcomes)
    rare = rare_from([outcome.row for outcome in outcomes])
    slices: dict[str, Callable[[WordOutcome], bool]] = {
        "rarest third": lambda outcome: outcome.row >= rare,
        "guessed": lambda outcome: outcome.guessed,
        "spelled alike": WordOutcome.is_spelled_alike,
        "spelled differently": lambda outcome: not outcome.is_spelled_alike(),
        UNSEEN: lambda outcome: overlap > 0 and not outcome.trained_on,
    }
    bands = {
        _band_name(low, high): [one for one in outcomes if low <= one.row < high] for low, high in pairwise(BAND_EDGES)
    }
    grouped = defaultdict(list)
    for outcome in outcomes:
        if groups and outcome.row in groups:
            grouped[groups[outcome.row]].append(outcome)
    hubs = Counter(word for outcome in outcomes for word in outcome.answers[:HUB_NEIGHBORS]).most_common(HUBS)
    return Report(
        **accuracy(name, outcomes).model_dump(),
        retrieval=retrieval,
        coverage=round(coverage, 2),
        overlap=overlap,
        p_at_1_ignoring_case=_ignoring_case(outcomes),
        slices=_accuracies({label: list(filter(belongs, outcomes)) for label, belongs in slices.items()}),
        bands=_accuracies(bands),
        groups=sorted(_accuracies(grouped), key=lambda group: -group.words),
        hubness=round(fmean(count for _, count in hubs), 1) if hubs else 0.0,
        hubs=[Hub(word=word, count=count) for word, count in hubs],
        calibration=_calibration(outcomes),
        errors=[
            Mistake(word=o.word, answer=o.answers[0] if o.answers else None, expected=o.gold, rank=o.rank)
            for o in outcomes
            if o.rank != 1
        ],
    )


def overlap_warning(result: Report) -> str:
    return (
        f"Warning: {result.overlap:,} of {result.words:,} test words overlap with the training dictionary. Its pairs "
        'are not counted, but the model was fitted on them: see the figures under "not trained on".'
    )


def rare_from(rows: list[int]) -> int:
    """Returns the frequency rank at which the rarest third of these words begins."""
    return sorted(rows)[2 * len(rows) // 3]


def accuracy(name: str, outcomes: list[WordOutcome]) -> Accuracy:
    """Returns P@1, P@5, P@10 and the mean reciprocal rank of the outcomes."""
    count = len(outcomes)
    ranks = [outcome.rank for outcome in outcomes if outcome.rank]
    at_1, at_5, at_10 = (sum(rank <= k for rank in ranks) / count for k in (1, 5, 10))
    return Accuracy(
        name=name,
        words=count,
        p_at_1=_percent(at_1),
        p_at_5=_percent(at_5),
        p_at_10=_percent(at_10),
        mrr=round(sum(1 / rank for rank in ranks) / count, 4),
        interval_at_1=wilson_interval(at_1, count),
        interval_at_5=wilson_interval(at_5, count),
        interval_at_10=wilson_interval(at_10, count),
    )


def wilson_interval(share: float, count: int, z: float = 1.96) -> list[float]:
    """Returns the two ends of the Wilson confidence interval of a share, as percentages."""
    middle = share + z**2 / (2 * count)
    reach = z * math.sqrt(share * (1 - share) / count + z**2 / (4 * count**2))
    return [abs(_percent((middle + sign * reach) / (1 + z**2 / count))) for sign in (-1, 1)]


def _ignoring_case(outcomes: list[WordOutcome]) -> float | None:
    """Returns P@1 when letter case is ignored, or None if case makes no difference."""
    right = sum(fold(one.answers[0]) in map(fold, one.gold) for one in outcomes if one.answers)
    return _percent(right / len(outcomes)) if right != sum(one.rank == 1 for one in outcomes) else None


def _calibration(outcomes: list[WordOutcome]) -> Calibration | None:
    rated = [(outcome.confidence, outcome.rank == 1) for outcome in outcomes if outcome.confidence is not None]
    if not rated:
        return None
    tenths: list[list[tuple[float, bool]]] = [[] for _ in range(10)]
    for confidence, right in rated:
        tenths[min(9, int(confidence * 10))].append((confidence, right))
    bins = [
        CalibrationBin(
            words=len(entries),
            confidence=round(fmean(confidence for confidence, _ in entries), 4),
            accuracy=round(fmean(right for _, right in entries), 4),
        )
        for entries in tenths
        if entries
    ]
    kept = {step / 20: [right for confidence, right in rated if confidence >= step / 20] for step in range(20)}
    return Calibration(
        error=round(sum(one.words * abs(one.confidence - one.accuracy) for one in bins) / len(rated), 4),
        bins=bins,
        thresholds=[
            Threshold(
                min_confidence=bar, precision=_percent(fmean(rights)), coverage=_percent(len(rights) / len(rated))
            )
            for bar, rights in kept.items()
            if rights
        ],
    )


def _accuracies(parts: Mapping[str, list[WordOutcome]]) -> list[Accuracy]:
    return [accuracy(name, outcomes) for name, outcomes in parts.items() if outcomes]


def _band_name(low: float, high: float) -> str:
    return f"{low + 1:,} to {high:,}" if high < math.inf else f"over {low:,}"


def _percent(share: float) -> float:
    return round(100 * share, 2)
