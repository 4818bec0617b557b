"""Turns what a run found into the figures of its manifest."""

from collections import defaultdict

import numpy as np
from scipy.special import expit, logit

from wordbridge.evaluation.gold import MatchedPairs
from wordbridge.evaluation.metrics import WordOutcome, report
from wordbridge.fitting.reranker.cross_validation import HeldOut
from wordbridge.flows.training.building import Build
from wordbridge.flows.training.run import Dictionary
from wordbridge.scores import ESTIMATED, Report, SuspectRows

# More suspects would only make the manifest large. Nobody checks so many rows one by one.
MAX_SUSPECTS = 1000


def held_out_outcomes(build: Build, number: int, answers: HeldOut) -> list[WordOutcome]:
    """Returns an outcome for each held-out word of the direction `number`."""
    words = build.problem.source_words, build.problem.target_words
    own, other = words[number], words[1 - number]
    gold = defaultdict(list)
    for pair in build.problem.seeds.tolist():
        gold[pair[number]].append(other[pair[1 - number]])
    rated = [None] * len(answers.rows) if answers.confidence is None else answers.confidence.tolist()
    return [
        WordOutcome(own[row], row, gold[row], [other[found] for found in ids], confidence)
        for row, ids, confidence in zip(answers.rows.tolist(), answers.ids.tolist(), rated, strict=True)
    ]


def held_out_reports(build: Build, number: int, coverage: float) -> list[Report]:
    reports = []
    for rule, answers in build.held_out[number].items():
        first = build.profile.first_reported(build.held_out[number]["default"].rows)
        outcomes = [outcome for outcome in held_out_outcomes(build, number, answers) if outcome.row >= first]
        reports.append(report("held-out", rule, outcomes, coverage))
    return reports


def estimated(measured: Report, ease: float) -> Report:
    """Returns what may be expected of other words, from the figures of borrowed pairs."""

    def lowered(percent: float) -> float:
        return round(100 * float(expit(logit(percent / 100) - max(0, ease))), 2)

    changes: dict[str, object] = {"name": ESTIMATED, "calibration": None, "slices": [], "bands": []}
    changes["mrr"] = round(lowered(100 * measured.mrr) / 100, 4)
    for depth in (1, 5, 10):
        changes[f"p_at_{depth}"] = lowered(getattr(measured, f"p_at_{depth}"))
        changes[f"interval_at_{depth}"] = list(map(lowered, getattr(measured, f"interval_at_{depth}")))
    return measured.model_copy(update=changes)


def suspect_rows(build: Build, dictionary: Dictionary, seeds: MatchedPairs) -> list[SuspectRows]:
    """Returns the dictionary's lines that look wrong: the runs, then the single rows."""
    outliers, places = build.outliers, [seeds.places[pair] for pair in seeds.rows]
    listed = sum(place < len(dictionary.pairs) for place in places)  # The glossary's seeds come after these.
    alone = outliers.is_suspect.copy()
    for run in outliers.runs:
        alone[run.start : run.stop] = False
    stretches = [*outliers.runs, *(range(seed, seed + 1) for seed in np.flatnonzero(alone))]
    stretches = [range(one.start, min(one.stop, listed)) for one in stretches if one.start < listed]
    return [
        SuspectRows(
            first_line=dictionary.line_of(places[stretch[0]]),
            last_line=dictionary.line_of(places[stretch[-1]]),
            pairs=len(stretch),
            source=dictionary.pairs[places[stretch[0]]][0],
            target=dictionary.pairs[places[stretch[0]]][1],
        )
        for stretch in stretches[:MAX_SUSPECTS]
    ]
