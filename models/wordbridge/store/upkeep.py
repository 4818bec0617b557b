"""Removes versions that nothing needs."""

import shutil

from wordbridge.store.home import Store
from wordbridge.store.manifests import PairManifest
from wordbridge.store.shelf import Shelf, Version


def prune(store: Store, keep: int) -> list[Version]:
    """Keeps each shelf's newest `keep` versions, the served one, and the languages that kept pairs pin."""
    with store.staging() as trash, store.lock():
        removed, pinned = [], set()
        for pair in store.pairs():
            shelf = store.pair_shelf(*pair)
            removed += _surplus(shelf, keep)
            for manifest in (PairManifest.of(version) for version in shelf.versions() if version not in removed):
                pinned |= {(side.language, side.language_version) for side in (manifest.source, manifest.target)}
        for name in store.languages():
            removed += [old for old in _surplus(store.language_shelf(name), keep) if (name, old.id) not in pinned]
        for number, version in enumerate(removed):
            # Moved out first, so that a killed prune leaves no half-deleted version on a shelf.
            shutil.move(version.folder, trash / str(number))
            shutil.rmtree(store.encodings(version), ignore_errors=True)
        for export in store.home.glob("encodings/model-*"):
            # Versions link to an exported encoder's files, so one that has no other name is unused.
            if all(path.stat().st_nlink == 1 for path in export.iterdir()):
                shutil.rmtree(export)
    return removed


def _surplus(shelf: Shelf, keep: int) -> list[Version]:
    return [version for version in shelf.versions()[:-keep] if version != shelf.current()]
