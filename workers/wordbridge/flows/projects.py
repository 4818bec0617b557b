"""Makes and lists projects."""

import shutil
from contextlib import ExitStack, suppress
from datetime import UTC, datetime
from pathlib import Path

from pydantic import BaseModel, Field

from wordbridge.errors import ConflictError, DamagedError, InputError, NotFoundError
from wordbridge.glossary.database import Glossary
from wordbridge.progress import SILENT, Progress
from wordbridge.projects.records import ProjectRecord, all_projects, base_of, project_names, read_record
from wordbridge.store.files import link_folder, move, write_atomically
from wordbridge.store.home import PROJECT_RECORD, Store
from wordbridge.system import sync


class ProjectSummary(BaseModel):
    name: str = Field(examples=["acme"])
    base: str | None = Field(None, description="The project that it builds on, all of which it can read.")
    created: datetime | None = None
    pairs: list[str] = Field([], description="The pairs that have a version or a glossary.", examples=[["en/fr"]])
    keys: int = 0
    problem: str | None = Field(None, description="Why it cannot be used.")


def project_summary(store: Store) -> ProjectSummary:
    pairs = ["/".join(names) for names in sorted({*store.pairs(), *store.glossaries()})]
    try:
        record = read_record(store)
    except DamagedError as error:
        return ProjectSummary(name=store.project, pairs=pairs, problem=error.message)
    return ProjectSummary(
        name=store.project, base=record.base, created=record.created, pairs=pairs, keys=len(record.keys)
    )


def project_summaries(store: Store) -> list[ProjectSummary]:
    summaries = []
    for project in all_projects(store):
        with suppress(NotFoundError):  # It has just been deleted.
            summaries.append(project_summary(project))
    return summaries


def create_project(
    store: Store, base: str | None = None, source: Path | None = None, progress: Progress = SILENT
) -> ProjectSummary:
    """Makes the project that `store` names. It begins empty, or as a copy of the store in the folder `source`."""
    root = Store(store.root)
    _check_can_be_created(store, base)
    with root.staging() as staged:
        if source:
            _copy_store(Store(source), Store(staged), progress)
        write_atomically(staged / PROJECT_RECORD, ProjectRecord(base=base, created=datetime.now(UTC)).as_bytes())
        with root.lock():
            _check_can_be_created(store, base)
            store.home.parent.mkdir(0o700, exist_ok=True)
            move(staged, store.home)
            sync(store.home.parent)
    if base:
        progress.note(
            f"All of {base} can be read from {store.project}, with any of its keys: the glossaries, the models, and "
            "the documents' sentences. Nothing flows back."
        )
    return project_summary(store)


def _check_can_be_created(store: Store, base: str | None) -> None:
    if store.is_default or store.exists():
        raise ConflictError(f"the project {store.project} exists already", code="project-exists", project=store.project)
    if store.home.exists():
        raise ConflictError(f"projects/{store.project} is in the way, and is no project; move that folder away")
    if base is None:
        return
    if base_of_base := base_of(store.of_project(base)):
        raise InputError(
            f"{base} builds on {base_of_base.project}, and bases do not chain; choose a project that has no base",
            code="chained-base",
        )


def _copy_store(source: Store, copy: Store, progress: Progress) -> None:
    """Copies the languages, pairs, spaces and glossaries, with all their versions. The source may be in use."""
    source.check_exists()
    glossaries = [Glossary(source, *names) for names in source.glossaries()]
    for glossary in glossaries:
        glossary.verify()
        glossary.copy_into(copy)
    with ExitStack() as cleanup:
        with suppress(OSError):  # Nobody changes a store that is read-only.
            cleanup.enter_context(source.lock())
        for shelf in source.shelves():
            folder = copy.home / shelf.folder.relative_to(source.home)
            folder.mkdir(parents=True)
            for path in shelf.folder.iterdir():
                (link_folder if path.is_dir() else shutil.copyfile)(path, folder / path.name)
    for path in copy.home.rglob("*"):
        sync(path)
    progress.note(f"Copied {source.home}, which stays as it is. Its jobs, uploads and keys were not copied.")
    if others := project_names(source)[1:]:
        progress.note(f"Warning: its other projects were not copied: {', '.join(others)}.")
        progress.advise(f"Bring in each one with --from {source.of_project(others[0]).home}.")
