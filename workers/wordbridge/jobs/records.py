"""Job records. They live in the store, not in the queue, so they survive the death of any process.

The worker of a running job holds its `running.lock`, and the job's own process holds `executing.lock`. A record that
says "running" with neither lock is a job that died.
"""

import os
import re
import secrets
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated, Any, BinaryIO, Literal

from pydantic import BaseModel, Field

from wordbridge.errors import BusyError, DamagedError, NotFoundError, WordbridgeError
from wordbridge.flows.memories.requests import Outcome, Removal
from wordbridge.jobs.requests import ID_PATTERN, JobRequest, read_request
from wordbridge.open_sets import open_set
from wordbridge.store.files import move, read_replaceable, remove_file, remove_folder, write_atomically
from wordbridge.store.home import Store
from wordbridge.store.locks import is_held, locked
from wordbridge.store.migrations.jobs import upgraded_job_record

Kind = Literal["add", "train", "align", "induce", "extract", "remove"]
State = Literal["queued", "running", "succeeded", "failed", "cancelled"]


FILE_TIME_PRECISION_NANOSECONDS = 2 * 10**9


class Cause(BaseModel):
    """An error, for programs."""

    code: str = Field(description="Names the cause. More will come.", examples=["unknown-pair"])
    reason: str = Field(description="The cause in words, without advice on what to send.")
    parameters: dict[str, Any] = Field({}, description="What the reason speaks of, by name.")


class Job(BaseModel):
    id: str
    kind: Annotated[Kind, open_set(Kind)]
    title: str = Field(examples=["train en ru"])
    state: State = "queued"
    stage: str | None = None
    progress: float = Field(0.0, description="About how much of the whole job is done, from 0 to 1.")
    notes: list[str] = Field([], description="What the run chose or skipped.")
    error: str | None = None
    cause: Cause | None = None
    version: str | None = Field(None, description="The version that it made, or read.")
    outcome: Outcome | None = Field(None, description="What an `extract` job has found.")
    removal: Removal | None = Field(None, description="What a `remove` job has erased.")
    files: list[str] = Field([], description="The names of the first files that it was given.")
    author: str | None = Field(None, description="The name of the key that started it.")
    created: datetime
    finished: datetime | None = None


