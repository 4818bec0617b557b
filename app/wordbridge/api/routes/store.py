"""What the store holds."""

from fastapi import APIRouter, Request

from wordbridge.api import schemas
from wordbridge.api.access import caller_of, catalog_of, store_of
from wordbridge.api.parameters import Name, Source, Target
from wordbridge.api.problems import documented
from wordbridge.api.service import service_of
from wordbridge.errors import DamagedError, UnavailableError
from wordbridge.store import listing
from wordbridge.store.holdings import listed_documents
from wordbridge.store.shelf import Shelf
from wordbridge.translate.catalog import Catalog
from wordbridge.translate.pair import ServedPair

router = APIRouter(tags=["store"])

_FROM_MANIFEST = {
    *("notes", "held_out", "test", "held_out_reverse", "test_reverse"),
    *("suspects", "withheld_pairs", "succession", "settings", "dictionary"),
}
# These quote the training dictionary, or name the files of earlier versions.
_HIDDEN_WITHOUT_KEY: dict[str, list[object]] = {"notes": [], "suspects": [], "versions": []}


@router.get("/pairs")
def pairs(request: Request) -> schemas.Pairs:
    """The trained pairs, those that can be answered through a space or a third language, and the base's."""
    catalog = catalog_of(request)
    return schemas.Pairs(**dict(_project_pairs(catalog)), base=catalog.base and _project_pairs(catalog.base))


def _project_pairs(catalog: Catalog) -> schemas.ProjectPairs:
    trained, summaries = catalog.pairs(), []
    for src, tgt in trained:
        try:
            summaries.append(_summary(catalog, catalog.pair(src, tgt)))
        except (DamagedError, UnavailableError) as error:
            summaries.append(listing.PairSummary(src=src, tgt=tgt, problem=error.over_http))
    pivots = listing.pivot_summaries(trained, catalog.spaces())
    glossaries = listing.lone_glossaries(catalog.glossaries(), trained, pivots)
    return schemas.ProjectPairs(project=catalog.store.project, pairs=summaries, pivots=pivots, glossaries=glossaries)


def _summary(catalog: Catalog, served: ServedPair) -> listing.PairSummary:
    problem = catalog.pair_problem(*served.manifest.languages)
    return listing.pair_summary(served.version, served.manifest, problem.over_http if problem else None)


@router.get("/pairs/{src}/{tgt}")
def pair(request: Request, src: Name, tgt: Name) -> schemas.PairDetail:
    """A trained pair's verdict, scores and versions. `src` in the answer is the side that it was trained from.

    `notes`, `suspects` and `versions` are empty for a caller without a key.
    """
    catalog = catalog_of(request)
    served = catalog.pair(src, tgt)
    details = served.manifest.model_dump(include=_FROM_MANIFEST)
    if caller_of(request).may("reader"):
        details["versions"] = listing.version_summaries(catalog.store.pair_shelf(src, tgt), served.version.id)
    else:
        details |= _HIDDEN_WITHOUT_KEY
    return schemas.PairDetail(**dict(_summary(catalog, served)), **details)


@router.get("/documents")
def documents(request: Request, src: Source, tgt: Target) -> schemas.Documents:
    """The documents of a pair's served version, oldest first, with what was found in them."""
    served = catalog_of(request).pair(src, tgt)
    manifest = served.manifest
    verdict = manifest.memory.verdict if manifest.memory and not manifest.has_text_model else manifest.verdict
    listed = listed_documents(served.version, manifest)
    return schemas.Documents(
        version=served.version.id, documents=listed, segments=manifest.segments, verdict=verdict if listed else None
    )


@router.post("/pairs/{src}/{tgt}/rollback", responses=documented(400, 403, 409, 413))
def roll_back_pair(request: Request, src: Name, tgt: Name, body: schemas.Rollback) -> schemas.Versioned:
    """Serves another kept version of the pair."""
    return _roll_back(request, store_of(request).pair_shelf(src, tgt), body.to)


@router.get("/spaces")
def spaces(request: Request) -> schemas.Spaces:
    """The shared spaces, with a verdict for each language."""
    return schemas.Spaces(spaces=catalog_of(request).spaces())


@router.post("/spaces/{name}/rollback", responses=documented(400, 403, 409, 413))
def roll_back_space(request: Request, name: Name, body: schemas.Rollback) -> schemas.Versioned:
    """Serves another kept version of the space."""
    return _roll_back(request, store_of(request).space_shelf(name), body.to)


def _roll_back(request: Request, shelf: Shelf, to: str | None) -> schemas.Versioned:
    with store_of(request).lock():
        version = shelf.roll_back(to)
    service_of(request).catalogs.refresh_now(catalog_of(request))
    return schemas.Versioned(version=version.id)


@router.get("/languages")
def languages(request: Request) -> schemas.Languages:
    """The languages that have been added."""
    catalog = catalog_of(request)
    return schemas.Languages(languages=[listing.language_summary(catalog.store, name) for name in catalog.languages()])
