"""Finds the documents that a user names, in any version of a pair."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from pathlib import PurePosixPath

from wordbridge.errors import ConflictError, DamagedError, NotFoundError
from wordbridge.flows.publishing import served_now
from wordbridge.progress import first_few
from wordbridge.store.holdings import listed_documents
from wordbridge.store.home import Store, unknown_pair
from wordbridge.store.manifests import PairDocument
from wordbridge.store.shelf import Shelf


def find_documents(store: Store, names: tuple[str, str], asked: Sequence[str]) -> list[PairDocument]:
    """Returns the documents that are meant, with their earlier editions. They may be only in older versions."""
    shelf = store.pair_shelf(*names)
    if not shelf.versions():
        raise unknown_pair(*names, store.pairs())
    every, served, found = all_documents(shelf), served_now(shelf), dict[str, PairDocument]()
    present = listed_documents(served) if served and served.is_sound() else []
    for name in asked:
        matches = _matching(name, present)
        if len(matches) > 1:
            raise ConflictError(
                f"{len(matches)} documents are named {name[:200]!r}; give the id of the one that you mean: "
                + first_few(f"{one.id} ({one.name}, added on {one.added:%Y-%m-%d})" for one in matches),
                code="ambiguous-document",
                ids=[one.id for one in matches],
            )
        if not (matches := matches or _matching(name, every.values())):
            raise NotFoundError(
                f"{'/'.join(names)} has no document {name[:200]!r}, so nothing was removed",
                code="unknown-document",
                command=f"`wordbridge documents {' '.join(names)}` lists them",
                request="GET /documents lists them",
            )
        found |= {own: every[own] for one in matches for own in (one.id, *one.replaces) if own in every}
    return list(found.values())


def _matching(name: str, documents: Collection[PairDocument]) -> list[PairDocument]:
    """Returns the documents that have this id or name. A name may be given without its folders."""
    exact = [one for one in documents if name in (one.id, one.name)]
    parts = PurePosixPath(name).parts
    return exact or [one for one in documents if parts and PurePosixPath(one.name).parts[-len(parts) :] == parts]


def all_documents(shelf: Shelf) -> dict[str, PairDocument]:
    """Returns the documents of all a pair's versions by id."""
    found: dict[str, PairDocument] = {}
    for version in shelf.versions():
        with suppress(DamagedError):
            found |= {one.id: one for one in listed_documents(version)}
    return found
