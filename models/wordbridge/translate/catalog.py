"""Keeps a store's served versions open, and follows its pointers."""

import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any, Generic, TypeVar

from wordbridge.errors import DamagedError, WordbridgeError
from wordbridge.glossary.database import Glossary
from wordbridge.glossary.following import GlossaryFollower
from wordbridge.retrieval.ranking import Searcher, search_now
from wordbridge.store.home import Store, unknown_pair
from wordbridge.store.language import Language
from wordbridge.store.listing import pivots_between, space_summaries, spaces_between
from wordbridge.store.shelf import Shelf, Version
from wordbridge.translate.direct import Direct
from wordbridge.translate.pair import TrainedPair
from wordbridge.translate.pivoted import Pivoted
from wordbridge.translate.routes import Route
from wordbridge.translate.space import Space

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
        self._pairs: dict[tuple[str, ...], _Follower[TrainedPair]] = {}
        self._spaces: dict[str, _Follower[Space]] = {}
        self._glossaries: dict[tuple[str, ...], GlossaryFollower] = {}
        self._languages: dict[str, _Follower[Language]] = {}
        self._listing: object = None
        # Emptied when any pair or space changes. A request takes one route from it, and so sees one version.
        self.open_routes: dict[tuple[str, str], Route] = {}

    def refresh(self, only_open: bool = False) -> None:
        listing = self.store.pairs(), self.store.spaces()
        if listing != self._listing:  # A new pair or space may be a better way between two languages.
            self._listing = listing
            self._forget_routes()
        for names in () if only_open else listing[0]:
            self._follower(*names)
        for name in () if only_open else listing[1]:
            self._space_follower(name)
        followers: list[_Follower[Any]] = [*self._pairs.values(), *self._spaces.values(), *self._languages.values()]
        for follower in followers:
            follower.refresh()

    def refresh_glossaries(self) -> None:
        """Whoever asks for an answer is told if a glossary cannot be read."""
        for follower in list(self._glossaries.values()):
            with suppress(WordbridgeError):
                follower.refresh()

    def route(self, source: str, target: str) -> Route:
        routes = self.open_routes
        if (source, target) not in routes:
            trained = self.store.pair_shelf(source, target).folder.joinpath("current").exists()
            routes[source, target] = self._direct(source, target) if trained else self._indirect(source, target)
        return routes[source, target]

    def language(self, name: str) -> Language:
        if name not in self._languages:
            self.store.language(name)
            self._languages[name] = _Follower(self.store.language_shelf(name), Language, lambda: None)
        return self._languages[name].get()

    def space(self, name: str) -> Space:
        if name not in self._spaces:
            self.store.space(name)
        return self._space_follower(name).get()

    def count_served(self) -> int:
        return sum(follower.opened is not None for follower in list(self._pairs.values()))

    def pair_state(self, one: str, other: str) -> tuple[TrainedPair | None, str | None]:
        """What is served, and why the current version is not."""
        follower = self._follower(one, other)
        if follower.opened is None:
            follower.refresh()
        return follower.opened, follower.problem

    def _follower(self, *names: str) -> _Follower[TrainedPair]:
        key = tuple(sorted(names))
        return self._pairs.setdefault(
            key,
            _Follower(
                self.store.pair_shelf(*names),
                partial(TrainedPair.verified, searcher=self.searcher, gpu=self._gpu),
                self._forget_routes,
            ),
        )

    def _space_follower(self, name: str) -> _Follower[Space]:
        opening = partial(Space, searcher=self.searcher, gpu=self._gpu)
        return self._spaces.setdefault(name, _Follower(self.store.space_shelf(name), opening, self._forget_routes))

    def _forget_routes(self) -> None:
        self.open_routes = {}

    def _direct(self, source: str, target: str) -> Direct:
        pair = self._follower(source, target).get()
        return Direct(pair, int(source != pair.manifest.source.language), self._glossary(source, target))

    def _glossary(self, source: str, target: str) -> tuple[GlossaryFollower, int]:
        follower = GlossaryFollower(Glossary(self.store, source, target))
        return self._glossaries.setdefault(tuple(sorted((source, target))), follower), int(source > target)

    def _indirect(self, source: str, target: str) -> Route:
        """A space comes before a pivot."""
        for name in spaces_between(source, target, space_summaries(self.store)):
            with suppress(DamagedError):
                if {source, target} <= (space := self.space(name)).members.keys():
                    return space.route(source, target, self._glossary(source, target))
        pairs = self.store.pairs()
        middles = pivots_between(source, target, pairs)
        if not middles:
            raise unknown_pair(source, target, pairs)
        via = max(middles, key=lambda via: self._quality(source, via) * self._quality(via, target))
        return Pivoted(self._direct(source, via), via, self._direct(via, target), self._glossary(source, target))

    def _quality(self, one: str, other: str) -> float:
        pair, _ = self.pair_state(one, other)
        if pair is None:
            return 0.0
        return max(1.0, pair.manifest.held_out[0].p_at_1) if pair.manifest.held_out else 1.0
