"""Whole texts: a search query, a text's terms, and a translation."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from wordbridge import limits
from wordbridge.api import text_schemas as schemas
from wordbridge.api import text_tasks as tasks
from wordbridge.api.access import caller_of, store_of
from wordbridge.api.dispatch import respond, with_body
from wordbridge.api.parameters import BINARY, FILE_BODY, Encoding, Label, Lang, Source, Target
from wordbridge.api.problems import documented
from wordbridge.api.responses import JSON, download_headers
from wordbridge.api.service import service_of
from wordbridge.glossary.database import Glossary
from wordbridge.glossary.dismissals import set_dismissed
from wordbridge.terminology.findings import FindingKey

router = APIRouter(tags=["texts"], responses=documented(400, 409, 413))

# Past this many characters, a request goes to a bulk process.
LIGHT_LETTERS = 10_000


@router.get("/expand", response_model=schemas.Expanded)
async def expand(
    request: Request,
    src: Source,
    tgt: Target,
    query: Annotated[str, Query(max_length=limits.QUERY_LETTERS, examples=["black cats"])],
) -> Response:
    """Gives each term of a search query weighted alternatives in the target language, and the whole as Lucene's."""
    return await respond(request, tasks.expand, (src, tgt, query), JSON)


@router.post("/annotate", response_model=schemas.Annotations)
async def annotate(request: Request, body: schemas.AnnotateRequest) -> Response:
    """Finds the glossary's terms in a text, in any inflection. The longest term wins.

    With `every_word`, it also translates each word or longest known phrase.
    """
    is_large = len(body.text) > LIGHT_LETTERS or body.new_terms > 0
    return await respond(request, tasks.annotate, (body,), JSON, is_large)


@router.post("/terms", response_model=schemas.TextTerms)
async def list_terms(request: Request, body: schemas.TermsRequest) -> Response:
    """The likeliest terms of a text, however short it is. Nothing is kept."""
    return await respond(request, tasks.list_terms, (body,), JSON, is_large=True)


@router.post("/check", response_model=schemas.Checked)
async def check(request: Request, body: schemas.CheckRequest) -> Response:
    """Reports the rejected translations that segments use, and the terms that have none of their approved ones."""
    letters = sum(len(one.source) + len(one.target) + 1 for one in body.segments)
    return await respond(request, tasks.check_segments, (body,), JSON, letters > LIGHT_LETTERS)


@router.post("/check/texts", response_model=schemas.Checked)
async def check_texts(request: Request, body: schemas.CheckTextsRequest) -> Response:
    """The same as `/check`, for a text and its translation, whose sentences it aligns."""
    return await respond(request, tasks.check_texts, (body,), JSON, is_large=True)


@router.post("/check/file", response_model=schemas.Checked, openapi_extra=FILE_BODY)
async def check_file(
    request: Request, src: Source, tgt: Target, name: Label = "the file", encoding: Encoding = "utf-8"
) -> Response:
    """The same as `/check`, for a PO, XLIFF or TMX file, or a table with a column for each language."""
    return await with_body(request, tasks.check_file, (src, tgt, name, encoding), JSON)


@router.post(
    "/check/report",
    response_class=Response,
    responses={200: {"description": "A workbook.", "content": {"application/octet-stream": BINARY}}},
)
async def write_report(request: Request, body: schemas.ReportRequest) -> Response:
    """Makes a workbook of the `findings` and `terms` that a check gave. Nothing is kept."""
    headers = download_headers(body.src, body.tgt, "xlsx", "-findings")
    return await respond(request, tasks.write_report, (body,), headers, is_large=True)


@router.post("/check/dismissals", responses=documented(403))
def dismiss_findings(request: Request, body: schemas.DismissalRequest) -> schemas.Dismissals:
    """Dismisses findings for the project, or takes that back. A dismissal holds until the segment's text changes."""
    glossary = Glossary.open(store_of(request), body.src, body.tgt, caller_of(request).name)
    keys = [FindingKey.of(one.term, one.problem, one.source, one.target, one.found) for one in body.findings]
    return schemas.Dismissals(changed=set_dismissed(glossary, keys, body.dismissed))


@router.post("/read", response_model=schemas.DocumentText, openapi_extra=FILE_BODY)
async def read_document(request: Request, lang: Lang, name: Label, encoding: Encoding = "utf-8") -> Response:
    """Reads a document's text, for `/annotate` or `/check/texts`. The name's ending tells its kind. Nothing is kept."""
    bulk_pool = service_of(request).bulk_pool
    return await bulk_pool.respond(request, tasks.read_document, (lang, name, encoding), JSON, with_body=True)
