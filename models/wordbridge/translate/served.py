"""Keeps a project's served versions and its glossaries open, and follows their changes."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, Protocol
from weakref import WeakSet

from wordbridge.budget import charge
from wordbridge.errors import WordbridgeError
from wordbridge.glossary.database import Glossary
from wordbridge.glossary.following import GlossaryFollower
from wordbridge.retrieval.ranking import Asked, Hits, Search, Searcher, search_now
from wordbridge.store.files import read_replaceable
from wordbridge.store.home import Store
from wordbridge.store.language import Language
from wordbridge.store.shelf import Shelf, Version
from wordbridge.translate.following import Follower
from wordbridge.translate.pair import ServedPair
from wordbridge.translate.space import Space


class Listener(Protocol):
    def forget_directions(self) -> None: ...


class ServedVersions:
    """Opens each version when it is first asked for. `listeners` are told when a pair or a space has changed."""

    def __init__(self, store: Store, searcher: Searcher = search_now, gpu: bool = False) -> None:
        self.store, self._gpu = store, gpu
        self.searcher = partial(_search_for, store.project, searcher)
        self.listeners = WeakSet[Listener]()
        self._pairs: dict[tuple[str, ...], Follower[ServedPair]] = {}
        self._spaces: dict[str, Follower[Space]] = {}
        self._glossaries: dict[tuple[str, ...], GlossaryFollower] = {}
        self._languages: dict[str, Follower[Language]] = {}
        self._listing: object = None

    def pair(self, *names: str) -> Follower[ServedPair]:
        key = tuple(sorted(names))
        if key not in self._pairs:
            opening = partial(ServedPair, searcher=self.searcher, gpu=self._gpu)
            self._pairs.setdefault(key, Follower(self.store.pair_shelf(*names), opening, self._tell_listeners))
        return self._pairs[key]

    def space(self, name: str) -> Follower[Space]:
        if name not in self._spaces:
            opening = partial(Space, searcher=self.searcher, gpu=self._gpu)
            self._spaces.setdefault(name, Follower(self.store.space_shelf(name), opening, self._tell_listeners))
        return self._spaces[name]

    def language(self, name: str) -> Follower[Language]:
        if name not in self._languages:
            self._languages.setdefault(name, Follower(self.store.language_shelf(name), Language, lambda: None))
        return self._languages[name]

    def glossary(self, source: str, target: str) -> GlossaryFollower:
        follower = GlossaryFollower(Glossary(self.store, source, target))
        return self._glossaries.setdefault(tuple(sorted((source, target))), follower)

    def refresh(
        self,
        opens_all: bool = False,
        fallback_versions: Mapping[Shelf, Version] | None = None,
        checks_files: Callable[[], bool] = lambda: True,
    ) -> bool:
        """Follows every pointer. Returns whether it has closed a version.

        `checks_files` is asked for each shelf whether to look for damage too.
        """
        pairs, spaces = self.store.pairs(), self.store.spaces()
        # A new pair, or a new member of any space, may be a better way between two languages.
        listing = pairs, [read_replaceable(self.store.space_shelf(name).folder / "current") for name in spaces]
        if listing != self._listing:
            self._listing = listing
            self._tell_listeners()
        fallback_versions = fallback_versions or {}
        for names in pairs:
            if opens_all or self.store.pair_shelf(*names) in fallback_versions:
                self.pair(*names)
        for name in spaces:
            if opens_all or self.store.space_shelf(name) in fallback_versions:
                self.space(name)
        has_closed_version = False
        for follower in self.followers():
            was_open = follower.opened
            follower.refresh(checks_files(), fallback_versions.get(follower.shelf))
            has_closed_version |= was_open is not None and follower.opened is not was_open
        return has_closed_version

    def refresh_glossaries(self) -> None:
        """Refreshes the glossaries that are in use. An error is ignored here, because the next lookup raises it."""
        for follower in list(self._glossaries.values()):
            with suppress(WordbridgeError):
                follower.refresh_if_in_use()

    def fallback_versions(self) -> dict[Shelf, Version]:
        """Returns the versions that are in use in place of damaged ones."""
        return {follower.shelf: version for follower in self.followers() if (version := follower.fallback_version)}

    def problems(self) -> list[WordbridgeError]:
        """Returns why each refused version, or missing glossary, cannot be used."""
        found = [follower.problem for follower in self.followers()]
        found += [Glossary(self.store, *names).error_if_missing() for names in self.store.glossaries()]
        return [problem for problem in found if problem]

    def count_pairs(self) -> int:
        return sum(follower.opened is not None for follower in list(self._pairs.values()))

    def followers(self) -> list[Follower[Any]]:
        return [*self._pairs.values(), *self._spaces.values(), *self._languages.values()]

    def _tell_listeners(self) -> None:
        for listener in self.listeners.copy():
            listener.forget_directions()


def _search_for(project: str, searcher: Searcher, search: Search, asked: Sequence[Asked]) -> list[Hits]:
    """Charges a search before any cache is asked, so that what is refused does not depend on who came before."""
    charge(search.work, len(asked))
    # Two projects may have versions with one id.
    return searcher(search._replace(key=f"{project}:{search.key}"), asked)
