"""What a caller with no key can open: the pairs, spaces and languages that were made without documents."""

from collections.abc import Callable
from dataclasses import replace
from itertools import combinations

from wordbridge.errors import KeyNeededError, WordbridgeError
from wordbridge.store.language import Language
from wordbridge.store.listing import SpaceSummary, partners_of, pivots_between, spaces_between
from wordbridge.translate.catalog import Catalog, GlossaryOf
from wordbridge.translate.pair import ServedPair
from wordbridge.translate.pair_direction import PairDirection
from wordbridge.translate.space import Space
from wordbridge.translate.termbase_follower import TermbaseFollower


class PublicCatalog(Catalog):
    """The catalog for a caller with no key.

    It checks the same version that it would answer from. Its lists leave out what needs a key or cannot be opened.
    """

    def pair(self, one: str, other: str) -> ServedPair:
        pair = super().pair(one, other)
        if pair.manifest.with_terms or pair.manifest.learned_from:
            raise _key_needed(f"{one}/{other}")
        return pair

    def language(self, name: str) -> Language:
        language = super().language(name)
        if language.terms or language.corpus:
            raise _key_needed(name)
        return language

    def space(self, name: str) -> Space:
        space = super().space(name)
        if space.manifest.learned_from or any(member.terms for member in space.members.values()):
            raise _key_needed(name)
        if any(map(self._is_closed_pair, combinations(space.members, 2))):
            raise _key_needed(name)
        return space

    def termbase(self, source: str, target: str) -> TermbaseFollower:
        self.direction(source, target)
        return super().termbase(source, target)

    def pairs(self) -> list[tuple[str, str]]:
        return [names for names in super().pairs() if _can_open(self.pair, *names)]

    def glossaries(self) -> list[tuple[str, str]]:
        return [names for names in super().glossaries() if _can_open(self.direction, *names)]

    def languages(self) -> list[str]:
        return [name for name in super().languages() if _can_open(self.language, name)]

    def spaces(self) -> list[SpaceSummary]:
        return [summary for summary in super().spaces() if _can_open(self.space, summary.name)]

    def partners_with_terms(self, language: str) -> list[str]:
        if super().partners_with_terms(language):
            raise _key_needed(language)
        return []

    def _direction(self, source: str, target: str) -> PairDirection:
        return replace(super()._direction(source, target), is_public=True)

    def _direction_without_providers(self, source: str, target: str, glossary_of: GlossaryOf) -> PairDirection:
        """Where only closed pairs or spaces join two languages, their glossary is closed too."""
        by_pivot = pivots_between(source, target, partners_of(super().pairs()))
        if by_pivot or spaces_between(source, target, super().spaces()):
            raise _key_needed(f"{source}/{target}")
        return super()._direction_without_providers(source, target, glossary_of)

    def _is_closed_pair(self, names: tuple[str, str]) -> bool:
        return self.has_pair(*names) and not _can_open(self.pair, *names)


def _can_open(opening: Callable[..., object], *names: str) -> bool:
    try:
        opening(*names)
    except WordbridgeError:
        return False
    return True


def _key_needed(name: str) -> KeyNeededError:
    return KeyNeededError(f"{name} needs a key", request="send it as `Authorization: Bearer KEY`", need="own")
