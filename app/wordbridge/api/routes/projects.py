"""Projects and their keys, for the store's owner."""

from typing import Annotated

from fastapi import APIRouter, Path, Query, Request
from pydantic import BaseModel, Field

from wordbridge.api.access import store_of
from wordbridge.api.problems import documented
from wordbridge.errors import InputError
from wordbridge.flows import projects
from wordbridge.flows.body import Body
from wordbridge.jobs import deleting
from wordbridge.progress import Noting
from wordbridge.projects import keys
from wordbridge.projects.records import Key, Role

router = APIRouter(tags=["projects"], responses=documented(400, 403, 409, 413))

NameInPath = Annotated[str, Path(max_length=64)]


class Projects(BaseModel):
    projects: list[projects.ProjectSummary]


class NewProject(Body):
    name: str = Field(max_length=64, examples=["acme"])
    base: str | None = Field(None, max_length=64, description="A project to build on. All of it can then be read here.")


class CreatedProject(projects.ProjectSummary):
    notes: list[str]


class Keys(BaseModel):
    keys: list[Key]


class NewKey(Body):
    name: str = Field(max_length=64, examples=["translators"])
    role: Role


class CreatedKey(Key):
    key: str = Field(description="It is shown only this once.")
    link: str = Field(description="The project's page, with the key.")


@router.get("/projects")
def list_projects(request: Request) -> Projects:
    """All the store's projects. `/projects/NAME/` is the base address of each one's routes and page."""
    return Projects(projects=projects.project_summaries(store_of(request)))


@router.post("/projects", status_code=201)
def create_project(request: Request, body: NewProject) -> CreatedProject:
    """Makes an empty project, which is served at once."""
    progress = Noting()
    summary = projects.create_project(store_of(request).of_project(body.name), body.base, progress=progress)
    return CreatedProject(**summary.model_dump(), notes=progress.notes)


@router.delete("/projects/{name}")
def delete_project(
    request: Request, name: NameInPath, confirm: Annotated[str, Query(max_length=64, description="Its name again.")]
) -> projects.ProjectSummary:
    """Erases all of a project, and returns what it had. This cannot be undone. A base that is in use is refused."""
    store = store_of(request).of_project(name)
    if confirm != name:
        raise InputError(f"`confirm` must be the project's name, {name}; nothing was deleted", code="not-confirmed")
    summary = projects.project_summary(store)
    deleting.delete_project(store)
    return summary


@router.get("/keys")
def list_keys(request: Request) -> Keys:
    """The names and roles of the project's keys."""
    return Keys(keys=keys.list_keys(store_of(request)))


@router.post("/keys", status_code=201)
def create_key(request: Request, body: NewKey) -> CreatedKey:
    """Makes a key for the project, with a link to hand on."""
    store = store_of(request)
    key, secret = keys.create_key(store, body.name, body.role)
    link = f"{str(request.base_url).rstrip('/')}{keys.page_path(store)}#key={secret}"
    return CreatedKey(**dict(key), key=secret, link=link)


@router.delete("/keys/{name}")
def revoke_key(request: Request, name: NameInPath) -> Key:
    """Revokes a key. Every server stops taking it within two seconds."""
    return keys.revoke_key(store_of(request), name)