class Jobs:
    def __init__(self, store: Store) -> None:
        self.store, self.root = store, store.home / "jobs"
        # When the folder last changed, the ids that it then had, and which of those were queued.
        self._listed: tuple[int, set[str], set[str]] = 0, set(), set()

    def folder(self, job_id: str) -> Path:
        if not re.fullmatch(ID_PATTERN, job_id) or not (self.root / job_id).is_dir():
            raise NotFoundError(f"no job {job_id[:40]}", code="unknown-job", request="GET /jobs lists them")
        return self.root / job_id

    def create(
        self,
        kind: Kind,
        title: str,
        request: JobRequest,
        max_queued: int,
        files: Sequence[str] = (),
        author: str | None = None,
    ) -> Job:
        # Ids begin with the time, so that they sort oldest first.
        job_id = f"{time.time_ns() // 1000:014x}{secrets.token_hex(5)}"
        job = Job(id=job_id, kind=kind, title=title, files=list(files), author=author, created=datetime.now(UTC))
        with self.store.staging() as staged:
            write_atomically(staged / "request.json", request.model_dump_json(exclude_unset=True).encode())
            write_atomically(staged / "job.json", job.model_dump_json().encode())
            (staged / "queued").touch()
            with self.store.lock():
                if len(self.queued()) >= max_queued:
                    raise BusyError(f"{max_queued} jobs are waiting already; try again when some are done", 30)
                self.root.mkdir(exist_ok=True)
                move(staged, self.root / job.id)
        return job

    def queued(self) -> list[str]:
        """Returns the ids of the queued jobs, oldest first. A job that has left the queue is never looked at again."""
        stamp, known, waiting = self._listed
        try:
            changed = self.root.stat().st_mtime_ns
        except (FileNotFoundError, NotADirectoryError):
            return []
        if changed != stamp:
            # File times are coarse: after a very recent change, another one may leave the time the same.
            is_recent = abs(time.time_ns() - changed) <= FILE_TIME_PRECISION_NANOSECONDS
            stamp = 0 if is_recent else changed
            listed = set(self._ids())
            known, waiting = listed, waiting | (listed - known)
        waiting = {job_id for job_id in waiting if (self.root / job_id / "queued").exists()}
        self._listed = stamp, known, waiting
        return sorted(waiting)

    def newest(self, count: int | None = None) -> list[Job]:
        jobs = []
        for job_id in sorted(self._ids(), reverse=True)[:count]:
            with suppress(NotFoundError, FileNotFoundError):  # Pruned meanwhile.
                jobs.append(self.get(job_id))
        return jobs

    def _ids(self) -> list[str]:
        """Returns the ids of all jobs. A user's folder that is named like a job lacks a job's files, and is skipped."""
        entries = list(os.scandir(self.root)) if self.root.exists() else []
        named = (entry.name for entry in entries if re.fullmatch(ID_PATTERN, entry.name))
        return [name for name in named if any((self.root / name / file).exists() for file in ("job.json", "queued"))]

    def get(self, job_id: str) -> Job:
        job = self._read(job_id)
        if job.state == "running" and not self._is_alive(job_id):
            with suppress(OSError), self.changing(job_id) as job:  # On a full disk, the caller still gets it.
                if job.state == "running" and not self._is_alive(job_id):
                    self._finish_dead_job(job)
        return job

    def _is_alive(self, job_id: str) -> bool:
        return any(is_held(self.folder(job_id) / name) for name in ("running.lock", "executing.lock"))

    def request(self, job: Job) -> JobRequest:
        try:
            return read_request(job.kind, (self.folder(job.id) / "request.json").read_bytes())
        except (ValueError, FileNotFoundError):
            raise DamagedError(f"jobs/{job.id}/request.json is damaged; submit the job again") from None

    def result_path(self, job_id: str) -> Path:
        return self.folder(job_id) / "result"

    def claim(self, job_id: str) -> BinaryIO | None:
        """Moves a queued job to running, which can happen only once. The caller keeps the lock open."""
        with self.changing(job_id) as job:
            if job.state != "queued":
                return None
            job.state, job.stage = "running", "starting"
            return locked(self.folder(job_id) / "running.lock")

    @contextmanager
    def executing(self, job_id: str) -> Iterator[Job]:
        """Keeps a job alive while its own process is, which may be a moment longer than its worker."""
        with locked(self.folder(job_id) / "executing.lock"):
            with locked(self.folder(job_id) / "record.lock"):
                job = self._read(job_id)
            yield job

    def cancel(self, job_id: str) -> Job:
        """Cancels a job. A running job is asked to stop, and does so within a second."""
        with self.changing(job_id) as job:
            if job.state == "queued":
                finish(job, "cancelled")
            elif job.state == "running":
                (self.folder(job_id) / "cancel").touch()
        return self.get(job_id)

    def is_cancelled(self, job_id: str) -> bool:
        return (self.root / job_id / "cancel").exists()

    def remove(self, job_id: str) -> None:
        remove_folder(self.root / job_id, ignore_errors=True)

    @contextmanager
    def changing(self, job_id: str) -> Iterator[Job]:
        folder = self.folder(job_id)
        with locked(folder / "record.lock"):
            job = self._read(job_id)
            yield job
            write_atomically(folder / "job.json", job.model_dump_json().encode())
            if job.state != "queued":
                remove_file(folder / "queued")

    def _read(self, job_id: str) -> Job:
        """Reads a job's record. A damaged record is returned as a failed job, so that it stops no other work."""
        folder = self.folder(job_id)
        try:
            return Job.model_validate(upgraded_job_record(read_replaceable(folder / "job.json")))
        except (ValueError, FileNotFoundError, IsADirectoryError):
            then = datetime.fromtimestamp(folder.stat().st_mtime, UTC)
            error = f"jobs/{job_id}/job.json is damaged; submit the job again"
            return Job(
                id=job_id, kind="train", title="a damaged job", state="failed", error=error, created=then, finished=then
            )

    def _finish_dead_job(self, job: Job) -> None:
        # The job may have died after it finished its work, but before it recorded that.
        published = self.store.served_version_made_by(job.id)
        if job.kind == "induce":
            is_done = self.result_path(job.id).exists()
        else:
            is_done = published is not None and job.kind != "remove"
        if is_done:
            job.version = published.id if published else None
            finish(job, "succeeded")
            return
        self.result_path(job.id).unlink(missing_ok=True)
        if self.is_cancelled(job.id) and not published:
            finish(job, "cancelled")
        else:
            state = "it is only partly done" if published else "nothing changed"
            reason = f"its worker stopped while at the stage '{job.stage}'; {state}, so submit it again"
            finish(job, "failed", WordbridgeError(reason, code="worker-stopped"))


def finish(job: Job, state: State, error: WordbridgeError | None = None) -> None:
    job.state, job.finished = state, datetime.now(UTC)
    if error:
        job.error, job.cause = (
            error.over_http,
            Cause(code=error.code, reason=error.message, parameters=error.parameters),
        )
    if state == "succeeded":
        job.stage, job.progress = "done", 1.0
