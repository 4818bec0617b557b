"""The waiting jobs of all a store's projects. The projects take turns, so none can keep another waiting."""

import time
from contextlib import suppress
from typing import BinaryIO, NamedTuple

from wordbridge.errors import NotFoundError
from wordbridge.jobs.records import Jobs
from wordbridge.projects.records import project_names
from wordbridge.store.home import Store

_LAST_TURN = "last-turn"


class Claim(NamedTuple):
    """A job that has been moved to running. It counts as alive while `lock` is open."""

    jobs: Jobs
    job_id: str
    lock: BinaryIO


class Turns:
    """Chooses which project's job runs next."""

    def __init__(self, store: Store) -> None:
        self.store = Store(store.root)
        self._jobs: dict[str, Jobs] = {}

    def waiting(self) -> list[tuple[Jobs, list[str]]]:
        """Returns each project that has waiting jobs, with their ids. The project whose turn it is comes first."""
        known = self._jobs
        self._jobs = {name: known.get(name) or Jobs(self.store.of_project(name)) for name in project_names(self.store)}
        found = []
        for jobs in self._jobs.values():
            with suppress(FileNotFoundError):  # The project has just been deleted.
                if queued := jobs.queued():
                    found.append((jobs, queued))
        return sorted(found, key=lambda one: _turn_order(*one))

    def queued(self) -> list[str]:
        return [job_id for _, queued in self.waiting() for job_id in queued]

    def claim_next(self) -> Claim | None:
        """Claims the oldest job of the project that has gone longest without a turn."""
        for jobs, queued in self.waiting():
            for job_id in queued:
                with suppress(NotFoundError, FileNotFoundError):
                    if lock := jobs.claim(job_id):
                        with suppress(OSError):  # The job must be run even if the disk is full.
                            (jobs.root / _LAST_TURN).write_text(str(time.time_ns()))
                        return Claim(jobs, job_id, lock)
        return None


def _turn_order(jobs: Jobs, queued: list[str]) -> tuple[int, str]:
    """Returns a sort key: the time of the project's last turn, and then the id of its oldest job."""
    return _last_turn(jobs), queued[0]


def _last_turn(jobs: Jobs) -> int:
    with suppress(OSError, ValueError):
        return int((jobs.root / _LAST_TURN).read_text())
    return 0
