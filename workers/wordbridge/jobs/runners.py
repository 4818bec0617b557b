"""Gets queued jobs done: one at a time beside the server, or through RQ by any number of workers."""

import logging
import subprocess
import sys
import threading
from contextlib import suppress
from importlib.util import find_spec
from typing import Protocol

from wordbridge.errors import ConflictError, NotFoundError
from wordbridge.flows.machine import Machine
from wordbridge.jobs.records import Jobs, Kind
from wordbridge.store.locks import locked

log = logging.getLogger("wordbridge.jobs")

_NEEDED_MODULES = {"train": "torch", "align": "torch", "extract": "sklearn", "remove": "sklearn", "add": "pyarrow"}


class Runner(Protocol):
    def check(self, kind: Kind) -> None:
        """Raises if such a job cannot be taken now."""

    def submit(self, job_id: str) -> None: ...

    def count_workers(self) -> int: ...

    def tend(self, stopping: threading.Event) -> None:
        """Runs in a thread of the server until it stops."""


def run_job(jobs: Jobs, job_id: str, machine: Machine, stopping: threading.Event | None = None) -> None:
    """Does nothing unless the job is still queued, so it is safe to deliver a job twice."""
    try:
        claim = jobs.claim(job_id)
    except NotFoundError:
        log.warning("job %s is no longer in the store", job_id)
        return
    if claim is None:
        return
    command = [sys.executable, "-P", "-m", "wordbridge.jobs.execution", str(jobs.store.home), job_id, *machine]
    # The child inherits the lock, which is so held for as long as either process lives.
    # In a group of its own, it does not get the terminal's Ctrl-C: the worker decides when it stops.
    with claim, subprocess.Popen(command, stdin=subprocess.PIPE, pass_fds=[claim.fileno()], process_group=0) as child:
        while child.poll() is None and not (stopping and stopping.is_set()):
            with suppress(subprocess.TimeoutExpired):
                child.wait(0.2)
    log.info("job %s %s", job_id, jobs.get(job_id).state)
    jobs.store.sweep()


class LocalRunner:
    def __init__(self, jobs: Jobs, machine: Machine) -> None:
        self._jobs, self._machine = jobs, machine

    def check(self, kind: Kind) -> None:
        if kind in _NEEDED_MODULES and find_spec(_NEEDED_MODULES[kind]) is None:
            raise ConflictError(
                f"this server cannot run the job, because {_NEEDED_MODULES[kind]} is not installed; "
                "whoever runs it must give it a queue, and a worker that has it",
                code="no-worker",
            )

    def submit(self, job_id: str) -> None:
        """The record itself is the queue."""

    def count_workers(self) -> int:
        return 1

    def tend(self, stopping: threading.Event) -> None:
        while not stopping.wait(0.25):
            try:
                if self._jobs.queued():
                    # Every server process has a runner; the lock lets one work at a time.
                    with locked(self._jobs.root / "runner.lock", wait=False):
                        for job_id in self._jobs.queued()[:1]:
                            run_job(self._jobs, job_id, self._machine, stopping)
            except BlockingIOError:
                pass
            except Exception as error:  # Whatever it is, later jobs must still be run.
                log.error("cannot start a job: %s", error)
                stopping.wait(5)
