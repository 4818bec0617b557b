"""Keeps a store's served versions open, and chooses the way between two languages."""

import gc
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from itertools import count
from typing import Any

from wordbridge.budget import charge
from wordbridge.errors import DamagedError, WordbridgeError
from wordbridge.glossary.database import Glossary
from wordbridge.glossary.following import GlossaryFollower
from wordbridge.retrieval.ranking import Asked, Hits, Search, Searcher, search_now
from wordbridge.store.home import Store, unknown_pair
from wordbridge.store.language import Language
from wordbridge.store.listing import partners_of, pivots_between, space_summaries, spaces_between
from wordbridge.store.shelf import Shelf, Version
from wordbridge.translate.following import Follower
from wordbridge.translate.overrides import Level
from wordbridge.translate.pair import ServedPair
from wordbridge.translate.providers.pivot import PivotProvider
from wordbridge.translate.routes import Route
from wordbridge.translate.space import Space
from wordbridge.translate.termbases import TermbaseFollower

# Looking at every file of a version takes a millisecond, so in a large store the shelves take turns.
CHECKED_SHELVES = 30
# Requests that are under way hold a version for a moment after it has been replaced.
COLLECTIONS = 2
# The version of a pair that has only a glossary.
GLOSSARY_ONLY = "glossary"


