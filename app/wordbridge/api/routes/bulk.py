"""Many words, as JSON or as a file."""

from fastapi import APIRouter, Request, Response

from wordbridge.api import schemas, tasks
from wordbridge.api.access import caller_of
from wordbridge.api.dispatch import LIGHT_TRANSLATIONS, respond, with_body
from wordbridge.api.parameters import FILE_BODY, Encoding, Source, Target
from wordbridge.api.problems import documented
from wordbridge.api.responses import FILE_RESPONSE, JSON, download_headers
from wordbridge.formats.exports import FormatName
from wordbridge.formats.writers import Output

router = APIRouter(tags=["translating"], responses=documented(400, 409, 413))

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
    if body.examples or body.unreviewed:
        caller_of(request).require("reader")
    return await respond(request, tasks.induce, (body,), JSON, _is_large(body))


@router.post("/dictionary", response_class=Response, responses=FILE_RESPONSE)
async def make_dictionary(request: Request, body: schemas.DictionaryRequest) -> Response:
    """The same as `/induce`, as a file. For more words than one request may have, start a job."""
    caller = caller_of(request)
    if body.examples or body.unreviewed:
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
