"""The user's own pairs."""

from typing import Annotated, get_args

from fastapi import APIRouter, Depends, Query, Request, Response
from fastapi.concurrency import run_in_threadpool

from wordbridge import limits
from wordbridge.api import glossary_schemas as schemas
from wordbridge.api import glossary_tasks
from wordbridge.api.access import caller_of, catalog_of, store_of
from wordbridge.api.dispatch import with_body
from wordbridge.api.parameters import FILE_BODY, Encoding, Label, Offset, OptionalWord, Source, Target, Targets
from wordbridge.api.problems import documented
from wordbridge.api.responses import FILE_RESPONSE, JSON, download_headers, json_response
from wordbridge.api.service import service_of
from wordbridge.formats.cells import Commas
from wordbridge.formats.dictionaries.reading import Reading, Role, Sentences, assignments
from wordbridge.formats.rows import MAX_COLUMNS
from wordbridge.glossary.database import SHOWN_STEPS, Glossary
from wordbridge.glossary.entries import Change, EntryState
from wordbridge.glossary.expectations import Expected
from wordbridge.glossary.exporting import GlossaryFormat
from wordbridge.glossary.importing import Imported, ImportOptions

router = APIRouter(tags=["glossary"], responses=documented(400, 403, 409, 413))

_COLUMN_HELP = f"`NAME=ROLE`: a column's header or number, and one of {', '.join(get_args(Role))}."
_STATUS_HELP = "`VALUE=MEANING`: a status, and one of approved, admitted, rejected, skipped, ignored."


@router.get("/glossary", response_model=schemas.GlossaryPage)
def list_glossary(
    request: Request,
    src: Source,
    tgt: Target,
    state: EntryState | None = None,
    search: OptionalWord = None,
    newest: bool = False,
    offset: Offset = 0,
    limit: Annotated[int, Query(ge=1, le=10_000)] = 100,
) -> Response:
    """A page of entries, oldest first unless `newest`. `search` is a part of either term.

    The source language's words that are not terms are listed only with `state=ignored`.
    """
    total, entries = _glossary(request, src, tgt).entries(offset, limit, state, search or "", newest)
    return json_response({"total": total, "entries": entries})


@router.post("/glossary")
def change_glossary(request: Request, body: schemas.GlossaryEdits) -> Change:
    """Approves, rejects, ignores or removes entries: all or none, as one change. It is on disk when this answers."""
    edits, expected = (one.as_edit() for one in body.entries), (Expected(**dict(one)) for one in body.expected)
    change = _glossary(request, body.src, body.tgt).apply(
        edits, expected=expected, idempotency_key=body.idempotency_key
    )
    catalog_of(request).served.refresh_glossaries()
    return change


@router.post("/glossary/undo")
def undo_change(request: Request, body: schemas.Undoing) -> Change:
    """Takes a change back, unless a later one that is not undone has touched the same entries."""
    change = _glossary(request, body.src, body.tgt).undo(body.change)
    catalog_of(request).served.refresh_glossaries()
    return change


@router.get("/glossary/history")
def glossary_history(
    request: Request, src: Source, tgt: Target, offset: Offset = 0, limit: Annotated[int, Query(ge=1, le=100)] = 20
) -> schemas.History:
    """The changes, newest first."""
    glossary = _glossary(request, src, tgt)
    return schemas.History(total=glossary.count_changes(), changes=glossary.history(offset, limit))


def _reading(
    column: Annotated[list[str], Query(max_length=MAX_COLUMNS, description=_COLUMN_HELP)] = [],  # noqa: B006
    status: Annotated[list[str], Query(max_length=200, description=_STATUS_HELP)] = [],  # noqa: B006
    header: Annotated[bool | None, Query(description="Whether the first row is a header.")] = None,
    commas: Annotated[Commas | None, Query(description="Whether commas separate terms, or belong to them.")] = None,
    sentences: Annotated[Sentences | None, Query(description="Read a file of mostly sentences.")] = None,
    approve_all: Annotated[bool, Query(description="Approve the rows with no status, the model's too.")] = False,
) -> Reading:
    return Reading(assignments(column), assignments(status), header, commas, sentences, approve_all)