class Catalog:
    def __init__(self, store: Store, searcher: Searcher = search_now, gpu: bool = False) -> None:
        self.store, self.searcher, self._gpu = store, partial(_charged, searcher), gpu
        self._pairs: dict[tuple[str, ...], Follower[ServedPair]] = {}
        self._spaces: dict[str, Follower[Space]] = {}
        self._glossaries: dict[tuple[str, ...], GlossaryFollower] = {}
        self._languages: dict[str, Follower[Language]] = {}
        self._termbases: dict[tuple[str, str], TermbaseFollower] = {}
        self._listing: object = None
        self._turns, self._collections_due = count(), 0
        # Emptied when any pair or space changes. A request takes one route from it, and so sees one version.
        self.open_routes: dict[tuple[str, str], Route] = {}

    def refresh(self, only_open: bool = False, stand_ins: Mapping[Shelf, Version] | None = None) -> None:
        """Follows every pointer, and lets go of what is no longer served."""
        pairs, spaces = self.store.pairs(), self.store.spaces()
        # A new pair, or a new member of any space, may be a better way between two languages.
        listing = pairs, [(self.store.space_shelf(name).folder / "current").read_bytes() for name in spaces]
        if listing != self._listing:
            self._listing, self.open_routes = listing, {}
        for names in () if only_open else pairs:
            self._follower(*names)
        for name in () if only_open else spaces:
            self._space_follower(name)
        stand_ins = stand_ins or {}
        for shelf in stand_ins:
            self._follow_shelf(shelf)
        followers = self._followers()
        rounds, turn = len(followers) // CHECKED_SHELVES + 1, next(self._turns)
        for number, follower in enumerate(followers):
            was_open = follower.opened
            follower.refresh((number + turn) % rounds == 0, stand_ins.get(follower.shelf))
            if was_open is not None and follower.opened is not was_open:
                self._collections_due = COLLECTIONS
        if self._collections_due:
            # A route refers to itself, so only the collector unmaps an old version's files.
            self._collections_due, was_open = self._collections_due - 1, None
            gc.collect()

    def stand_ins(self) -> dict[Shelf, Version]:
        """Returns the versions that are in use in place of damaged ones."""
        return {follower.shelf: version for follower in self._followers() if (version := follower.stand_in)}

    def problems(self) -> list[WordbridgeError]:
        """Returns why each refused version, or missing glossary, cannot be used."""
        found = [follower.problem for follower in self._followers()]
        found += [Glossary(self.store, *names).absence() for names in self.store.glossaries()]
        return [problem for problem in found if problem]

    def refresh_glossaries(self) -> None:
        """Whoever asks for an answer is told if a glossary cannot be read."""
        for follower in list(self._glossaries.values()):
            with suppress(WordbridgeError):
                follower.refresh_if_in_use()

    def route(self, source: str, target: str) -> Route:
        routes = self.open_routes
        if (source, target) not in routes:
            routes[source, target] = self._route(source, target, self._glossary)
        return routes[source, target]

    def route_for_scoring(self, source: str, target: str) -> Route:
        """Returns the route with neither a glossary nor a training dictionary on any of its steps."""
        return self._route(source, target, lambda *_: None)

    def termbase(self, source: str, target: str) -> TermbaseFollower:
        """Returns the pair's glossary for finding in texts. Refuses a pair of which the store knows nothing."""
        if (source, target) not in self._termbases:
            if source == target or not Glossary(self.store, source, target).exists():
                self.route(source, target)
            follower = TermbaseFollower(self._glossary(source, target), int(source > target), source, target)
            self._termbases.setdefault((source, target), follower)
        return self._termbases[source, target]

    def has_language(self, name: str) -> bool:
        return self.store.language_shelf(name).folder.joinpath("current").exists()

    def language(self, name: str) -> Language:
        if name not in self._languages:
            self.store.language(name)
            self._languages[name] = Follower(self.store.language_shelf(name), Language, lambda: None)
        return self._languages[name].get()

    def space(self, name: str) -> Space:
        if name not in self._spaces and name not in self.store.spaces():
            self.store.space(name)
        return self._space_follower(name).get()

    def count_served(self) -> int:
        return sum(follower.opened is not None for follower in list(self._pairs.values()))

    def pair_state(self, one: str, other: str) -> tuple[ServedPair | None, WordbridgeError | None]:
        """Returns what is served, and why the current version or the glossary is refused."""
        follower = self._follower(one, other)
        if follower.opened is None:
            follower.refresh()
        return follower.opened, follower.problem or Glossary(self.store, one, other).absence()

    def _followers(self) -> list[Follower[Any]]:
        return [*self._pairs.values(), *self._spaces.values(), *self._languages.values()]

    def _follow_shelf(self, shelf: Shelf) -> None:
        if shelf.folder.parent.name == "pairs":
            self._follower(*shelf.folder.name.split("+"))
        elif shelf.folder.parent.name == "spaces":
            self._space_follower(shelf.folder.name)

    def _follower(self, *names: str) -> Follower[ServedPair]:
        key = tuple(sorted(names))
        if key not in self._pairs:
            opening = partial(ServedPair, searcher=self.searcher, gpu=self._gpu)
            self._pairs.setdefault(key, Follower(self.store.pair_shelf(*names), opening, self._forget_routes))
        return self._pairs[key]

    def _space_follower(self, name: str) -> Follower[Space]:
        opening = partial(Space, searcher=self.searcher, gpu=self._gpu)
        return self._spaces.setdefault(name, Follower(self.store.space_shelf(name), opening, self._forget_routes))

    def _forget_routes(self) -> None:
        self.open_routes = {}

    def _glossary(self, source: str, target: str) -> GlossaryFollower:
        follower = GlossaryFollower(Glossary(self.store, source, target))
        return self._glossaries.setdefault(tuple(sorted((source, target))), follower)

    def _route(self, source: str, target: str, glossary_of: Callable[[str, str], GlossaryFollower | None]) -> Route:
        """Tries the pair itself, a space, a pivot, and then the glossary alone.

        A damaged space is refused, since the later ways answer otherwise.
        """
        if self.store.pair_shelf(source, target).folder.joinpath("current").exists():
            return self._follower(source, target).get().route(source, glossary_of(source, target))
        summaries, damage = space_summaries(self.store), None
        unread = [one.name for one in summaries if one.problem and self._may_have(one.name, source, target)]
        for name in [*spaces_between(source, target, summaries), *unread]:
            try:
                if {source, target} <= (space := self.space(name)).members.keys():
                    return space.route(source, target, glossary_of(source, target))
            except DamagedError as error:
                damage = error
        if damage:
            raise damage
        pairs = self.store.pairs()
        middles = pivots_between(source, target, partners_of(pairs))
        if not middles and (source == target or not Glossary(self.store, source, target).exists()):
            raise unknown_pair(source, target, pairs)
        levels = [Level(glossary, int(source > target))] if (glossary := glossary_of(source, target)) else []
        if not middles:
            return Route((source, target), GLOSSARY_ONLY, levels=levels)
        via = max(middles, key=lambda via: self._quality(source, via) * self._quality(via, target))
        first, second = self._route(source, via, glossary_of), self._route(via, target, glossary_of)
        version = f"{first.version}+{second.version}"
        return Route((source, target), version, models=[PivotProvider(first, second)], levels=levels, via=via)

    def _may_have(self, space: str, *members: str) -> bool:
        """Tells by the folders, for a space whose manifest cannot be read."""
        versions = self.store.space_shelf(space).versions()
        return any(all((version.folder / name).is_dir() for name in members) for version in versions)

    def _quality(self, one: str, other: str) -> float:
        pair, _ = self.pair_state(one, other)
        if pair is None:
            return 0.0
        return max(1.0, pair.manifest.held_out[0].p_at_1) if pair.manifest.held_out else 1.0


def _charged(searcher: Searcher, search: Search, asked: Sequence[Asked]) -> list[Hits]:
    """Charges a search before any cache is asked, so that what is refused does not depend on who came before."""
    charge(search.work, len(asked))
    return searcher(search, asked)
