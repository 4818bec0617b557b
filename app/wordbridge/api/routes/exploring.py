"""Neighbours, neighbourhoods, completion and the projection."""

from typing import Annotated

from fastapi import APIRouter, Path, Query, Request, Response
from xxhash import xxh3_64_hexdigest

from wordbridge.api import schemas
from wordbridge.api.access import catalog_of
from wordbridge.api.parameters import (
    K,
    Lang,
    Offset,
    OptionalWord,
    Partner,
    QueryWord,
    Retrieval,
    Source,
    Target,
    TermKind,
)
from wordbridge.api.problems import documented
from wordbridge.api.responses import NOT_MODIFIED, matched, versioned
from wordbridge.errors import InputError
from wordbridge.store.home import NAME_PATTERN
from wordbridge.translate import Translator, exploring
from wordbridge.translate.copied_words import copied_row
from wordbridge.translate.neighbors import neighbors as nearest_words
from wordbridge.translate.suggestions import complete
from wordbridge.translate.term_lists import term_list

router = APIRouter(tags=["exploring"], responses=NOT_MODIFIED)

Count = Annotated[int, Query(ge=1, le=100)]


@router.get("/neighbors", response_model=schemas.Neighbors)
def neighbors(
    request: Request,
    lang: Lang,
    word: QueryWord,
    k: K = 10,
    space: Annotated[str | None, Query(pattern=f"^{NAME_PATTERN}$")] = None,
    tgt: Partner = None,
) -> Response:
    """The nearest words of the same language, by cosine in its own space. With `space`, those of all its members."""
    version, vocabulary, found = nearest_words(catalog_of(request), lang, word, k, space, tgt)
    about = matched(word, vocabulary, copied_row(word, vocabulary))
    return versioned(request, version, {**about, "neighbors": found})


@router.get("/terms", response_model=schemas.Terms, responses=documented(409))
def terms(
    request: Request, lang: Lang, tgt: Partner = None, offset: Offset = 0, limit: K = 100, kind: TermKind = "term"
) -> Response:
    """The terms of a language's documents, or of its pair's, the likeliest first, less those that are ignored."""
    listed = term_list(catalog_of(request), lang, tgt)
    total, found = listed.page(offset, limit, kind)
    tag = listed.version + (f"-{xxh3_64_hexdigest(repr(listed.ignored).encode())}" if listed.ignored else "")
    return versioned(request, listed.version, {"total": total, "terms": found}, tag)


@router.get("/concordance", response_model=schemas.Concordance, responses=documented(409))
def concordance(
    request: Request,
    src: Source,
    tgt: Target,
    word: QueryWord,
    translation: OptionalWord = None,
    offset: Offset = 0,
    limit: Count = 20,
) -> Response:
    """The aligned segments that have a term, or have it opposite `translation`, with both sides marked."""
    direction = catalog_of(request).direction(src, tgt)
    found = Translator(direction).concordance(word, translation, offset=offset, limit=limit)
    return versioned(request, direction.version, vars(found))


@router.get("/neighborhoods", response_model=schemas.Neighborhoods, responses=documented(409))
def neighborhoods(
    request: Request,
    src: Source,
    tgt: Target,
    word: OptionalWord = None,
    search: OptionalWord = None,
    offset: Annotated[int, Query(ge=0, le=100_000)] = 0,
    limit: Count = 20,
) -> Response:
    """A word's neighbourhoods, strongest first. Without `word`: all, or those with a member beginning with `search`."""
    direction = catalog_of(request).direction(src, tgt)
    known = exploring.Neighborhoods(direction)
    if word is not None and search:
        raise InputError("give either word or search")
    if word is None:
        numbers = known.containing(search) if search else range(len(known))
        total, listed = len(numbers), [known.one(number) for number in numbers[offset : offset + limit]]
        about: dict[str, object] = {"word": None, "matched": None, "status": "ok"}
    else:
        row = copied_row(word, known.words)
        found = [] if row is None else known.of_word(row)
        total, listed, about = len(found), found[offset : offset + limit], matched(word, known.words, row)
    return versioned(request, direction.version, {**about, "total": total, "neighborhoods": listed})


@router.get("/neighborhoods/{id}", response_model=schemas.NeighborhoodDetail, responses=documented(409))
def neighborhood(
    request: Request, id: Annotated[int, Path(ge=0)], src: Source, tgt: Target, retrieval: Retrieval = None
) -> Response:
    """One neighbourhood, with its members' translations."""
    direction = catalog_of(request).direction(src, tgt)
    tag, members = direction.tag, exploring.Neighborhoods(direction).translated(id, retrieval)
    return versioned(
        request, direction.version, {"id": id, "words": [one.word for one in members], "members": members}, tag
    )


@router.get("/projection", response_model=schemas.Projection, responses=documented(409))
def projection(
    request: Request, src: Source, tgt: Target, word: QueryWord, k: Count = 10, retrieval: Retrieval = None
) -> Response:
    """The word, its k neighbours and their first translations, in two dimensions."""
    direction = catalog_of(request).direction(src, tgt)
    words = direction.required_model("a shared space").source_words
    row = copied_row(word, words)
    tag = direction.tag
    points = [] if row is None else exploring.picture(direction, row, k, retrieval)
    return versioned(request, direction.version, {**matched(word, words, row), "points": points}, tag)


@router.get("/completions", response_model=schemas.Completions)
def completions(request: Request, src: Source, tgt: Target, prefix: QueryWord, k: Count = 10) -> Response:
    """Your own terms and the most frequent source words that begin with the prefix."""
    direction = catalog_of(request).direction(src, tgt)
    tag = f"{direction.tag}.replaced" if direction.source.replaced_language() else direction.tag
    return versioned(request, direction.version, {"words": complete(prefix, direction, k)}, tag)
