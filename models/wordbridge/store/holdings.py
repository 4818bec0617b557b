"""Finds the documents of a pair, and the pairs that have documents in a language."""

from contextlib import suppress

from wordbridge.errors import DamagedError
from wordbridge.store.documents import PairDocuments, open_packs
from wordbridge.store.home import Store
from wordbridge.store.manifests import PairDocument, PairManifest
from wordbridge.store.migrations.documents import pinned_documents
from wordbridge.store.shelf import Version


def documents_of(version: Version) -> PairDocuments:
    """Returns the version's documents, with their text."""
    manifest = PairManifest.of(version)
    if (memory := manifest.memory) is None:
        return pinned_documents(version, manifest)
    packs = {language: open_packs(version.folder, language) for language in memory.languages}
    return PairDocuments(memory.languages, memory.documents, packs, frozenset(memory.dropped))


def listed_documents(version: Version, manifest: PairManifest | None = None) -> list[PairDocument]:
    """Returns the version's documents, oldest first, without opening their text."""
    manifest = manifest or PairManifest.of(version)
    return manifest.memory.documents if manifest.memory else pinned_documents(version, manifest).listed


def partners_with_terms(store: Store, language: str) -> list[str]:
    """Returns the other language of each pair whose served version has terms in this language."""
    partners = []
    for first, second in store.pairs():
        if language not in (first, second):
            continue
        with suppress(DamagedError):
            if language in PairManifest.of(store.pair(first, second)).with_terms:
                partners.append(first if second == language else second)
    return partners
