"""One word: the hottest path."""

from typing import Annotated, Any

from fastapi import FastAPI, Query, Request, Response, params
from fastapi.concurrency import run_in_threadpool

from wordbridge.api import schemas, tasks
from wordbridge.api.access import caller_of, catalog_of
from wordbridge.api.parameters import K, QueryWord, Retrieval, Source, Target
from wordbridge.api.problems import documented
from wordbridge.api.quick_route import QuickRoute
from wordbridge.api.responses import JSON, NOT_MODIFIED, versioned
from wordbridge.api.service import service_of
from wordbridge.budget import OverBudgetError
from wordbridge.translate import Translator


def add_route(app: FastAPI, dependencies: list[params.Depends], refusals: dict[int | str, dict[str, Any]]) -> None:
    """Puts the route on the application itself, since FastAPI matches an included router's routes twice."""
    app.router.add_api_route(
        "/translate",
        translate,
        tags=["translating"],
        response_model=schemas.Translated,
        responses=refusals | NOT_MODIFIED | documented(409, 413),
        dependencies=dependencies,
        route_class_override=QuickRoute,
    )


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
    examples: bool = False,
    min_confidence: Annotated[float | None, Query(ge=0, le=1, allow_inf_nan=False)] = None,
    mutual: bool = False,
) -> Response:
    """The best translations of a word. An unknown word is an answer, not an error."""
    catalog = catalog_of(request)
    direction = catalog.open_directions.get((src, tgt)) or await run_in_threadpool(catalog.direction, src, tgt)
    is_plain = not (retrieval or back_translations or distinct or examples or min_confidence or mutual)
    # Reading a table row takes less time than handing over to a thread.
    if is_plain and direction.overrides.is_fresh:
        tag = direction.tag
        if answer := Translator(direction).translate_at_once(word, k):
            return versioned(request, direction.version, {**vars(answer), "via": direction.via}, tag)
    if examples:
        caller_of(request).require("reader")
    options: dict[str, Any] = {
        "min_confidence": min_confidence,
        "mutual": mutual,
        "back_translations": back_translations,
        "guess": guess,
        "distinct": distinct,
        "examples": examples,
    }

    def look_up() -> Response:
        tag = direction.tag
        answer = Translator(direction).translate(word, k, retrieval, **options)
        return versioned(
            request,
            direction.version,
            {**vars(answer), "via": direction.via},
            tag if retrieval is None or answer.suggestions is not None else None,
        )

    try:
        return await run_in_threadpool(look_up)
    except OverBudgetError:
        body = schemas.InduceRequest(src=src, tgt=tgt, words=[word], k=k, retrieval=retrieval, **options)
        return await service_of(request).bulk_pool.respond(request, tasks.translate, (body,), JSON)
