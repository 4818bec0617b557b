"""The catalogs of the projects that a process serves. A base is opened once, however many projects build on it."""

import gc
from collections.abc import Mapping
from contextlib import suppress
from itertools import count

from wordbridge.errors import WordbridgeError
from wordbridge.projects.records import ProjectRecord, read_record
from wordbridge.retrieval.ranking import Searcher
from wordbridge.store.home import Store
from wordbridge.store.shelf import Shelf, Version
from wordbridge.translate.catalog import Catalog
from wordbridge.translate.public import PublicCatalog
from wordbridge.translate.served import ServedVersions

# Looking at every file of a version takes a millisecond, so in a large store the shelves take turns.
CHECKED_SHELVES = 30
# Requests that are under way hold a version for a moment after it has been replaced.
COLLECTIONS = 2


class Catalogs:
    """Opens each project's catalog, and keeps it up to date.

    `public` is the default project as a caller with no key may see it.
    """

    def __init__(self, store: Store, searcher: Searcher, gpu: bool) -> None:
        self._store, self._searcher, self._gpu = store, searcher, gpu
        self.default = Catalog(store, ServedVersions(store, searcher, gpu))
        self.public = PublicCatalog(store, self.default.served)
        # The other projects, by their records' ids.
        self._others: dict[str, Catalog] = {}
        self._marks: dict[str, bytes] = {}
        self._problems: dict[str, list[WordbridgeError]] = {}
        self._turns, self._collections_due = count(), 0

    def of(self, name: str, record: ProjectRecord | None = None) -> Catalog:
        """Returns a project's catalog. `record` is the project's, if it has been read already."""
        if name == self._store.project:
            return self.default
        record = record or read_record(self._store.of_project(name))
        # A copy of a project's folder has the same record.
        if (key := f"{name}:{record.id}") not in self._others:
            store, base = self._store.of_project(name), self.of(record.base) if record.base else None
            self._others.setdefault(key, Catalog(store, ServedVersions(store, self._searcher, self._gpu), base))
        return self._others[key]

    def refresh(self) -> list[WordbridgeError]:
        """Follows the pointers of every project, and returns why each refused version or glossary cannot be used."""
        shelves = len(self.default.served.followers())
        rounds, turn = shelves // CHECKED_SHELVES + 1, next(self._turns)
        places = count(turn)
        self._schedule_collection(self.default.served.refresh(True, None, lambda: next(places) % rounds == 0))
        others = list(self._others.items())
        rounds = sum(len(catalog.served.followers()) + 1 for _, catalog in others) // CHECKED_SHELVES + 1
        for place, (key, catalog) in enumerate(others, turn):
            mark = catalog.store.change_mark()
            if mark != self._marks.get(key) or place % rounds == 0:
                self._marks[key] = mark
                self._refresh_project(key, catalog)
        self._collect()
        return self.default.served.problems() + [one for own in list(self._problems.values()) for one in own]

    def refresh_now(self, catalog: Catalog, fallback_versions: Mapping[Shelf, Version] | None = None) -> None:
        """Brings one project and its base up to date, for a request that must see what has just been published."""
        for one in catalog.with_base():
            self._schedule_collection(
                one.served.refresh(False, fallback_versions, lambda: fallback_versions is not None)
            )
            one.served.refresh_glossaries()
        self._collect()

    def refresh_glossaries(self) -> None:
        """Refreshes the glossaries ahead of lookups. Those of the many projects with a base wait to be used."""
        for catalog in (self.default, *self._others.values()):
            if catalog.base is None:
                catalog.served.refresh_glossaries()

    def forget_deleted(self) -> None:
        for key, catalog in list(self._others.items()):
            if not catalog.store.exists():
                self._forget(key)

    def _refresh_project(self, key: str, catalog: Catalog) -> None:
        """Refreshes one project. Its errors are not raised, so that the other projects are still refreshed."""
        store, problems = catalog.store, list[WordbridgeError]()
        with suppress(WordbridgeError, OSError):
            if not store.exists() or key != f"{store.project}:{read_record(store).id}":
                self._forget(key)
                return
            self._schedule_collection(catalog.served.refresh())
            problems = catalog.served.problems()
        self._problems[key] = [WordbridgeError(f"project {store.project}: {one.message}") for one in problems]

    def _forget(self, key: str) -> None:
        for held in (self._others, self._marks, self._problems):
            held.pop(key, None)
        self._schedule_collection(True)

    def _schedule_collection(self, has_closed_version: bool) -> None:
        if has_closed_version:
            self._collections_due = COLLECTIONS

    def _collect(self) -> None:
        """Collects garbage if that is due. An old version is in a reference cycle, so only this unmaps its files."""
        if self._collections_due:
            self._collections_due -= 1
            gc.collect()
