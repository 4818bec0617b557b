"""Deletes a whole project, once its jobs have stopped."""

import time
from contextlib import ExitStack, suppress

from wordbridge.errors import ConflictError, NotFoundError
from wordbridge.jobs.records import Jobs
from wordbridge.progress import first_few
from wordbridge.projects.records import all_projects, read_record
from wordbridge.store.files import move
from wordbridge.store.home import Store
from wordbridge.system import CAN_MOVE_OPEN_FILES, sync

_STOPPING_SECONDS = 20


def delete_project(store: Store) -> None:
    """Erases all of a project, once its jobs have stopped. Refuses a base that is in use."""
    root = Store(store.root)
    check_can_be_deleted(store)
    _stop_jobs(Jobs(store))
    with root.staging() as trash, root.lock(), ExitStack() as own_lock:
        own_lock.enter_context(store.lock())
        check_can_be_deleted(store)
        if store.has_runs():
            raise ConflictError(
                f"a run or an upload is under way in the project {store.project}; try again when it has ended",
                code="project-busy",
            )
        if not CAN_MOVE_OPEN_FILES:
            own_lock.close()  # A run that begins now has files open, so the move would fail.
        # Moved out first, so that a killed run leaves no half-deleted project to be served.
        move(store.home, trash / store.project)
        sync(store.home.parent)


def check_can_be_deleted(store: Store) -> None:
    if store.is_default:
        raise ConflictError("the default project cannot be deleted", code="default-project")
    store.check_exists()
    dependents = [one.project for one in all_projects(store) if one.project != store.project and _builds_on(one, store)]
    if dependents:
        raise ConflictError(
            f"{store.project} is the base of {first_few(dependents, 10)}; delete those projects first",
            code="base-in-use",
            projects=dependents,
        )


def _builds_on(project: Store, base: Store) -> bool:
    with suppress(NotFoundError):  # It has just been deleted.
        return read_record(project).base == base.project
    return False


def _stop_jobs(jobs: Jobs) -> None:
    unfinished = [jobs.cancel(job.id) for job in jobs.newest() if not job.finished]
    deadline = time.monotonic() + _STOPPING_SECONDS
    while time.monotonic() < deadline and not all(jobs.get(job.id).finished for job in unfinished):
        time.sleep(0.1)
