"""Chooses the providers between two languages, in a project and in its base."""

from collections.abc import Callable
from contextlib import suppress

from wordbridge.errors import DamagedError, NotFoundError, WordbridgeError
from wordbridge.glossary.database import Glossary
from wordbridge.glossary.following import GlossaryFollower
from wordbridge.projects.records import base_of
from wordbridge.store.holdings import partners_with_terms
from wordbridge.store.home import Store, unknown_language, unknown_pair, unknown_space
from wordbridge.store.language import Language
from wordbridge.store.listing import SpaceSummary, partners_of, pivots_between, space_summaries, spaces_between
from wordbridge.translate.overrides import Level
from wordbridge.translate.pair import ServedPair
from wordbridge.translate.pair_direction import GLOSSARY_ONLY, PairDirection
from wordbridge.translate.providers.pivot import PivotProvider
from wordbridge.translate.served import ServedVersions
from wordbridge.translate.space import Space
from wordbridge.translate.termbase_follower import TermbaseFollower

GlossaryOf = Callable[[str, str], GlossaryFollower | None]


class Catalog:
    """Opens what a project serves.

    `direction` and `termbase` answer from the project and its `base`. All else is the project's own.
    """

    def __init__(self, store: Store, served: ServedVersions | None = None, base: "Catalog | None" = None) -> None:
        """A server gives the open versions and the base's catalog, which it shares between projects."""
        self.store, self.served, self.base = store, served or ServedVersions(store), base
        if served is None and (base_store := base_of(store)):
            self.base = Catalog(base_store)
        self._termbases: dict[tuple[str, str], TermbaseFollower] = {}
        # A request takes one direction from here, and so sees one version.
        self.open_directions: dict[tuple[str, str], PairDirection] = {}
        for catalog in self.with_base():
            catalog.served.listeners.add(self)

    def with_base(self) -> "list[Catalog]":
        """Returns this catalog, and then the base's if there is one."""
        return [self, self.base] if self.base else [self]

    def forget_directions(self) -> None:
        self.open_directions = {}

    def direction(self, source: str, target: str) -> PairDirection:
        directions = self.open_directions
        if (source, target) not in directions:
            directions[source, target] = self._direction(source, target)
        return directions[source, target]

    def direction_for_scoring(self, source: str, target: str) -> PairDirection:
        """Returns the project's own direction, with no glossary and no training dictionary on any of its steps."""
        return self._own_direction(source, target, lambda *_: None)

    def termbase(self, source: str, target: str) -> TermbaseFollower:
        """Returns the pair's glossaries for finding in texts. Refuses a pair of which the store knows nothing."""
        if (source, target) not in self._termbases:
            catalogs = self.with_base()
            if source == target or not any(Glossary(one.store, source, target).exists() for one in catalogs):
                self.direction(source, target)
            glossaries = {one.store.project: one.served.glossary(source, target) for one in catalogs}
            self._termbases.setdefault((source, target), TermbaseFollower(glossaries, source, target))
        return self._termbases[source, target]

    def pairs(self) -> list[tuple[str, str]]:
        return self.store.pairs()

    def glossaries(self) -> list[tuple[str, str]]:
        return self.store.glossaries()

    def languages(self) -> list[str]:
        return self.store.languages()

    def spaces(self) -> list[SpaceSummary]:
        return space_summaries(self.store)

    def partners_with_terms(self, language: str) -> list[str]:
        return partners_with_terms(self.store, language)

    def has_pair(self, one: str, other: str) -> bool:
        return self.store.pair_shelf(one, other).folder.joinpath("current").exists()

    def has_language(self, name: str) -> bool:
        return self.store.language_shelf(name).folder.joinpath("current").exists()

    def has_space(self, name: str) -> bool:
        return self.store.space_shelf(name).folder.joinpath("current").exists()

    def pair(self, one: str, other: str) -> ServedPair:
        if not self.has_pair(one, other):
            raise unknown_pair(one, other, self.pairs())
        return self.served.pair(one, other).get()

    def pair_problem(self, one: str, other: str) -> WordbridgeError | None:
        """Returns why the pair's current version, or its glossary, is refused."""
        return self.served.pair(one, other).problem or Glossary(self.store, one, other).error_if_missing()

    def language(self, name: str) -> Language:
        if not self.has_language(name):
            raise unknown_language(name, self.languages())
        return self.served.language(name).get()

    def space(self, name: str) -> Space:
        if not self.has_space(name):
            raise unknown_space(name, [one.name for one in self.spaces()])
        return self.served.space(name).get()

    def _direction(self, source: str, target: str) -> PairDirection:
        if self.base is None:
            return self._own_direction(source, target, self.served.glossary)
        own = base = None
        with suppress(NotFoundError):
            own = self._own_direction(source, target, self.served.glossary)
        with suppress(NotFoundError):
            base = self.base.direction(source, target)
        if own is None and base is None:
            raise unknown_pair(source, target, sorted({*self.pairs(), *self.base.pairs()}))
        # Either side may get a glossary at any time, which moves no pointer.
        own = own or _glossary_direction(source, target, self.served.glossary)
        base = base or _glossary_direction(source, target, self.base.served.glossary)
        return own.over(base, self.store.project, self.base.store.project)

    def _own_direction(self, source: str, target: str, glossary_of: GlossaryOf) -> PairDirection:
        """Tries the pair itself, a space, a pivot, and then the glossary alone.

        A damaged space is refused, since a pivot would give other answers.
        """
        if self.has_pair(source, target):
            return self.pair(source, target).direction(source, glossary_of(source, target))
        summaries, damage = self.spaces(), None
        unread = [one.name for one in summaries if one.problem and self._may_have(one.name, source, target)]
        for name in [*spaces_between(source, target, summaries), *unread]:
            try:
                if {source, target} <= (space := self.space(name)).members.keys():
                    return space.direction(source, target, glossary_of(source, target))
            except DamagedError as error:
                damage = error
        if damage:
            raise damage
        middles = pivots_between(source, target, partners_of(self.pairs()))
        if not middles:
            return self._direction_without_providers(source, target, glossary_of)
        via = max(middles, key=lambda via: self._quality(source, via) * self._quality(via, target))
        first, second = self._own_direction(source, via, glossary_of), self._own_direction(via, target, glossary_of)
        version, levels = f"{first.version}+{second.version}", _levels(source, target, glossary_of)
        return PairDirection((source, target), version, models=[PivotProvider(first, second)], levels=levels, via=via)

    def _direction_without_providers(self, source: str, target: str, glossary_of: GlossaryOf) -> PairDirection:
        if source == target or not Glossary(self.store, source, target).exists():
            raise unknown_pair(source, target, self.pairs())
        return _glossary_direction(source, target, glossary_of)

    def _may_have(self, space: str, *members: str) -> bool:
        """Returns whether a space has folders for these members. It is for a space whose manifest cannot be read."""
        versions = self.store.space_shelf(space).versions()
        return any(all((version.folder / name).is_dir() for name in members) for version in versions)

    def _quality(self, one: str, other: str) -> float:
        try:
            held_out = self.pair(one, other).manifest.held_out
        except WordbridgeError:
            return 0.0
        return max(1.0, held_out[0].p_at_1) if held_out else 1.0


def _levels(source: str, target: str, glossary_of: GlossaryOf) -> list[Level]:
    glossary = glossary_of(source, target)
    return [Level(glossary, int(source > target))] if glossary else []


def _glossary_direction(source: str, target: str, glossary_of: GlossaryOf) -> PairDirection:
    return PairDirection((source, target), GLOSSARY_ONLY, levels=_levels(source, target, glossary_of))
