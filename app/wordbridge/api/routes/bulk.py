"""Many words, as JSON or as a file."""

from fastapi import APIRouter, Request, Response
from fastapi.concurrency import run_in_threadpool

from wordbridge.api import schemas, tasks
from wordbridge.api.bulk_work import Task
from wordbridge.api.parameters import FILE_BODY, Encoding, Source, Target
from wordbridge.api.problems import documented
from wordbridge.api.responses import FILE_RESPONSE, JSON, download_headers
from wordbridge.api.service import service_of
from wordbridge.formats.exports import FormatName
from wordbridge.formats.packing import is_packed
from wordbridge.formats.writers import Output

router = APIRouter(tags=["translating"], responses=documented(400, 409, 413))

# Up to these sizes a request is done at once, and does not wait behind large ones.
LIGHT_TRANSLATIONS, LIGHT_SEARCHES, LIGHT_BYTES = 3000, 256, 2**15
_ENTRIES_BODY = {
    "requestBody": {
        "required": True,
        "content": {
            "application/json": {"schema": {"type": "array", "items": {"$ref": "#/components/schemas/ExportEntry"}}}
        },
    }
}


@router.post("/induce", response_model=schemas.Induced)
async def induce(request: Request, body: schemas.InduceRequest) -> Response:
    """Translates a list of words, the most frequent ones or the documents' terms, from one version."""
    return await _answered(request, tasks.induce, body, body.back_translations, JSON)


@router.post("/dictionary", response_class=Response, responses=FILE_RESPONSE)
async def make_dictionary(request: Request, body: schemas.DictionaryRequest) -> Response:
    """The same as `/induce`, as a file. For more words than one request may have, start a job."""
    return await _answered(
        request, tasks.make_dictionary, body, False, download_headers(body.src, body.tgt, body.format)
    )


@router.post("/exports", response_class=Response, responses=FILE_RESPONSE, openapi_extra=_ENTRIES_BODY)
async def write_entries(request: Request, src: Source, tgt: Target, format: FormatName = "tsv") -> Response:
    """Writes exactly the entries that it is sent as a file. Nothing is looked up, and nothing is kept."""
    return await with_body(request, tasks.write_entries, (Output(src, tgt), format), download_headers(src, tgt, format))


@router.post("/word-lists", response_model=schemas.Words, openapi_extra=FILE_BODY)
async def read_word_list(request: Request, src: Source, tgt: Target, encoding: Encoding = "utf-8") -> Response:
    """Reads a word list in any format into words for `/induce`. Nothing is kept."""
    return await with_body(request, tasks.read_word_list, (src, tgt, encoding), JSON)


async def at_once(request: Request, task: Task, arguments: tuple[object, ...], headers: dict[str, str]) -> Response:
    catalog = service_of(request).catalog
    return Response(await run_in_threadpool(lambda: b"".join(task(catalog, *arguments))), headers=headers)


async def with_body(request: Request, task: Task, arguments: tuple[object, ...], headers: dict[str, str]) -> Response:
    """A small body may still unpack to much."""
    if int(request.headers.get("content-length", LIGHT_BYTES)) < LIGHT_BYTES and not is_packed(
        body := await request.body()
    ):
        return await at_once(request, task, (*arguments, body), headers)
    return await service_of(request).heavy.respond(request, task, arguments, headers, with_body=True)


async def _answered(
    request: Request, task: Task, body: schemas.WordSelection, looks_back: bool, headers: dict[str, str]
) -> Response:
    service = service_of(request)

    def is_light() -> bool:
        words = tasks.chosen_words(service.catalog, body)
        return (
            len(words) * body.k <= LIGHT_TRANSLATIONS
            and tasks.searches_needed(words, body, looks_back) <= LIGHT_SEARCHES
        )

    if await run_in_threadpool(is_light):
        return await at_once(request, task, (body,), headers)
    return await service.heavy.respond(request, task, (body,), headers)
