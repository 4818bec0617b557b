"""The words that wait for a judgement."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from wordbridge.api import schemas, tasks
from wordbridge.api.dispatch import respond
from wordbridge.api.parameters import Offset, Source, Target, TermKind
from wordbridge.api.problems import documented
from wordbridge.api.responses import JSON
from wordbridge.errors import InputError
from wordbridge.jobs.requests import ID_PATTERN, Word
from wordbridge.translate.review import Portion

router = APIRouter(tags=["glossary"], responses=documented(400, 403, 409, 413))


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
    after: Annotated[
        Word | None, Query(description="Go on after this word, judged or not: the last of the batch before.")
    ] = None,
    share: Annotated[int, Query(ge=1, description="Which of the `shares` to give.")] = 1,
    shares: Annotated[int, Query(ge=1, le=100, description="Among how many reviewers the words are divided.")] = 1,
    kind: TermKind = "term",
    offset: Offset = 0,
    limit: Annotated[int, Query(ge=1, le=100)] = 20,
) -> Response:
    """The next words to judge, from your list or the most frequent. One with an approved translation is left out."""
    if words and word_list:
        raise InputError("give either words or word_list")
    if share > shares:
        raise InputError(f"there is no share {share} of {shares}")
    arguments = src, tgt, words, word_list, Portion(after, share, shares, kind), slice(offset, offset + limit), k
    return await respond(request, tasks.next_to_review, arguments, JSON, is_large=bool(word_list))
