"""Gives a space what it needs of the pairs that have documents: the vectors of their texts, and their sure words."""

from collections.abc import Collection, Sequence
from pathlib import Path

from wordbridge.errors import InputError
from wordbridge.flows.memories.building import Held, held_documents
from wordbridge.flows.memories.inheriting import inherited_documents
from wordbridge.flows.memories.judging import sure_word_pairs
from wordbridge.flows.memories.languages import language_of_documents
from wordbridge.memory.memory import Memory
from wordbridge.progress import Progress
from wordbridge.store.holdings import listed_documents, partners_with_terms
from wordbridge.store.home import Store
from wordbridge.store.language import Language


class PairTexts:
    """Reads the documents of a space's pairs.

    Only pairs between two members count. `used` gathers the ids of the documents that the space learns from.
    """

    def __init__(self, store: Store, members: Sequence[str], scratch: Path, progress: Progress) -> None:
        self._store, self._members, self._scratch, self._progress = store, members, scratch, progress
        self.used: set[str] = set()

    def language(self, name: str) -> Language:
        """Returns the store's language, or else one that is made from the documents of its pairs."""
        store = self._store
        if name in store.languages():
            return Language(store.language(name))
        partners, held = partners_with_terms(store, name), Held()
        within = [partner for partner in partners if partner in self._members]
        if not within and len(partners) != 1:
            raise InputError(f"{name} has no vectors, and no pair with another member; add it, or name such a member")
        for partner in within or partners:
            (version := store.pair(name, partner)).verify()
            documents = inherited_documents(store, version, (name, partner), self._progress)
            held += held_documents(documents, name)
            self.used |= documents.ids_in(name)
        self._progress.note(
            f"{name} gets vectors from the documents of its pairs with {', '.join(within or partners)}."
        )
        return language_of_documents(name, held, self._scratch, self._progress)

    def word_pairs(self, one: str, other: str, moving: Collection[str]) -> list[tuple[str, str]]:
        """Returns the sure words of the pair's memory, if a language that moves has only the vectors of texts."""
        version = self._store.pair_shelf(one, other).current()
        if version is None or {one, other}.intersection(moving) <= set(self._store.languages()):
            return []
        version.verify()
        memory = Memory.of_version(version)
        if memory is None or not memory.has_segments:
            return []
        self.used |= {document.id for document in listed_documents(version)}
        return list(sure_word_pairs(memory, one))

    def are_still_held(self) -> bool:
        """Returns whether the store still has every document that was used. One may be removed during the run."""
        pairs = (names for names in self._store.pairs() if not set(names).isdisjoint(self._members))
        return not self.used or self.used <= {
            one.id for names in pairs for one in listed_documents(self._store.pair(*names))
        }
