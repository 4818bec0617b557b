"""Removes versions that nothing needs."""

import errno
import re
import shutil
from contextlib import suppress
from pathlib import Path

from wordbridge.errors import DamagedError
from wordbridge.progress import SILENT, Progress
from wordbridge.store.files import move, remove_folder
from wordbridge.store.holdings import listed_documents
from wordbridge.store.home import Store
from wordbridge.store.language import encodings_of, lexicons_of
from wordbridge.store.manifests import PairManifest, SpaceManifest
from wordbridge.store.shelf import Shelf, Version

ManifestWithVerdict = type[PairManifest | SpaceManifest]


def prune(store: Store, keep: int, progress: Progress = SILENT, dry_run: bool = False) -> list[Version]:
    """Removes what `unneeded_versions` lists, and returns it."""
    if dry_run:
        return unneeded_versions(store, keep, progress)
    with store.staging() as trash, store.lock():
        removed = unneeded_versions(store, keep, progress)
        delete_versions(removed, trash)
        for graph in list(store.home.glob("encodings/model-*/encoder.onnx")):
            # Versions link to an exported encoder's files, so one that has no other name is unused.
            if re.fullmatch("model-[0-9a-f]{16}", graph.parent.name) and graph.stat().st_nlink == 1:
                remove_folder(graph.parent)
    return removed


def delete_versions(versions: list[Version], trash: Path) -> None:
    """Deletes versions, and what was kept for them. The caller holds the store's lock; `trash` is a staging folder."""
    for version in versions:
        # Moved out first, so that a killed run leaves no half-deleted version on a shelf.
        try:
            move(version.folder, trash / version.id)
        except OSError as error:
            if error.errno != errno.EXDEV:
                raise
            shutil.move(version.folder, trash / version.id)  # The shelf is on another disk, or in an image's layer.
        remove_folder(trash / version.id)
        for cache in (encodings_of(version), lexicons_of(version)):
            remove_folder(cache, ignore_errors=True)


def unneeded_versions(store: Store, keep: int, progress: Progress) -> list[Version]:
    """Returns the versions that neither their shelf nor a kept pair or space needs.

    A damaged version gets a warning, and whatever it may need is kept.
    """
    found, pinned = [], set[tuple[str, str]]()
    shelves: list[tuple[Shelf, list[str], ManifestWithVerdict]] = []
    shelves += [(store.pair_shelf(*pair), list(pair), PairManifest) for pair in store.pairs()]
    shelves += [(store.space_shelf(name), store.languages(), SpaceManifest) for name in store.spaces()]
    for shelf, names, kind in shelves:
        found += _unneeded_on_shelf(shelf, keep, kind, progress)
        for version in (version for version in shelf.versions() if version not in found):
            try:
                pinned |= kind.of(version).pins
            except DamagedError as error:
                progress.note(f"Warning: {error}. Every version of its languages is kept.")
                pinned |= {(name, one.id) for name in names for one in store.language_shelf(name).versions()}
    for name in store.languages():
        unwanted = _unneeded_on_shelf(store.language_shelf(name), keep, None, progress)
        found += [version for version in unwanted if (name, version.id) not in pinned]
    return found


def _unneeded_on_shelf(shelf: Shelf, keep: int, kind: ManifestWithVerdict | None, progress: Progress) -> list[Version]:
    """Returns the versions that one shelf does not need.

    It needs the last `keep` served versions, as many newer ones, the last sound one and the last good one.
    A newer one is not kept if a rollback has taken documents of it out of the pair.
    """
    try:
        current = shelf.current()
    except DamagedError as error:
        progress.note(f"Warning: {error}. All its versions are kept.")
        return []
    versions, served = shelf.versions(), shelf.served()
    newer = versions[versions.index(current) + 1 :] if current in versions else []
    if kind is PairManifest and current:
        taken_back = [version for version in shelf.rolled_back_from() if _has_other_documents(version, current)]
        newer = [version for version in newer if version not in taken_back]
    kept = {*served[-keep:], *newer[-keep:]}
    if kept >= set(versions):
        return []
    latest_first = list(dict.fromkeys([*reversed(served), *reversed(versions)]))
    sound = next((version for version in latest_first if version.is_sound()), None)
    good = next((version for version in reversed(served) if _is_good(version, kind) and version.is_sound()), None)
    return [version for version in versions if version not in (*kept, sound, good)]


def _has_other_documents(version: Version, current: Version) -> bool:
    with suppress(DamagedError):
        return not {one.id for one in listed_documents(version)} <= {one.id for one in listed_documents(current)}
    return False


def _is_good(version: Version, kind: ManifestWithVerdict | None) -> bool:
    with suppress(DamagedError):
        return kind is not None and kind.of(version).is_good
    return False
