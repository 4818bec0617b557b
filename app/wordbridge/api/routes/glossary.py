"""The user's own pairs."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from fastapi.concurrency import run_in_threadpool

from wordbridge.api import glossary_schemas as schemas
from wordbridge.api import glossary_tasks
from wordbridge.api.dispatch import with_body
from wordbridge.api.parameters import FILE_BODY, Encoding, Label, Offset, OptionalWord, Source, Target
from wordbridge.api.problems import documented
from wordbridge.api.responses import FILE_RESPONSE, JSON, download_headers, json_response
from wordbridge.api.service import service_of
from wordbridge.formats.exports import FormatName
from wordbridge.formats.statuses import State
from wordbridge.glossary.database import Glossary
from wordbridge.glossary.entries import Change, Edit

router = APIRouter(tags=["glossary"], responses=documented(400, 403, 409, 413))


@router.get("/glossary", response_model=schemas.GlossaryPage)
def list_glossary(
    request: Request,
    src: Source,
    tgt: Target,
    state: State | None = None,
    search: OptionalWord = None,
    newest: bool = False,
    offset: Offset = 0,
    limit: Annotated[int, Query(ge=1, le=10_000)] = 100,
) -> Response:
    """A page of entries, oldest first unless `newest`. `search` is a part of either term."""
    total, entries = Glossary.open(service_of(request).store, src, tgt).entries(
        offset, limit, state, search or "", newest
    )
    return json_response({"total": total, "entries": entries})


@router.post("/glossary")
def change_glossary(request: Request, body: schemas.GlossaryEdits) -> Change:
    """Approves, rejects or removes entries: all or none, as one change. It is on disk when this answers."""
    service = service_of(request)
    change = Glossary.open(service.store, body.src, body.tgt).apply(Edit(**dict(one)) for one in body.entries)
    service.catalog.refresh_glossaries()
    return change


@router.post("/glossary/undo")
def undo_change(request: Request, body: schemas.Undoing) -> Change:
    """Takes a change back, unless a later one has touched the same entries."""
    service = service_of(request)
    change = Glossary.open(service.store, body.src, body.tgt).undo(body.change)
    service.catalog.refresh_glossaries()
    return change


@router.get("/glossary/history")
def glossary_history(
    request: Request, src: Source, tgt: Target, offset: Offset = 0, limit: Annotated[int, Query(ge=1, le=100)] = 20
) -> schemas.History:
    """The changes, newest first."""
    return schemas.History(changes=Glossary.open(service_of(request).store, src, tgt).history(offset, limit))


@router.post("/glossary/import", response_model=schemas.Imported, openapi_extra=FILE_BODY)
async def import_glossary(
    request: Request,
    src: Source,
    tgt: Target,
    name: Label = "a file",
    encoding: Encoding = "utf-8",
    dry_run: bool = False,
) -> Response:
    """Adds a dictionary file's pairs as one change. With `dry_run`, only says what it would add, change and skip."""
    response = await with_body(request, glossary_tasks.import_glossary, (src, tgt, name, encoding, dry_run), JSON)
    await run_in_threadpool(service_of(request).catalog.refresh_glossaries)
    return response


@router.get("/glossary/export", response_class=Response, responses=FILE_RESPONSE)
async def export_glossary(request: Request, src: Source, tgt: Target, format: FormatName = "tsv") -> Response:
    """Every entry with its state and note. `muse` and `solr` have only the approved."""
    headers = download_headers(src, tgt, format, "-glossary")
    return await service_of(request).heavy.respond(request, glossary_tasks.export_glossary, (src, tgt, format), headers)
