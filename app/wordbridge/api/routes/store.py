"""What the store holds."""

from copy import copy

from fastapi import APIRouter, Request

from wordbridge.api import schemas
from wordbridge.api.parameters import Name, Source, Target
from wordbridge.api.problems import documented
from wordbridge.api.service import service_of
from wordbridge.errors import WordbridgeError
from wordbridge.store import listing
from wordbridge.store.holdings import listed_documents
from wordbridge.store.home import unknown_pair
from wordbridge.store.shelf import Shelf
from wordbridge.translate.pair import ServedPair

router = APIRouter(tags=["store"])

_FROM_MANIFEST = {
    *("notes", "held_out", "test", "held_out_reverse", "test_reverse"),
    *("suspects", "withheld_pairs", "succession", "settings", "dictionary"),
}
# These quote the training dictionary.
_OWN_MATERIAL: dict[str, list[object]] = {"notes": [], "suspects": []}


@router.get("/pairs")
def pairs(request: Request) -> schemas.Pairs:
    """The trained pairs, and those that can be answered through a space or a third language."""
    service = service_of(request)
    trained, summaries = service.store.pairs(), []
    for src, tgt in trained:
        pair, error = service.catalog.pair_state(src, tgt)
        problem = error.over_http if error else None
        refused = listing.PairSummary(src=src, tgt=tgt, problem=problem)
        summaries.append(listing.pair_summary(pair.version, pair.manifest, problem) if pair else refused)
    pivots = listing.pivot_summaries(trained, listing.space_summaries(service.store))
    return schemas.Pairs(pairs=summaries, pivots=pivots, glossaries=listing.lone_glossaries(service.store, pivots))


@router.get("/pairs/{src}/{tgt}")
def pair(request: Request, src: Name, tgt: Name) -> schemas.PairDetail:
    """A trained pair's verdict, scores and versions. `src` in the answer is the side that it was trained from.

    `notes` and `suspects` are empty for a caller without a key.
    """
    service = service_of(request)
    served, error = _served_pair(request, src, tgt)
    details = served.manifest.model_dump(include=_FROM_MANIFEST)
    return schemas.PairDetail(
        **dict(listing.pair_summary(served.version, served.manifest, error.over_http if error else None)),
        **(details if service.access.has_key(request.scope) else details | _OWN_MATERIAL),
        versions=listing.version_summaries(service.store.pair_shelf(src, tgt), served.version.id),
    )


@router.get("/documents")
def documents(request: Request, src: Source, tgt: Target) -> schemas.Documents:
    """The documents of a pair's served version, oldest first, with what was found in them."""
    served, _ = _served_pair(request, src, tgt)
    manifest = served.manifest
    verdict = manifest.memory.verdict if manifest.memory and not manifest.has_text_model else manifest.verdict
    listed = listed_documents(served.version, manifest)
    return schemas.Documents(
        version=served.version.id, documents=listed, segments=manifest.segments, verdict=verdict if listed else None
    )


def _served_pair(request: Request, src: str, tgt: str) -> tuple[ServedPair, WordbridgeError | None]:
    """Returns what is served, and why the current version or the glossary is refused."""
    service = service_of(request)
    if tuple(sorted((src, tgt))) not in (trained := service.store.pairs()):
        raise unknown_pair(src, tgt, trained)
    served, error = service.catalog.pair_state(src, tgt)
    if served is None:
        raise copy(error) or unknown_pair(src, tgt, trained)
    return served, error


@router.post("/pairs/{src}/{tgt}/rollback", responses=documented(400, 403, 409, 413))
def roll_back_pair(request: Request, src: Name, tgt: Name, body: schemas.Rollback) -> schemas.Versioned:
    """Serves another kept version of the pair."""
    return _roll_back(request, service_of(request).store.pair_shelf(src, tgt), body.to)


@router.get("/spaces")
def spaces(request: Request) -> schemas.Spaces:
    """The shared spaces, with a verdict for each language."""
    return schemas.Spaces(spaces=listing.space_summaries(service_of(request).store))


@router.post("/spaces/{name}/rollback", responses=documented(400, 403, 409, 413))
def roll_back_space(request: Request, name: Name, body: schemas.Rollback) -> schemas.Versioned:
    """Serves another kept version of the space."""
    return _roll_back(request, service_of(request).store.space_shelf(name), body.to)


def _roll_back(request: Request, shelf: Shelf, to: str | None) -> schemas.Versioned:
    service = service_of(request)
    with service.store.lock():
        version = shelf.roll_back(to)
    service.catalog.refresh()
    return schemas.Versioned(version=version.id)


@router.get("/languages")
def languages(request: Request) -> schemas.Languages:
    """The languages that have been added."""
    store = service_of(request).store
    return schemas.Languages(languages=[listing.language_summary(store, name) for name in store.languages()])
