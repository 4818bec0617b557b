"""The version of a language that a pair or a space was made from."""

from typing import NamedTuple

from wordbridge.errors import DamagedError
from wordbridge.store.manifests import LanguageManifest
from wordbridge.store.shelf import Shelf, Version


class Pin(NamedTuple):
    language: str
    version: str
    shelf: Shelf

    @classmethod
    def of(cls, owner: Version, language: str, version: str) -> "Pin":
        """Returns the pin of one language of a published pair or space."""
        return cls(language, version, Shelf(f"language {language}", owner.folder.parents[2] / "languages" / language))

    @property
    def pinned(self) -> Version:
        return Version(self.shelf.title, self.shelf.folder / self.version)

    def is_replaced(self) -> bool:
        """Whether the store now has another language under this name, which may be another client's.

        Appending documents, or rolling such an append back, does not make it another language.
        """
        current = self.shelf.current()
        if current is None or current.id == self.version:
            return False
        return _first_version_id(current) != _first_version_id(self.pinned)

    def is_outdated(self) -> bool:
        """Whether the store now serves another version of the language. Damage is reported elsewhere."""
        try:
            current = self.shelf.current()
        except DamagedError:
            return False
        return current is not None and current.id != self.version


def _first_version_id(language: Version) -> str:
    """Returns the id of the language's version from before any documents were appended."""
    try:
        return [*LanguageManifest.of(language).continues, language.id][0]
    except DamagedError:
        return language.id


def replaced_languages(owner: Version, pins: set[tuple[str, str]]) -> list[str]:
    """Returns the languages of a version that have been replaced since it was made."""
    return sorted(language for language, version in pins if Pin.of(owner, language, version).is_replaced())


def outdated_languages(owner: Version, pins: set[tuple[str, str]]) -> list[str]:
    """Returns the languages of a version that have been replaced or appended to since it was made."""
    return sorted(language for language, version in pins if Pin.of(owner, language, version).is_outdated())
