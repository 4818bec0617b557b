"""The documents that a version of a pair owns.

They are kept in *packs*. A pack is a corpus of one language that never changes, so later versions link to it. A run
writes a pack for its new documents, and rewrites a pack only to remove a document from it.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path

from wordbridge.store.bundle import Array, CompressedBundle, stored
from wordbridge.store.corpus import CorpusFiles
from wordbridge.store.manifests import PairDocument
from wordbridge.store.terms import TermTable
from wordbridge.store.vocabulary import Vocabulary

MEMORY, TERMS, BITEXT = "memory", "terms.zip", "bitext.zip"
# A server looks at every file of a version each second, so more packs than this are written as one.
MOST_PACKS = 16


@stored("tables", "new_rows")
@dataclass(frozen=True)
class StoredTerms:
    """The documents' terms, by language. `new_rows` are the terms that the latest documents brought."""

    tables: dict[str, TermTable]
    new_rows: dict[str, Array]


@dataclass(frozen=True)
class PairDocuments:
    """The documents of a pair.

    `listed` describes them, oldest first. The `packs` of each language hold their text, and may hold other documents
    too. `dropped` has the ids of the documents that were removed or replaced.
    """

    languages: tuple[str, str]
    listed: list[PairDocument] = field(default_factory=list)
    packs: Mapping[str, Sequence[CorpusFiles]] = field(default_factory=dict)
    dropped: frozenset[str] = frozenset()

    @property
    def ids(self) -> list[str]:
        return [one.id for one in self.listed]

    def ids_in(self, language: str) -> set[str]:
        return {one.id for one in self.listed if language in one.languages}

    def joined_by(
        self, corpora: Mapping[str, CorpusFiles], added: datetime, from_language: bool = False
    ) -> "PairDocuments":
        """Returns these documents, followed by the documents of each language's corpus."""
        listed = {one.id: one for one in self.listed}
        packs = {language: list(own) for language, own in self.packs.items()}
        for language, corpus in corpora.items():
            packs.setdefault(language, []).append(corpus)
            for kept in corpus.documents:
                blank = PairDocument(
                    id=kept.id, name=kept.name, segments=0, added=added, languages=[], from_language=from_language
                )
                known = listed.get(kept.id, blank)
                segments = max(known.segments, len(corpus.segments_of(kept)))
                languages = [one for one in self.languages if one in (language, *known.languages)]
                listed[kept.id] = known.model_copy(update={"segments": segments, "languages": languages})
        return replace(self, listed=list(listed.values()), packs=packs)

    def without(self, ids: Collection[str]) -> "PairDocuments":
        return replace(self, listed=[one for one in self.listed if one.id not in ids])

    def dropping(self, ids: Collection[str]) -> "PairDocuments":
        """Returns the documents without these, and remembers that the user does not want them."""
        return replace(self.without(ids), dropped=self.dropped.union(ids))


def packs_folder(version_folder: Path, language: str) -> Path:
    return version_folder / MEMORY / "documents" / language


def open_packs(version_folder: Path, language: str) -> list[CorpusFiles]:
    """Returns a version's packs of one language, oldest first."""
    folders = sorted(packs_folder(version_folder, language).glob("*"), key=lambda folder: int(folder.name))
    return list(map(CorpusFiles, folders))


def memory_vocabularies(version_folder: Path) -> dict[str, Vocabulary]:
    """Returns the words of a version's documents by language, if its memory has terms of its own."""
    path = version_folder / MEMORY / TERMS
    tables = CompressedBundle(path).read(StoredTerms).tables if path.exists() else {}
    return {language: table.vocabulary() for language, table in tables.items()}
