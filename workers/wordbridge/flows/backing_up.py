"""Copies a store's glossaries and documents while they are in use, and puts such copies back."""

import sqlite3
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path

from wordbridge.errors import DamagedError, NotFoundError
from wordbridge.flows.machine import Machine
from wordbridge.flows.memories.archives import document_archives, is_archive, restore_documents, unpack_archive
from wordbridge.flows.saving import numbered, save, set_aside
from wordbridge.glossary.database import WAIT_SECONDS, Glossary
from wordbridge.progress import Progress
from wordbridge.store.files import write_atomically
from wordbridge.store.home import Store, pair_names


def back_up(store: Store, folder: Path, progress: Progress) -> list[Path]:
    """Writes each glossary with its history, and the documents of each pair. Returns the paths.

    What is damaged is refused, so that it cannot take the place of a sound copy.
    """
    store.check_exists()
    glossaries = [Glossary(store, *names) for names in store.glossaries()]
    for glossary in glossaries:
        glossary.verify()
    files: dict[Path, Iterable[bytes]] = {folder / one.path.name: [one.serialized()] for one in glossaries}
    files |= {folder / name: pieces for name, pieces in document_archives(store).items()}
    folder.mkdir(0o700, parents=True, exist_ok=True)
    save(store, files, progress)
    return list(files)


def restore(store: Store, path: Path, machine: Machine, progress: Progress) -> list[str]:
    """Puts back one copy, or a folder of them, and returns what was restored.

    A glossary that is replaced is kept under a numbered name, and a pair's documents in its earlier version.
    """
    # A numbered file is an earlier copy, and is taken only if it is named.
    paths = [one for one in path.glob("*.sqlite") if "." not in one.stem] if path.is_dir() else [path]
    archives = sorted(
        one for one in (path.glob("*") if path.is_dir() else [path]) if is_archive(one, not path.is_dir())
    )
    copies = {
        names: one for one in sorted(paths) if one not in archives for names in pair_names([one.name.partition(".")[0]])
    }
    if not copies and not archives:
        raise NotFoundError(f"{path} has no copy with a name such as en+fr.sqlite or en+fr.documents.zip")
    restored = []
    with store.staging() as scratch:
        sound = {names: Glossary(Store(scratch), *names) for names in copies}
        for names, copy in sound.items():
            copy.path.parent.mkdir(exist_ok=True)
            copy.path.write_bytes(copies[names].read_bytes())
            try:
                copy.verify()
            except DamagedError:
                raise DamagedError(f"{copies[names]} is damaged, so nothing was restored") from None
        unpacked = [unpack_archive(archive, scratch / archive.name) for archive in archives]
        for names, copy in sound.items():
            _replace(glossary := Glossary(store, *names), copy.path, progress)
            restored.append(f"{glossary.title}, with {glossary.verify():,} entries")
        restored += [restore_documents(store, one, machine, progress) for one in unpacked]
    return restored


def _replace(glossary: Glossary, copy: Path, progress: Progress) -> None:
    try:
        if glossary.path.exists():
            glossary.verify()
    except DamagedError:
        progress.note(f"The damaged file is kept as glossaries/{set_aside(glossary.path).name}.")
    if not glossary.path.exists():
        # A journal that was left behind would be played into the new file.
        glossary.path.with_name(f"{glossary.path.name}-journal").unlink(missing_ok=True)
        glossary.path.parent.mkdir(exist_ok=True)
        write_atomically(glossary.path, copy.read_bytes())
        return
    write_atomically(kept := numbered(glossary.path), glossary.serialized())
    progress.note(f"What {glossary.title} held until now is kept as glossaries/{kept.name}.")
    # Through SQLite, which waits for whoever is reading or writing.
    with closing(sqlite3.connect(copy)) as source, closing(sqlite3.connect(glossary.path, WAIT_SECONDS)) as target:
        source.backup(target)
