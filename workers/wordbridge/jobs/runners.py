"""Gets queued jobs done: one at a time beside the server, or through RQ by any number of workers."""

import logging
import subprocess
import threading
from contextlib import suppress
from importlib.util import find_spec
from typing import Protocol

from wordbridge.errors import ConflictError, NotFoundError
from wordbridge.flows.machine import Machine
from wordbridge.jobs.records import Kind
from wordbridge.jobs.turns import Turns
from wordbridge.store.locks import locked
from wordbridge.system import start_python

log = logging.getLogger("wordbridge.jobs")

_NEEDED_MODULES = {"train": "torch", "align": "torch", "extract": "sklearn", "remove": "sklearn", "add": "pyarrow"}


class Runner(Protocol):
    def check(self, kind: Kind) -> None:
        """Raises if such a job cannot be taken now."""

    def submit(self, job_id: str) -> None: ...

    def count_workers(self) -> int: ...

    def run_in_background(self, stopping: threading.Event) -> None:
        """Keeps the queued jobs moving. The server runs this in a thread until `stopping` is set."""


def run_next_job(turns: Turns, machine: Machine, stopping: threading.Event | None = None) -> None:
    """Runs the job whose turn it is, if any is waiting."""
    if (claimed := turns.claim_next()) is None:
        return
    jobs, job_id, claim = claimed
    store = jobs.store
    arguments = ["-m", "wordbridge.jobs.execution", str(store.root), store.project, job_id, *machine]
    with claim, start_python(arguments, stdin=subprocess.PIPE) as child:
        while child.poll() is None and not (stopping and stopping.is_set()):
            with suppress(subprocess.TimeoutExpired):
                child.wait(0.2)
    with suppress(NotFoundError, FileNotFoundError):  # Its project may have been deleted.
        log.info("job %s %s", job_id, jobs.get(job_id).state)
        store.remove_abandoned_builds()


class LocalRunner:
    def __init__(self, turns: Turns, machine: Machine) -> None:
        self._turns, self._machine = turns, machine

    def check(self, kind: Kind) -> None:
        if kind in _NEEDED_MODULES and find_spec(_NEEDED_MODULES[kind]) is None:
            raise ConflictError(
                f"this server cannot run the job, because {_NEEDED_MODULES[kind]} is not installed; "
                "whoever runs it must give it a queue, and a worker that has it",
                code="no-worker",
            )

    def submit(self, job_id: str) -> None:
        """Does nothing, because this runner finds the queued jobs by their records."""

    def count_workers(self) -> int:
        return 1

    def run_in_background(self, stopping: threading.Event) -> None:
        while not stopping.wait(0.25):
            try:
                if self._turns.waiting():
                    # Every server process has a runner; the lock lets one work at a time.
                    with locked(self._turns.store.home / "runner.lock", wait=False):
                        run_next_job(self._turns, self._machine, stopping)
            except BlockingIOError:
                pass
            except Exception as error:  # Whatever the error, later jobs must still be run.
                log.error("cannot start a job: %s", error)
                stopping.wait(5)
