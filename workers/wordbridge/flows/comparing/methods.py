"""Trains several methods without publishing, and scores each under each rule."""

import random
import time
from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from statistics import fmean, stdev

from pydantic import BaseModel

from wordbridge.compute.device import explaining_gpu_errors
from wordbridge.evaluation.gold import MatchedPairs
from wordbridge.evaluation.metrics import rare_from, wilson_interval
from wordbridge.evaluation.paired import sign_test
from wordbridge.flows.machine import Machine
from wordbridge.flows.training.building import build
from wordbridge.flows.training.faiss_process import FaissProcess
from wordbridge.flows.training.inputs import Inputs
from wordbridge.methods import AUTO
from wordbridge.progress import Progress
from wordbridge.scores import Report
from wordbridge.settings import Settings


@dataclass(frozen=True)
class Study:
    """The settings to compare, and the rules to score each by.

    Each repeat has the next random seed, and so its own draw of `seeds` pairs.
    """

    trials: list[Settings]
    rules: list[str]
    paper_pivots: list[int]
    rare: bool = False
    seeds: int | None = None
    repeats: int = 1


class Comparison(BaseModel):
    """One method's scores under one rule, as means over the repeats.

    `seconds` covers the whole build: fitting, r-terms and tables for both directions.
    """

    method: str
    normalize: str
    seeds: int
    retrieval: str
    p_at_1: float
    p_at_5: float
    p_at_10: float
    hubness: float
    seconds: float
    interval: list[float]  # The 95% interval of P@1, for the draw of the test words.
    spread: float | None  # The standard deviation of P@1 between repeats.
    p_value: float | None  # For the difference from the best row, word by word. None for the best row.


@dataclass(frozen=True)
class _Result:
    report: Report
    seeds: int
    seconds: float


@explaining_gpu_errors()
def compare(inputs: Inputs, study: Study, machine: Machine, progress: Progress) -> list[Comparison]:
    """Trains each of the study's settings, and returns a row of scores for each setting and rule."""
    scored: list[tuple[str | None, int | None]] = [(rule, None) for rule in study.rules]
    scored += [("gc", pivots) for pivots in study.paper_pivots]
    results: dict[tuple[Settings, str], list[_Result]] = defaultdict(list)
    with FaissProcess(machine.device != "cpu", progress) as faiss:
        for trial in dict.fromkeys(study.trials):
            for repeat in range(study.repeats):
                progress.note(f"Training {trial.method} ({trial.normalize}).")
                settings = trial.model_copy(update={"seed": trial.seed + repeat})
                drawn = with_fewer_pairs(inputs.with_settings(settings), study.rare, study.seeds)
                assert drawn.test is not None
                with inputs.store.staging() as folder:
                    started = time.monotonic()
                    build(drawn, machine, folder, faiss, progress, hold_out=False)
                    seconds = time.monotonic() - started
                    progress.update("scoring on the test words", 0.0)
                    names = drawn.run.source, drawn.run.target
                    rules = [(None, None), *scored] if trial.method == AUTO else scored
                    reports = faiss.score(folder, names, names[0], drawn.test, rules)
                for report in reports:
                    results[trial, report.retrieval].append(_Result(report, len(drawn.seeds.rows), seconds))
    best = max(results.values(), key=lambda runs: fmean(run.report.p_at_1 for run in runs))
    return [_summary(trial, runs, best) for (trial, _), runs in results.items()]


def _summary(trial: Settings, runs: list[_Result], best: list[_Result]) -> Comparison:
    reports = [run.report for run in runs]
    means = {
        name: round(fmean(getattr(report, name) for report in reports), 2)
        for name in ("p_at_1", "p_at_5", "p_at_10", "hubness")
    }
    own, others = (Counter(error.word for run in part for error in run.report.errors) for part in (runs, best))
    words = sorted(own | others)
    return Comparison(
        method=trial.method,
        normalize=trial.normalize,
        seeds=runs[0].seeds,
        retrieval=reports[0].retrieval,
        seconds=round(fmean(run.seconds for run in runs), 1),
        interval=wilson_interval(means["p_at_1"] / 100, reports[0].words),
        spread=round(stdev(report.p_at_1 for report in reports), 2) if len(runs) > 1 else None,
        p_value=None if runs is best else round(sign_test([own[w] for w in words], [others[w] for w in words]), 4),
        **means,
    )


def with_fewer_pairs(inputs: Inputs, rare: bool, seeds: int | None) -> Inputs:
    """Returns the inputs with only some of their pairs.

    `rare` keeps the rarest third of each dictionary's words. `seeds` keeps that many random training pairs.
    """

    def rarest(pairs: MatchedPairs) -> MatchedPairs:
        first = rare_from(list(pairs.by_source()))
        return replace(pairs, rows=[pair for pair in pairs.rows if pair[0] >= first])

    if rare:
        inputs = replace(inputs, seeds=rarest(inputs.seeds), test=inputs.test and rarest(inputs.test))
    if seeds and seeds < len(inputs.seeds.rows):
        drawn = random.Random(inputs.run.settings.seed).sample(inputs.seeds.rows, seeds)
        inputs = replace(inputs, seeds=MatchedPairs(drawn, places=inputs.seeds.places))
    return inputs
