"""Keeps a store's served versions open, and follows its pointers."""

import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

from wordbridge.errors import DamagedError
from wordbridge.retrieval.ranking import Searcher, search_now
from wordbridge.store.home import Store, unknown_pair
from wordbridge.store.language import Language
from wordbridge.store.listing import pivots_between
from wordbridge.store.manifests import PairManifest
from wordbridge.store.shelf import Shelf, Version
from wordbridge.translate.direct import Direct
from wordbridge.translate.pair import Pair
from wordbridge.translate.pivoted import Pivoted
from wordbridge.translate.routes import Route

T = TypeVar("T")


@dataclass(frozen=True)
class _Attempt(Generic[T]):
    version: Version
    fingerprint: object
    opened: T | None
    problem: str | None

    def is_unchanged(self) -> bool:
        return self.version.fingerprint() == self.fingerprint


class _Follower(Generic[T]):
    """One shelf. While its current version is refused, the last sound one stays in use."""

    def __init__(self, shelf: Shelf, open_version: Callable[[Version], T], on_change: Callable[[], None]) -> None:
        self._shelf, self._open, self._on_change = shelf, open_version, on_change
        self._lock = threading.Lock()
        self._latest: _Attempt[T] | None = None
        self._sound: _Attempt[T] | None = None
        self.problem: str | None = None

    @property
    def opened(self) -> T | None:
        sound = self._sound
        return sound.opened if sound else None

    def get(self) -> T:
        if self.opened is None:
            self.refresh()
        if (opened := self.opened) is None:
            raise DamagedError(self.problem or f"{self._shelf.title} has been removed")
        return opened

    def refresh(self) -> None:
        with self._lock:
            before = self.opened
            self._follow()
            if self.opened is not before:
                self._on_change()

    def _follow(self) -> None:
        if self._sound and not self._sound.is_unchanged() and self._sound.version.folder.exists():
            self._sound = None
        try:
            version = self._shelf.current()
        except DamagedError as error:
            self.problem = str(error)
            return
        if version is None:
            self._latest = self._sound = self.problem = None
            return
        latest = self._latest
        if latest is None or latest.version != version or not latest.is_unchanged():
            latest = self._latest = self._attempt(version)
        self.problem = latest.problem
        if latest.opened is not None:
            self._sound = latest

    def _attempt(self, version: Version) -> _Attempt[T]:
        fingerprint = version.fingerprint()
        try:
            return _Attempt(version, fingerprint, self._open(version), None)
        except DamagedError as error:
            return _Attempt(version, fingerprint, None, str(error))
        except OSError as error:  # May pass, so no fingerprint: it is tried again.
            return _Attempt(version, None, None, str(version.damaged(error.strerror or "it cannot be read")))


class Catalog:
    def __init__(self, store: Store, searcher: Searcher = search_now, gpu: bool = False) -> None:
        self.store, self.searcher, self._gpu = store, searcher, gpu
        self._pairs: dict[tuple[str, ...], _Follower[Pair]] = {}
        self._languages: dict[str, _Follower[Language]] = {}
        # Emptied when any pair changes. A request takes one route from it, and so sees one version.
        self.open_routes: dict[tuple[str, str], Route] = {}

    def refresh(self) -> None:
        for names in {*self.store.pairs(), *self._pairs}:
            self._follower(*names).refresh()
        for language in list(self._languages.values()):
            language.refresh()

    def route(self, source: str, target: str) -> Route:
        routes = self.open_routes
        if (source, target) not in routes:
            trained = self.store.pair_shelf(source, target).folder.joinpath("current").exists()
            routes[source, target] = self._direct(source, target) if trained else self._pivoted(source, target)
        return routes[source, target]

    def language(self, name: str) -> Language:
        if name not in self._languages:
            self.store.language(name)
            self._languages[name] = _Follower(self.store.language_shelf(name), Language, lambda: None)
        return self._languages[name].get()

    def count_served(self) -> int:
        return sum(follower.opened is not None for follower in list(self._pairs.values()))

    def pair_state(self, one: str, other: str) -> tuple[Pair | None, str | None]:
        """What is served, and why the current version is not."""
        follower = self._follower(one, other)
        if follower.opened is None:
            follower.refresh()
        return follower.opened, follower.problem

    def _follower(self, *names: str) -> _Follower[Pair]:
        key = tuple(sorted(names))
        return self._pairs.setdefault(
            key, _Follower(self.store.pair_shelf(*names), self._open_pair, self._forget_routes)
        )

    def _open_pair(self, version: Version) -> Pair:
        version.verify()
        return Pair(version, self.searcher, self._gpu, PairManifest.of(version))

    def _forget_routes(self) -> None:
        self.open_routes = {}

    def _direct(self, source: str, target: str) -> Direct:
        return Direct.starting_from(source, self._follower(source, target).get())

    def _pivoted(self, source: str, target: str) -> Pivoted:
        pairs = self.store.pairs()
        middles = pivots_between(source, target, pairs)
        if not middles:
            raise unknown_pair(source, target, pairs)
        via = max(middles, key=lambda via: self._quality(source, via) * self._quality(via, target))
        return Pivoted(self._direct(source, via), via, self._direct(via, target))

    def _quality(self, one: str, other: str) -> float:
        pair, _ = self.pair_state(one, other)
        if pair is None:
            return 0.0
        return max(1.0, pair.manifest.held_out[0].p_at_1) if pair.manifest.held_out else 1.0
