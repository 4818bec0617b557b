"""Trains several methods without publishing, and scores each under each rule."""

import random
import time
from collections.abc import Iterator
from dataclasses import replace

from pydantic import BaseModel

from wordbridge.evaluation.gold import MatchedPairs
from wordbridge.evaluation.metrics import rare_from
from wordbridge.maps import AUTO
from wordbridge.pipeline.building import Inputs, build
from wordbridge.pipeline.faiss_process import FaissProcess
from wordbridge.pipeline.inputs import Machine
from wordbridge.progress import Progress
from wordbridge.settings import Settings


class Comparison(BaseModel):
    """`seconds` covers the whole build: fitting, r-terms, tables and indexes for both directions."""

    method: str
    normalize: str
    seeds: int
    retrieval: str
    p_at_1: float
    p_at_5: float
    p_at_10: float
    hubness: float
    seconds: float


def compare(
    inputs: Inputs,
    trials: list[Settings],
    rules: list[str],
    paper_pivots: list[int],
    machine: Machine,
    progress: Progress,
) -> Iterator[Comparison]:
    assert inputs.test is not None
    scored: list[tuple[str | None, int | None]] = [(rule, None) for rule in rules]
    scored += [("gc", pivots) for pivots in paper_pivots]
    with FaissProcess(gpu=machine.device != "cpu") as faiss:
        for settings in trials:
            method, normalization = settings.method, settings.normalize
            progress.note(f"Training {method} ({normalization}).")
            with inputs.store.staging() as folder:
                started = time.monotonic()
                build(inputs.with_settings(settings), machine, folder, faiss, progress, hold_out=False)
                seconds = round(time.monotonic() - started, 1)
                progress.update("scoring on the test words", 0.0)
                reports = faiss.score(folder, inputs.test, [(None, None), *scored] if method == AUTO else scored)
            for report in reports:
                figures = report.model_dump(include=set(Comparison.model_fields))
                yield Comparison(
                    method=method, normalize=normalization, seeds=len(inputs.seeds.rows), seconds=seconds, **figures
                )


def narrowed(inputs: Inputs, rare: bool, seeds: int | None) -> Inputs:
    """Keeps the rarest third of the words of each dictionary, and a random few of the training pairs."""

    def rarest(pairs: MatchedPairs) -> MatchedPairs:
        first = rare_from(list(pairs.by_source()))
        return replace(pairs, rows=[pair for pair in pairs.rows if pair[0] >= first])

    if rare:
        inputs = replace(inputs, seeds=rarest(inputs.seeds), test=inputs.test and rarest(inputs.test))
    if seeds and seeds < len(inputs.seeds.rows):
        drawn = random.Random(inputs.run.settings.seed).sample(inputs.seeds.rows, seeds)
        inputs = replace(inputs, seeds=replace(inputs.seeds, rows=drawn))
    return inputs
