"""The user's own pairs, and the words that wait for a judgement."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from fastapi.concurrency import run_in_threadpool

from wordbridge.api import schemas, tasks
from wordbridge.api.parameters import FILE_BODY, Encoding, Label, Offset, OptionalWord, Source, Target
from wordbridge.api.problems import documented
from wordbridge.api.responses import FILE_RESPONSE, JSON, download_headers, json_response
from wordbridge.api.routes.bulk import at_once, with_body
from wordbridge.api.service import service_of
from wordbridge.formats.exports import FormatName
from wordbridge.formats.statuses import State
from wordbridge.glossary.database import Glossary
from wordbridge.glossary.entries import Change, Edit
from wordbridge.jobs.requests import ID_PATTERN, Word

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
    response = await with_body(request, tasks.import_glossary, (src, tgt, name, encoding, dry_run), JSON)
    await run_in_threadpool(service_of(request).catalog.refresh_glossaries)
    return response


@router.get("/glossary/export", response_class=Response, responses=FILE_RESPONSE)
async def export_glossary(request: Request, src: Source, tgt: Target, format: FormatName = "tsv") -> Response:
    """Every entry with its state and note. `muse` and `solr` have only the approved."""
    headers = download_headers(src, tgt, format, "-glossary")
    return await service_of(request).heavy.respond(request, tasks.export_glossary, (src, tgt, format), headers)


@router.get("/review", response_model=schemas.Review)
async def review(
    request: Request,
    src: Source,
    tgt: Target,
    words: Annotated[list[Word] | None, Query(max_length=100, description="A short list of your own.")] = None,
    word_list: Annotated[
        str | None, Query(pattern=f"^{ID_PATTERN}$", description="The id of an uploaded list.")
    ] = None,
    k: Annotated[int, Query(ge=1, le=20)] = 5,
    offset: Offset = 0,
    limit: Annotated[int, Query(ge=1, le=100)] = 20,
) -> Response:
    """The next words to judge, from your list or the most frequent. One with a glossary entry is left out."""
    arguments = src, tgt, words, word_list, slice(offset, offset + limit), k
    if word_list or offset > 1000:
        return await service_of(request).heavy.respond(request, tasks.next_to_review, arguments, JSON)
    return await at_once(request, tasks.next_to_review, arguments, JSON)
