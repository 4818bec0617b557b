"""Takes documents out of a pair, and erases their text from all that the store made of them."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from wordbridge.errors import DamagedError, InputError
from wordbridge.flows.machine import Machine
from wordbridge.flows.memories.finding import all_documents, find_documents
from wordbridge.flows.memories.inheriting import base_version, inherited_documents
from wordbridge.flows.memories.requests import Removal
from wordbridge.flows.memories.staging import NextVersion, stage_version
from wordbridge.flows.publishing import publish_pair, served_now
from wordbridge.glossary.database import Glossary
from wordbridge.progress import Noting, Progress, counted, first_few
from wordbridge.store.corpus import CorpusFiles
from wordbridge.store.holdings import listed_documents
from wordbridge.store.home import Store
from wordbridge.store.manifests import PairDocument, PairManifest, SpaceManifest
from wordbridge.store.migrations.documents import is_from_earlier_release
from wordbridge.store.shelf import Shelf, Version
from wordbridge.store.upkeep import delete_versions
from wordbridge.translate.pair import ServedPair

# Takes the documents and the ids of the versions that are deleted. Returns how many uploads and jobs it has deleted.
EraseJobs = Callable[[list[PairDocument], list[str]], tuple[int, int]]


def remove_documents(
    store: Store,
    names: tuple[str, str],
    asked: Sequence[str],
    machine: Machine,
    progress: Progress,
    erase_jobs: EraseJobs,
    made_by: str | None = None,
) -> Removal:
    """Serves the pair without these documents, given by name or id, and deletes every version that had one.

    The versions go last, so a run that was killed can be run again.
    """
    shelf, progress = store.pair_shelf(*names), Noting(progress)
    find_documents(store, names, asked)
    with store.changing_pair(*names, progress):
        documents = find_documents(store, names, asked)
        ids, ever_held = {one.id for one in documents}, set(all_documents(shelf))
        is_dropped = _serve_without(store, names, ids, machine, progress, made_by)
        versions = [version for version in shelf.versions() if _has_any_document(version, ids, progress)]
        spaces = [
            one for name in store.spaces() for one in store.space_shelf(name).versions() if _has_learned_from(one, ids)
        ]
        uploads, jobs = erase_jobs(documents, [version.id for version in versions + spaces])
        with store.staging() as trash, store.lock():
            left_over = list(_left_over_languages(store, names, ids, ever_held))
            for version in [*spaces, *left_over, *versions]:
                if served_now(own := Shelf(version.title, version.folder.parent)) == version:
                    own.withdraw()
                delete_versions([version], trash)
    served = served_now(shelf)
    removal = Removal(
        version=served.id if served else None,
        documents=[one.name for one in documents],
        versions=[version.id for version in versions],
        model_dropped=is_dropped,
        spaces=sorted({version.folder.parent.name for version in spaces}),
        uploads=uploads,
        jobs=jobs,
        other_pairs=[
            "/".join(pair) for pair in store.pairs() if not ids.isdisjoint(all_documents(store.pair_shelf(*pair)))
        ],
        languages=[
            name
            for name in store.languages()
            if any(ids & _ids_of(one) for one in store.language_shelf(name).versions())
        ],
    )
    of_the_rebuild = len(progress.notes)
    _note_removal(removal, names, shelf, progress)
    removal.notes = progress.notes[of_the_rebuild:] + progress.notes[:of_the_rebuild]
    return removal


def _serve_without(
    store: Store, names: tuple[str, str], ids: set[str], machine: Machine, progress: Noting, made_by: str | None
) -> bool:
    """Publishes the pair without the documents, if anything is left of it. Returns whether it has lost its model."""
    shelf = store.pair_shelf(*names)
    served_at_start, base = served_now(shelf), base_version(shelf, progress)
    if base is None or (base == served_at_start and not _has_any_document(base, ids, progress)):
        return False
    served = ServedPair(base)
    documents = inherited_documents(store, base, names, progress).dropping(ids)
    plan = NextVersion(
        store,
        documents.languages,
        documents,
        served,
        Glossary(store, *documents.languages),
        is_judged=False,
        made_by=made_by,
    )
    has_learned = plan.has_own_text_model or not ids.isdisjoint(served.manifest.learned_from)
    plan = replace(plan, drops_model=has_learned)
    if documents.listed or plan.carries_model or served.manifest.dictionary:
        try:
            _publish(plan, served_at_start, machine, progress)
        except InputError as error:
            progress.note(f"Warning: no model can be made of what is left: {error.message}.")
            _publish(replace(plan, may_train=False), served_at_start, machine, progress)
    return has_learned


def _publish(plan: NextVersion, served_at_start: Version | None, machine: Machine, progress: Noting) -> None:
    with plan.store.staging() as folder:
        manifest = stage_version(plan, folder, machine, progress).manifest
        manifest.notes, manifest.files = list(progress.notes), []
        progress.update("publishing", 0.0)
        publish_pair(plan.store, folder, manifest, served_at_start)


def _has_any_document(version: Version, ids: set[str], progress: Progress) -> bool:
    """Returns whether a version has one of the documents, or a model that learned from one."""
    try:
        manifest = PairManifest.of(version)
        return not ids.isdisjoint([*manifest.learned_from, *(one.id for one in listed_documents(version, manifest))])
    except DamagedError:
        progress.note(f"Warning: version {version.id} is damaged, and may hold the text. Delete its folder.")
        return False


def _has_learned_from(space: Version, ids: set[str]) -> bool:
    with suppress(DamagedError):
        return not ids.isdisjoint(SpaceManifest.of(space).learned_from)
    return False


def _left_over_languages(store: Store, names: tuple[str, str], ids: set[str], owned: set[str]) -> Iterator[Version]:
    """Yields the versions of languages in which an earlier release kept the documents for this pair alone."""
    pinned = set[str]()
    others: list[tuple[Shelf, type[PairManifest | SpaceManifest]]] = []
    others += [(store.pair_shelf(*pair), PairManifest) for pair in store.pairs() if set(pair) != set(names)]
    others += [(store.space_shelf(name), SpaceManifest) for name in store.spaces()]
    try:
        pinned = {pin for shelf, kind in others for version in shelf.versions() for _, pin in kind.of(version).pins}
        for version in (version for name in names for version in store.language_shelf(name).versions()):
            own = _ids_of(version)
            if own & ids and own <= owned and version.id not in pinned and is_from_earlier_release(version):
                yield version
    except DamagedError:
        return


def _ids_of(language: Version) -> set[str]:
    corpus = CorpusFiles.find(language.folder)
    return {one.id for one in corpus.documents} if corpus else set()


def _note_removal(removal: Removal, names: tuple[str, str], shelf: Shelf, progress: Progress) -> None:
    pair = "/".join(names)
    progress.note(f"Removed from {pair}: {first_few(removal.documents, 50)}.")
    progress.note(
        f"Erased {counted(len(removal.versions), 'version')} ({first_few(removal.versions)}) with their cached "
        f"answers, {counted(removal.uploads, 'upload')}, and {counted(removal.jobs, 'job')} with their results."
    )
    if removal.model_dropped:
        progress.note("The pair's model had learned from the text, and was dropped.")
        if removal.version and not PairManifest.of(shelf.versions()[-1]).has_model:
            progress.advise(f"`wordbridge train {' '.join(names)}` makes a new one.")
    if removal.spaces:
        progress.note(
            f"These spaces had learned from the text, and must be aligned again: {first_few(removal.spaces)}."
        )
    if removal.version is None:
        older = (
            f" Its older versions stay: {first_few(one.id for one in shelf.versions())}." if shelf.versions() else ""
        )
        progress.note(f"Nothing is left of {pair} to serve.{older}")
    if removal.other_pairs:
        progress.note(
            f"Warning: other pairs still hold the file: {first_few(removal.other_pairs, 50)}. Remove it there too."
        )
    if removal.languages:
        progress.note(
            f"Warning: these languages still hold the file: {first_few(removal.languages, 50)}. "
            "Add them again without it, in place of the old ones, and prune."
        )
    progress.note("Backups, files that were downloaded, and entries of the glossary remain.")
