"""The version of a language that a pair or a space was made from."""

from typing import NamedTuple

from wordbridge.store.shelf import Shelf, Version


class Pin(NamedTuple):
    language: str
    version: str
    shelf: Shelf

    @classmethod
    def of(cls, owner: Version, language: str, version: str) -> "Pin":
        """Returns the pin of one language of a published pair or space."""
        return cls(language, version, Shelf(f"language {language}", owner.folder.parents[2] / "languages" / language))

    def is_replaced(self) -> bool:
        """Whether the store now has another language under this name, which may be another client's."""
        current = self.shelf.current()
        return current is not None and current.id != self.version


def replaced_languages(owner: Version, pins: set[tuple[str, str]]) -> list[str]:
    """Returns the names of those of a version's languages that have been replaced since."""
    return sorted(language for language, version in pins if Pin.of(owner, language, version).is_replaced())