@router.post("/glossary/import", response_model=Imported, openapi_extra=FILE_BODY)
async def import_glossary(
    request: Request,
    src: Source,
    tgt: Target,
    reading: Annotated[Reading, Depends(_reading)],
    name: Label = "a file",
    encoding: Encoding = "utf-8",
    dry_run: bool = False,
    remove_deleted: Annotated[bool, Query(description="Remove the entries whose rows an export has lost.")] = False,
    every_row: Annotated[bool, Query(description="Take all of an export, and not only its edits.")] = False,
    prefer_file: Annotated[bool, Query(description="In a conflict, take the file's value.")] = False,
    stop_list: Annotated[bool, Query(description="The file lists source words that are not terms.")] = False,
    shown: Annotated[int, Query(ge=0, le=limits.SERVED_TABLE_ROWS, description="Steps of each kind.")] = SHOWN_STEPS,
    preview: Annotated[
        str | None,
        Query(pattern="^[0-9a-f]{32}$", description="A dry run's `preview`. If it is outdated, the answer is 409."),
    ] = None,
) -> Response:
    """Adds a dictionary file's pairs, or the edits in an export, as one change. `dry_run` only previews it."""
    options = ImportOptions(reading, dry_run, remove_deleted, every_row, shown, stop_list, preview, prefer_file)
    arguments = src, tgt, caller_of(request).name, name, encoding, options
    response = await with_body(request, glossary_tasks.import_glossary, arguments, JSON)
    await run_in_threadpool(catalog_of(request).served.refresh_glossaries)
    return response


@router.post("/glossaries/import", response_model=schemas.Imports, openapi_extra=FILE_BODY)
async def import_glossaries(
    request: Request,
    src: Source,
    tgt: Targets,
    reading: Annotated[Reading, Depends(_reading)],
    name: Label = "a file",
    encoding: Encoding = "utf-8",
    dry_run: bool = False,
    remove_deleted: bool = False,
    every_row: bool = False,
) -> Response:
    """As `POST /glossary/import`, for several targets. If the file is refused for one, no glossary changes."""
    options = ImportOptions(reading, dry_run, remove_deleted, every_row)
    arguments = src, tgt, caller_of(request).name, name, encoding, options
    response = await with_body(request, glossary_tasks.import_glossaries, arguments, JSON)
    await run_in_threadpool(catalog_of(request).served.refresh_glossaries)
    return response


@router.post("/glossary/columns", response_model=schemas.Columns, openapi_extra=FILE_BODY)
async def list_columns(
    request: Request,
    src: Source,
    tgt: Target,
    reading: Annotated[Reading, Depends(_reading)],
    name: Label = "a file",
    encoding: Encoding = "utf-8",
) -> Response:
    """Says what each column of a dictionary file would be taken for, even if an import would refuse the file."""
    return await with_body(request, glossary_tasks.list_columns, (src, tgt, name, encoding, reading), JSON)


@router.get("/glossary/export", response_class=Response, responses=FILE_RESPONSE)
async def export_glossary(request: Request, src: Source, tgt: Targets, format: GlossaryFormat = "tsv") -> Response:
    """Every entry with its state and note. `muse` and `solr` have only the approved, and `pairs` one for each term.

    Several targets go into one file of `xlsx`, `csv`, `tbx` or `tbx-2008`.
    """
    headers = download_headers(src, tgt.replace(",", "-"), "tsv" if format == "pairs" else format, "-glossary")
    return await service_of(request).bulk_pool.respond(
        request, glossary_tasks.export_glossary, (src, tgt, format), headers
    )


def _glossary(request: Request, src: str, tgt: str) -> Glossary:
    return Glossary.open(store_of(request), src, tgt, caller_of(request).name)
