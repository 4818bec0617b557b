"""One word, many words, and many words as a file."""

import io
import tempfile
from pathlib import Path
from typing import Any

from fastapi import APIRouter, Request, Response
from fastapi.concurrency import run_in_threadpool

from wordbridge import limits
from wordbridge.api import schemas
from wordbridge.api.parameters import BINARY, FILE_BODY, Encoding, K, QueryWord, Retrieval, Source, Target
from wordbridge.api.problems import documented
from wordbridge.api.quick_route import QuickRoute
from wordbridge.api.responses import NOT_MODIFIED, json_response, versioned
from wordbridge.api.service import service_of
from wordbridge.errors import TooLargeError
from wordbridge.flows.inducing import induce_entries
from wordbridge.formats.dictionaries import read_words
from wordbridge.formats.exports import FORMATS, Output
from wordbridge.formats.tables import TableFile
from wordbridge.progress import SILENT, Noting
from wordbridge.spelling.codes import language_code
from wordbridge.translate import Translator
from wordbridge.translate.routes import Route

router = APIRouter(tags=["translating"])
quick_router = APIRouter(tags=["translating"], route_class=QuickRoute)

FILE_RESPONSE: dict[int | str, dict[str, Any]] = {
    200: {"description": "The dictionary, in the format asked for.", "content": {"application/octet-stream": BINARY}}
}


@quick_router.get("/translate", response_model=schemas.Translated, responses=NOT_MODIFIED | documented(409))
async def translate(
    request: Request,
    src: Source,
    tgt: Target,
    word: QueryWord,
    k: K = 10,
    retrieval: Retrieval = None,
    back_translations: bool = False,
    guess: bool = False,
    distinct: bool = False,
) -> Response:
    """The best translations of a word. An unknown word is an answer, not an error."""
    catalog = service_of(request).catalog
    route = catalog.open_routes.get((src, tgt)) or await run_in_threadpool(catalog.route, src, tgt)
    row, look_up = route.source_words.find(word), Translator(route).translate
    # Reading a table row takes less time than handing over to a thread.
    if row is not None and not (back_translations or distinct) and route.is_stored(row, k, retrieval):
        answer = look_up(word, k)
    else:
        answer = await run_in_threadpool(
            look_up, word, k, retrieval, back_translations=back_translations, guess=guess, distinct=distinct
        )
    return versioned(request, route.version, {**vars(answer), "via": route.via})


@router.post("/induce", response_model=schemas.Induced, responses=documented(400, 409, 413))
def induce(request: Request, body: schemas.InduceRequest) -> Response:
    """Translates a list of words, or the most frequent ones, from one version."""
    route, words = _selected(request, body)
    results = Translator(route).induce(words, back_translations=body.back_translations, **body.options())
    return json_response({"version": route.version, "via": route.via, "results": results})


@router.post("/dictionary", response_class=Response, responses=FILE_RESPONSE | documented(400, 409, 413))
def make_dictionary(request: Request, body: schemas.DictionaryRequest) -> Response:
    """The same as `/induce`, as a file. For more words than one request may have, start a job."""
    route, words = _selected(request, body)
    stream = io.BytesIO()
    with tempfile.TemporaryDirectory() as scratch:
        output = Output(stream, language_code(body.src), language_code(body.tgt), Path(scratch))
        FORMATS[body.format].write(induce_entries(route, words, None, body, SILENT), output)
    return Response(stream.getvalue(), headers=download_headers(body.src, body.tgt, body.format))


@router.post("/word-lists", openapi_extra=FILE_BODY, responses=documented(413))
async def read_word_list(request: Request, src: Source, tgt: Target, encoding: Encoding = "utf-8") -> schemas.Words:
    """Reads a text, CSV or `.xlsx` word list into words for `/induce`. Nothing is kept."""
    file = TableFile("the word list", await request.body(), encoding)

    def read() -> schemas.Words:
        progress, route = Noting(), service_of(request).catalog.route(src, tgt)
        return schemas.Words(words=read_words(file, src, route.source_words.has, progress), notes=progress.notes)

    return await run_in_threadpool(read)


def download_headers(src: str, tgt: str, format_name: str) -> dict[str, str]:
    name = f"{src}-{tgt}{FORMATS[format_name].suffix}"
    return {"content-type": "application/octet-stream", "content-disposition": f'attachment; filename="{name}"'}


def _check_searches(route: Route, words: list[str], body: schemas.WordSelection) -> None:
    """A guess costs as much as a search, and so does each of its parts."""
    searches = 0
    for word in words:
        if (row := route.source_words.find(word)) is None:
            searches += body.guess * len(word.split())
        else:
            searches += body.retrieval is not None or (route.via is None and not route.is_stored(row, body.k, None))
        if searches > limits.BATCH_SEARCHES:
            raise TooLargeError(
                f"at most {limits.BATCH_SEARCHES:,} words may need a search, as with a guess, a retrieval rule or a "
                "large k; use POST /jobs/induce"
            )


def _selected(request: Request, body: schemas.WordSelection) -> tuple[Route, list[str]]:
    route = service_of(request).catalog.route(body.src, body.tgt)
    words = body.words
    if words is None:
        frequent = (route.source_words[row] for row in route.source.frequent_rows(body.top or 0))
        words = [word for word in frequent if len(word) <= limits.WORD_LENGTH]
    if len(words) > limits.BATCH_SEARCHES or body.guess:
        _check_searches(route, words, body)
    return route, words
