"""Carries job ids to workers through RQ. The queue holds nothing else, so losing it loses no job."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from redis import RedisError
from rq import Queue, SimpleWorker
from rq.serializers import JSONSerializer

from wordbridge.errors import UnavailableError
from wordbridge.jobs.records import Jobs, Kind
from wordbridge.jobs.redis_client import connect
from wordbridge.jobs.runners import run_job
from wordbridge.pipeline.inputs import Machine

log = logging.getLogger("wordbridge.jobs")

QUEUE_NAME = "wordbridge"
REDELIVERY_SECONDS = 5


class QueueRunner:
    def __init__(self, jobs: Jobs, url: str) -> None:
        self._jobs = jobs
        self._queue = Queue(QUEUE_NAME, connect(url, 1.0), serializer=JSONSerializer)

    def check(self, kind: Kind) -> None:
        with self._reaching():
            self._queue.connection.ping()

    def submit(self, job_id: str) -> None:
        with self._reaching():
            # No time limit: RQ's default would stop a job after three minutes.
            self._queue.enqueue_call(
                f"{__name__}.deliver", (job_id,), job_id=job_id, timeout=-1, result_ttl=0, failure_ttl=3600
            )

    def tend(self, stopping: threading.Event) -> None:
        """Delivers again what the queue lost, or what a worker took just before it died."""
        missing: set[str] = set()
        while not stopping.wait(REDELIVERY_SECONDS):
            with suppress(UnavailableError, OSError), self._reaching():
                before, missing = missing, set(self._jobs.queued()) - set(self._queue.get_job_ids())
                for job_id in sorted(before & missing):
                    self.submit(job_id)

    @contextmanager
    def _reaching(self) -> Iterator[None]:
        try:
            yield
        except RedisError as error:
            raise UnavailableError("the job queue is down; lookups still work, so try the job again later") from error


_assignment: list[tuple[Jobs, Machine]] = []


def deliver(job_id: str) -> None:
    """What RQ calls in a worker."""
    jobs, machine = _assignment[0]
    run_job(jobs, job_id, machine)


class _Worker(SimpleWorker):
    """Does not fork: a forked job would live on if only its parent were killed."""

    asked_to_stop = False

    def handle_warm_shutdown_request(self) -> None:
        self.asked_to_stop = True
        super().handle_warm_shutdown_request()  # type: ignore[no-untyped-call]


def work(jobs: Jobs, url: str, machine: Machine) -> None:
    """Runs until it is told to stop, and waits for a queue that is down."""
    _assignment[:] = [(jobs, machine)]
    while True:
        worker = None
        with suppress(RedisError):
            connection = connect(url, None)
            worker = _Worker([QUEUE_NAME], connection=connection, serializer=JSONSerializer)
            worker.work()
        if worker and worker.asked_to_stop:
            return
        log.warning("the job queue is down; trying again")
        time.sleep(2)
