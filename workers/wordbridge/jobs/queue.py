"""Wakes a worker for each job, through RQ. The queue holds only ids, so losing it loses no job.

A worker that is woken takes the job whose turn it is, which need not be the one whose id it got.
"""

import logging
import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from redis import RedisError
from redis.client import Pipeline
from rq import Queue, SimpleWorker
from rq.exceptions import StopRequested
from rq.serializers import JSONSerializer
from rq.worker import WorkerStatus

from wordbridge.errors import UnavailableError
from wordbridge.flows.machine import Machine
from wordbridge.jobs.records import Kind
from wordbridge.jobs.redis_client import connect, describe_redis_error
from wordbridge.jobs.runners import run_next_job
from wordbridge.jobs.turns import Turns
from wordbridge.jobs.workforce import count_workers, queue_name, registered_as_worker

log = logging.getLogger("wordbridge.jobs")

REDELIVERY_SECONDS = 5
RETRY_SECONDS = 2


class QueueRunner:
    def __init__(self, turns: Turns, url: str) -> None:
        self._turns, self._connection = turns, connect(url, 1.0)

    @property
    def _queue(self) -> Queue:
        return Queue(queue_name(self._turns.store), self._connection, serializer=JSONSerializer)

    def count_workers(self) -> int:
        return count_workers(self._turns.store)

    def check(self, kind: Kind) -> None:
        with self._reporting_redis_errors():
            self._connection.ping()

    def submit(self, job_id: str) -> None:
        with self._reporting_redis_errors():
            # No time limit: RQ's default would stop a job after three minutes.
            self._queue.enqueue_call(
                f"{__name__}.deliver", (job_id,), job_id=job_id, timeout=-1, result_ttl=0, failure_ttl=3600
            )

    def run_in_background(self, stopping: threading.Event) -> None:
        """Submits a job again if the queue lost it, or if a worker took it just before dying."""
        missing: set[str] = set()
        while not stopping.wait(REDELIVERY_SECONDS):
            with suppress(UnavailableError, OSError), self._reporting_redis_errors():
                before, missing = missing, set(self._turns.queued()) - set(self._queue.get_job_ids())
                for job_id in sorted(before & missing):
                    self.submit(job_id)

    @contextmanager
    def _reporting_redis_errors(self) -> Iterator[None]:
        try:
            yield
        except RedisError as error:
            raise UnavailableError(
                f"the job queue {describe_redis_error(error)}. Lookups still work; try the job again later",
                code="queue-unusable",
            ) from error


_worker_arguments: list[tuple[Turns, Machine]] = []


def deliver(job_id: str) -> None:
    """Runs the next job. RQ calls this in a worker."""
    run_next_job(*_worker_arguments[0])


class _Worker(SimpleWorker):
    """An RQ worker that does not fork. A forked job would live on if only its parent were killed.

    RQ's own signal handlers raise wherever the worker happens to be, where the request to stop can be
    lost. This worker looks for the request each second while it is idle.
    """

    dequeue_timeout = 1
    max_connection_wait_time = RETRY_SECONDS
    stopping = False

    def request_stop(self, signum: int, frame: object) -> None:
        _stop_after_this_job(signum, frame)

    def subscribe(self) -> None:
        """Does nothing. No command comes through RQ, and closing its listener can take a minute."""

    def heartbeat(self, timeout: int | None = None, pipeline: Pipeline | None = None) -> None:
        if self.stopping and pipeline is None and self.get_state() == WorkerStatus.IDLE:
            raise StopRequested
        super().heartbeat(timeout, pipeline)


def _stop_after_this_job(number: int, frame: object) -> None:
    _Worker.stopping = True
    for one in (signal.SIGINT, signal.SIGTERM):
        signal.signal(one, signal.SIG_DFL)
    log.info("stopping once the job in hand is done; a second signal stops at once")


def work(turns: Turns, url: str, machine: Machine) -> None:
    """Takes jobs from the queue until a signal stops it. If the queue is down, it waits."""
    _worker_arguments[:] = [(turns, machine)]
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, _stop_after_this_job)
    with registered_as_worker(turns.store):
        _take_jobs(queue_name(turns.store), url)


def _take_jobs(name: str, url: str) -> None:
    while not _Worker.stopping:
        try:
            connection = connect(url, None)
            connection.set(f"{name}:worker", 1, ex=1)  # RQ would hide why it cannot write.
            _Worker([name], connection=connection, serializer=JSONSerializer).work()
        except RedisError as error:
            log.warning("the job queue %s. Trying again", describe_redis_error(error))
        if not _Worker.stopping:
            time.sleep(RETRY_SECONDS)
