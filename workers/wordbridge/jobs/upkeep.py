"""Removes old jobs and uploads."""

import time
from contextlib import suppress
from datetime import timedelta

from wordbridge.errors import DamagedError
from wordbridge.jobs.records import Jobs
from wordbridge.jobs.uploads import Uploads
from wordbridge.store.files import remove_folder


def prune_jobs(jobs: Jobs, age: timedelta, dry_run: bool = False) -> int:
    """Removes what is older than `age`, and returns the count. An upload stays while an unfinished job names it."""
    before, removed, in_use = time.time() - age.total_seconds(), 0, ""
    for job in jobs.newest():
        if job.finished is None:
            with suppress(DamagedError):  # It will fail, and so needs nothing.
                in_use += jobs.request(job).model_dump_json(exclude={"words"})
        elif job.finished.timestamp() < before:
            if not dry_run:
                jobs.remove(job.id)
            removed += 1
    for folder in Uploads(jobs.store).folders():
        if folder.name not in in_use and folder.stat().st_mtime < before:
            if not dry_run:
                remove_folder(folder)
            removed += 1
    return removed
