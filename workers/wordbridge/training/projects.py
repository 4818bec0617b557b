"""Manages projects and their keys from Python."""

from pathlib import Path
from typing import get_args

from wordbridge.errors import InputError
from wordbridge.flows import projects
from wordbridge.flows.projects import ProjectSummary
from wordbridge.projects import keys
from wordbridge.projects.records import Key, Role, open_project
from wordbridge.store.home import Store
from wordbridge.training.functions import File


def create_project(
    name: str, *, base: str | None = None, source: File | None = None, home: File | None = None
) -> ProjectSummary:
    """Makes a project, empty or as a copy of the store at `source`. All of its `base` can be read from it."""
    return projects.create_project(Store(home, name), base, Path(source) if source else None)


def list_projects(*, home: File | None = None) -> list[ProjectSummary]:
    """Returns a summary of each project in the store."""
    return projects.project_summaries(Store(home))


def delete_project(name: str, *, confirm: str, home: File | None = None) -> None:
    """Erases all of a project. This cannot be undone, so `confirm` must be its name again."""
    from wordbridge.jobs import deleting

    if confirm != name:
        raise InputError(f"confirm must be the project's name, {name}; nothing was deleted")
    deleting.delete_project(Store(home, name))


def create_key(name: str, role: Role, *, home: File | None = None, project: str | None = None) -> str:
    """Makes a key for one project, and returns it. The key cannot be read again later."""
    if role not in get_args(Role):
        raise InputError(f"no role {role[:20]!r}; name one of {', '.join(get_args(Role))}")
    return keys.create_key(open_project(home, project), name, role)[1]


def list_keys(*, home: File | None = None, project: str | None = None) -> list[Key]:
    """Returns the records of a project's keys."""
    return keys.list_keys(open_project(home, project))


def revoke_key(name: str, *, home: File | None = None, project: str | None = None) -> None:
    """Revokes the key that has this name."""
    keys.revoke_key(open_project(home, project), name)
