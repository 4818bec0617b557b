"""The version that a run on a pair builds on, and the documents that the run inherits from it."""

from contextlib import suppress
from datetime import UTC, datetime

from wordbridge.errors import DamagedError
from wordbridge.progress import Progress, counted, first_few
from wordbridge.store.corpus import CorpusFiles
from wordbridge.store.documents import MEMORY, PairDocuments
from wordbridge.store.holdings import documents_of
from wordbridge.store.home import Store
from wordbridge.store.language import Language
from wordbridge.store.manifests import PairManifest
from wordbridge.store.migrations.documents import aligned_elsewhere, is_from_earlier_release
from wordbridge.store.shelf import Shelf, Version


def last_sound(shelf: Shelf) -> Version | None:
    """Returns the served version or, if that is damaged, the last undamaged version that was served before it."""
    return next((version for version in reversed(shelf.served()) if version.is_sound()), None)


def base_version(shelf: Shelf, progress: Progress) -> Version | None:
    """Returns the version to build on, and warns if documents may be lost with a damaged one."""
    base, served = last_sound(shelf), shelf.served()
    if served and base != served[-1] and _may_have_documents(served[-1]):
        kept = f"only the documents of {base.id} are" if base else "no documents are"
        progress.note(f"Warning: {shelf.title} is damaged, so {kept} carried on. Restore it, or give them again.")
    return base


def inherited_documents(
    store: Store, base: Version | None, languages: tuple[str, str], progress: Progress
) -> PairDocuments:
    """Returns the documents of the base. An earlier release may have mixed another pair's into them."""
    if base is None or not (documents := documents_of(base)).listed:
        return PairDocuments(languages)
    if PairManifest.of(base).memory:
        return documents
    misplaced = aligned_elsewhere(store, documents.languages) | _of_other_languages(store, documents)
    return _without_misplaced(documents, misplaced, progress)


def with_documents_of(
    store: Store, languages: tuple[Language, Language], documents: PairDocuments, progress: Progress
) -> PairDocuments:
    """Returns the pair's documents with those of its two languages, and without any that a language has lost."""
    corpora = {language.name: language.required_corpus() for language in languages}
    offered = {one.id for corpus in corpora.values() for one in corpus.documents}
    gone = [one for one in documents.listed if one.from_language and one.id not in offered]
    if gone:
        progress.note(f"Its languages no longer have {first_few(one.name for one in gone)}, so they leave the pair.")
    joined = documents.without({one.id for one in gone}).joined_by(corpora, datetime.now(UTC), from_language=True)
    unwanted = documents.dropped.difference(documents.ids)
    if names := [one.name for one in joined.listed if one.id in unwanted]:
        progress.note(f"Not taken from the languages, since they were taken out of the pair: {first_few(names)}.")
    joined = joined.without(unwanted)
    if any(is_from_earlier_release(language.version) for language in languages):
        joined = _without_misplaced(joined, _of_other_languages(store, joined), progress)
    if new := [one.name for one in joined.without(set(documents.ids)).listed]:
        progress.note(f"The pair takes {counted(len(new), 'document')} from its languages: {first_few(new)}.")
    return joined


def _of_other_languages(store: Store, documents: PairDocuments) -> set[str]:
    """Returns the ids of the bilingual files of which the pair has one side, and a third language another."""
    one_sided = {one.id for one in documents.listed if one.from_language and len(one.languages) == 1}
    found = set[str]()
    for name in set(store.languages()).difference(documents.languages):
        for version in store.language_shelf(name).versions():
            if corpus := CorpusFiles.find(version.folder):
                found |= {one.id for one in corpus.documents if one.is_bilingual}
    return found & one_sided


def _without_misplaced(documents: PairDocuments, misplaced: set[str], progress: Progress) -> PairDocuments:
    if names := [one.name for one in documents.listed if one.id in misplaced]:
        progress.note(
            f"Warning: left out {first_few(names)}, which belonged to another pair. An earlier release kept the "
            "documents of all pairs together in their languages."
        )
    return documents.dropping(misplaced)


def _may_have_documents(version: Version) -> bool:
    with suppress(DamagedError):
        return bool(PairManifest.of(version).with_terms)
    return (version.folder / MEMORY).exists()
