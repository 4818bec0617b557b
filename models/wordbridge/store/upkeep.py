"""Removes versions that nothing needs."""

import shutil

from wordbridge.errors import DamagedError
from wordbridge.progress import SILENT, Progress
from wordbridge.store.home import Store
from wordbridge.store.manifests import PairManifest, SpaceManifest
from wordbridge.store.shelf import Shelf, Version


def prune(store: Store, keep: int, progress: Progress = SILENT) -> list[Version]:
    """Keeps each shelf's newest `keep` versions, the served one, and the languages that kept versions pin.

    Damage is named, and whatever the damaged thing may need is kept.
    """
    with store.staging() as trash, store.lock():
        removed, pinned = [], set[tuple[str, str]]()
        shelves: list[tuple[Shelf, list[str], type[PairManifest | SpaceManifest]]] = [
            (store.pair_shelf(*pair), list(pair), PairManifest) for pair in store.pairs()
        ]
        for shelf, names, kind in [
            *shelves,
            *((store.space_shelf(name), store.languages(), SpaceManifest) for name in store.spaces()),
        ]:
            removed += _surplus(shelf, keep, progress)
            for version in (version for version in shelf.versions() if version not in removed):
                try:
                    pinned |= kind.of(version).pins
                except DamagedError as error:
                    progress.note(f"Warning: {error}. Every version of its languages is kept.")
                    pinned |= {(name, one.id) for name in names for one in store.language_shelf(name).versions()}
        for name in store.languages():
            removed += [
                old for old in _surplus(store.language_shelf(name), keep, progress) if (name, old.id) not in pinned
            ]
        for number, version in enumerate(removed):
            # Moved out first, so that a killed prune leaves no half-deleted version on a shelf.
            shutil.move(version.folder, trash / str(number))
            shutil.rmtree(trash / str(number))
            shutil.rmtree(store.encodings(version), ignore_errors=True)
        for export in store.home.glob("encodings/model-*"):
            # Versions link to an exported encoder's files, so one that has no other name is unused.
            if all(path.stat().st_nlink == 1 for path in export.iterdir()):
                shutil.rmtree(export)
    return removed


def _surplus(shelf: Shelf, keep: int, progress: Progress) -> list[Version]:
    try:
        served = shelf.current()
    except DamagedError as error:
        progress.note(f"Warning: {error}. All its versions are kept.")
        return []
    return [version for version in shelf.versions()[:-keep] if version != served]
