"""Many words, as JSON or as a file."""

from collections.abc import Callable, Coroutine
from contextlib import suppress
from typing import Any

from fastapi import APIRouter, Request, Response
from fastapi.routing import APIRoute

from wordbridge.api import schemas, tasks
from wordbridge.api.access import caller_of
from wordbridge.api.dispatch import LIGHT_TRANSLATIONS, respond, with_body
from wordbridge.api.parameters import FILE_BODY, Encoding, Source, Target
from wordbridge.api.problems import documented
from wordbridge.api.responses import FILE_RESPONSE, JSON, download_headers
from wordbridge.formats.exports import FormatName
from wordbridge.formats.writers import Output

router = APIRouter(tags=["translating"], responses=documented(400, 409, 413))

# Parsing a larger body would make lookups wait for milliseconds.
UNPARSED_BYTES = 2**18
_ENTRIES_BODY = {
    "requestBody": {
        "required": True,
        "content": {
            "application/json": {"schema": {"type": "array", "items": {"$ref": "#/components/schemas/ExportEntry"}}}
        },
    }
}


class _InduceRoute(APIRoute):
    """Leaves a large body to be parsed by the bulk process. What that refuses goes the usual way, to get its error."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        usual = super().get_route_handler()

        async def handle(request: Request) -> Response:
            is_json = request.headers.get("content-type", "").partition(";")[0] == "application/json"
            if is_json and not request.query_params and len(sent := await request.body()) > UNPARSED_BYTES:
                with suppress(tasks.UnusualBodyError):
                    arguments = caller_of(request).may("reader"), sent
                    return await respond(request, tasks.induce_unparsed, arguments, JSON, is_large=True)
            return await usual(request)

        return handle


async def induce(request: Request, body: schemas.InduceRequest) -> Response:
    """Translates a list of words, the most frequent ones or the documents' terms, from one version."""
    if body.needs_a_key:
        caller_of(request).require("reader")
    return await respond(request, tasks.induce, (body,), JSON, _is_large(body))


router.add_api_route(
    "/induce", induce, methods=["POST"], response_model=schemas.Induced, route_class_override=_InduceRoute
)


@router.post("/dictionary", response_class=Response, responses=FILE_RESPONSE)
async def make_dictionary(request: Request, body: schemas.DictionaryRequest) -> Response:
    """The same as `/induce`, as a file. For more words than one request may have, start a job."""
    caller = caller_of(request)
    if body.needs_a_key:
        caller.require("reader")
    headers = download_headers(body.src, body.tgt, body.format)
    return await respond(request, tasks.make_dictionary, (body, caller.may("reader")), headers, _is_large(body))


@router.post("/exports", response_class=Response, responses=FILE_RESPONSE, openapi_extra=_ENTRIES_BODY)
async def write_entries(request: Request, src: Source, tgt: Target, format: FormatName = "tsv") -> Response:
    """Writes exactly the entries that it is sent as a file. Nothing is looked up, and nothing is kept."""
    return await with_body(request, tasks.write_entries, (Output(src, tgt), format), download_headers(src, tgt, format))


@router.post("/word-lists", response_model=schemas.Words, openapi_extra=FILE_BODY)
async def read_word_list(request: Request, src: Source, tgt: Target, encoding: Encoding = "utf-8") -> Response:
    """Reads a word list in any format into words for `/induce`. Nothing is kept."""
    return await with_body(request, tasks.read_word_list, (src, tgt, encoding), JSON)


def _is_large(body: schemas.WordSelection) -> bool:
    if body.headwords:  # It loads the lemmas of both languages, and reads further down.
        return True
    return (body.top or len(body.words or ())) * body.depth > LIGHT_TRANSLATIONS or (body.terms and not body.top)
