"""Finds the documents of a pair of format 3, which kept them in its two languages."""

from contextlib import suppress
from pathlib import Path

import numpy as np
import orjson

from wordbridge.errors import DamagedError
from wordbridge.store.corpus import CorpusFiles
from wordbridge.store.documents import PairDocuments
from wordbridge.store.home import Store
from wordbridge.store.manifests import LanguageManifest, PairManifest
from wordbridge.store.pins import Pin
from wordbridge.store.shelf import Version
from wordbridge.system import map_file

_FIRST_OWNING_FORMAT = 4


def bitext_path(version_folder: Path) -> Path | None:
    """Returns the file in which format 3 kept a pair's aligned segments, if it has one."""
    path = version_folder / "bitext.json"
    return path if path.exists() else None


def pinned_documents(version: Version, manifest: PairManifest) -> PairDocuments:
    """Returns the documents of the languages that an earlier release trained the version on, if both have any."""
    documents = PairDocuments(manifest.languages)
    if manifest.format_version >= _FIRST_OWNING_FORMAT or not manifest.has_text_model:
        return documents
    found = {name: CorpusFiles.find(Pin.of(version, name, pin).pinned.folder) for name, pin in manifest.pins}
    corpora = {name: corpus for name in manifest.languages if (corpus := found[name])}
    return documents.joined_by(corpora, manifest.created, from_language=True) if len(corpora) == 2 else documents


def is_from_earlier_release(language: Version) -> bool:
    """Returns whether an earlier release made this language, as its `extract` did for each side of a pair."""
    return LanguageManifest.of(language).format_version < _FIRST_OWNING_FORMAT


def aligned_elsewhere(store: Store, languages: tuple[str, str]) -> set[str]:
    """Returns the ids of the documents that an earlier release aligned in another pair, and not in this one."""
    own, others = set[str](), set[str]()
    for names in store.pairs():
        if not set(names).isdisjoint(languages):
            for version in store.pair_shelf(*names).versions():
                with suppress(DamagedError):
                    (own if set(names) == set(languages) else others).update(_aligned_documents(version))
    return others - own


def _aligned_documents(version: Version) -> set[str]:
    if (path := bitext_path(version.folder)) is None:
        return set()
    place = orjson.loads(path.read_bytes())["tree"]["provenance"]["documents"]
    numbers = np.ndarray(place["shape"], place["type"], map_file(path.with_suffix(".bin")), place["offset"])
    manifest = PairManifest.of(version)
    packs = pinned_documents(version, manifest).packs
    # The bitext numbers the source language's documents, and then the target's.
    ids = [one.id for name in manifest.languages for pack in packs.get(name, ()) for one in pack.documents]
    return {ids[number] for number in np.unique(numbers).tolist()} if ids else set()
