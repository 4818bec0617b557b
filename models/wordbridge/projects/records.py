"""Reads and writes a project's record, and finds the projects of a store."""

import os
import re
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from typing import Literal

from pydantic import BaseModel, Field, ValidationError

from wordbridge.errors import DamagedError
from wordbridge.store.files import read_replaceable, write_atomically
from wordbridge.store.home import DEFAULT_PROJECT, NAME_PATTERN, PROJECT_RECORD, Store, unknown_project

Role = Literal["reader", "reviewer", "manager"]


class Key(BaseModel):
    name: str = Field(examples=["translators"])
    role: Role
    created: datetime = Field(default_factory=lambda: datetime.now(UTC))


class ProjectRecord(BaseModel):
    """A project's `project.json`.

    `id` tells a project from a deleted one of the same name. `keys` maps SHA-256 digests to keys.
    """

    id: str = Field(default_factory=lambda: secrets.token_hex(8))
    base: str | None = Field(None, pattern=f"^{NAME_PATTERN}$")
    created: datetime | None = None
    keys: dict[str, Key] = {}

    def as_bytes(self) -> bytes:
        return self.model_dump_json(indent=1).encode()


def open_project(home: str | os.PathLike[str] | None = None, project: str | None = None) -> Store:
    """Returns a project that exists. By default, the store and the project are those of the environment."""
    store = Store(home, project or os.environ.get("WORDBRIDGE_PROJECT") or DEFAULT_PROJECT)
    if not store.is_default:
        store.check_exists()
    return store


def project_names(store: Store) -> list[str]:
    """Returns the names of all the store's projects, the default first."""
    folder = store.root / "projects"
    names = sorted(os.listdir(folder)) if folder.is_dir() else []  # noqa: PTH208
    named = (name for name in names if re.fullmatch(NAME_PATTERN, name) and name != DEFAULT_PROJECT)
    return [DEFAULT_PROJECT, *(name for name in named if os.path.exists(f"{folder}/{name}/{PROJECT_RECORD}"))]  # noqa: PTH110


def all_projects(store: Store) -> list[Store]:
    return list(map(store.of_project, project_names(store)))


def read_record(store: Store) -> ProjectRecord:
    """Returns a project's record. The default project has no file until it has a key."""
    try:
        return ProjectRecord.model_validate_json(read_replaceable(store.home / PROJECT_RECORD))
    except (FileNotFoundError, NotADirectoryError):
        if store.is_default:
            return ProjectRecord(id=DEFAULT_PROJECT)
        raise unknown_project(store.project) from None
    except ValidationError:
        raise DamagedError(
            f"the {PROJECT_RECORD} of the project {store.project} is damaged; put back a backup's copy of that file, "
            "and make its keys again"
        ) from None


@contextmanager
def changing_record(store: Store) -> Iterator[ProjectRecord]:
    with store.lock():
        record = read_record(store)
        yield record
        write_atomically(store.home / PROJECT_RECORD, record.as_bytes())


def base_of(store: Store) -> Store | None:
    """Returns the project that this one builds on, if there is one."""
    name = None if store.is_default else read_record(store).base
    return store.of_project(name) if name else None
