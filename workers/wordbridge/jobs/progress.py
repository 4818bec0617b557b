"""Writes a job's progress into its record, as one figure for the whole job."""

import time

from wordbridge.jobs.records import Jobs, Kind
from wordbridge.progress import Progress

UPDATE_SECONDS = 0.5

# For each kind of job, its stages in order, with about how long each takes. Other stages do not move the figure.
_PLANS: dict[Kind, dict[str, float]] = {
    "add": {
        "reading documents": 4,
        "finding terms": 3,
        "finding examples": 1,
        "counting contexts": 2,
    },
    "train": {
        "normalising": 1,
        "finding words' forms": 12,
        "choosing a recipe": 10,
        "fitting": 5,
        "tuning": 10,
        "CSLS r-terms": 10,
        "setting seeds aside": 4,
        "scoring on held-out pairs": 8,
        "training the reranker": 8,
        "finding candidates": 10,
        "answer tables": 15,
        "writing": 4,
        "building indexes": 1,
        "scoring on the test words": 1,
        "publishing": 1,
    },
    "align": {
        "finding words' forms": 2,
        "refining the maps together": 4,
        "scoring on held-out pairs": 3,
        "pivot terms": 1,
    },
}
_MEMORY = {
    **{f"finding {found} of the {side}": 6 for side in ("source", "target") for found in ("terms", "examples")},
    "checking the segments": 4,
    "pairing documents": 8,
    "aligning words": 30,
}
# Most memories need no model, so its stages count for little.
_MODEL = {stage: length / 5 for stage, length in _PLANS["train"].items() if stage != "publishing"}
_PLANS["extract"] = {"reading documents": 12, **_MEMORY, **_MODEL, "inducing": 10, "publishing": 1}
_PLANS["remove"] = {**_MEMORY, **_MODEL, "publishing": 1}
# Each of these stages is all that its job does.
_WHOLE_JOBS = ("reading vectors", "inducing")


def share_done(kind: Kind, stage: str, fraction: float) -> float:
    """Returns about what share of a job is done at this fraction of a stage, or 0 for an unlisted stage."""
    if stage in _WHOLE_JOBS and stage not in _PLANS.get(kind, {}):
        return fraction
    plan = _PLANS.get(kind, {})
    if stage not in plan:
        return 0.0
    before = sum(list(plan.values())[: list(plan).index(stage)])
    return (before + fraction * plan[stage]) / sum(plan.values())


class RecordedProgress(Progress):
    def __init__(self, jobs: Jobs, job_id: str, kind: Kind) -> None:
        self._jobs, self._job_id, self._kind = jobs, job_id, kind
        self._stage, self._written, self._done = "", 0.0, 0.0

    def update(self, stage: str, fraction: float) -> None:
        # A stage may be repeated, so the figure never falls. It reaches 1 only when the job ends.
        self._done = min(0.99, max(self._done, share_done(self._kind, stage, fraction)))
        if stage != self._stage or time.monotonic() > self._written + UPDATE_SECONDS:
            self._stage, self._written = stage, time.monotonic()
            with self._jobs.changing(self._job_id) as job:
                job.stage, job.progress = stage, round(self._done, 3)

    def note(self, message: str) -> None:
        with self._jobs.changing(self._job_id) as job:
            job.notes.append(message)
