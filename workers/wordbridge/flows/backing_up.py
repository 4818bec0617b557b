"""Copies a store's glossaries and documents while they are in use, and puts such copies back.

A backup is laid out as the store is: the default project's files are in its folder, and another's in `projects/NAME`.
"""

import sqlite3
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from pydantic import ValidationError

from wordbridge.errors import DamagedError, NotFoundError
from wordbridge.flows.machine import Machine
from wordbridge.flows.memories.archives import document_archives, is_archive, restore_documents, unpack_archive
from wordbridge.flows.projects import create_project
from wordbridge.flows.saving import numbered, save, set_aside
from wordbridge.glossary.database import WAIT_SECONDS, Glossary
from wordbridge.progress import Progress, first_few
from wordbridge.projects.records import ProjectRecord, project_names, read_record
from wordbridge.store.files import write_atomically
from wordbridge.store.home import DEFAULT_PROJECT, PROJECT_RECORD, Store, check_name, pair_names


class _Copies(NamedTuple):
    """What a backup has of one project, once it has been found sound."""

    glossaries: dict[tuple[str, str], Glossary]
    documents: list[Path]


def back_up(projects: list[Store], folder: Path, progress: Progress) -> list[Path]:
    """Writes each project's glossaries with their history, and the documents of its pairs. Returns the paths.

    What is damaged is refused, so that it cannot take the place of a sound copy.
    """
    files: dict[Path, Iterable[bytes]] = {}
    for store in projects:
        store.check_exists()
        own = Store(folder, store.project).home
        for glossary in (Glossary(store, *names) for names in store.glossaries()):
            glossary.verify()
            files[own / glossary.path.name] = [glossary.serialized()]
        files |= {own / name: pieces for name, pieces in document_archives(store).items()}
        if not store.is_default:
            # Without the keys, so that restoring cannot bring back one that was revoked.
            files[own / PROJECT_RECORD] = [read_record(store).model_copy(update={"keys": {}}).as_bytes()]
    folder.mkdir(0o700, parents=True, exist_ok=True)
    for path in files:
        path.parent.mkdir(0o700, parents=True, exist_ok=True)
    save(Store(projects[0].root), files, progress)
    return list(files)


def restore(store: Store, path: Path, project: str | None, machine: Machine, progress: Progress) -> list[str]:
    """Puts back one copy, or a folder of them, and returns what was restored. A missing project is made again.

    A glossary that is replaced is kept under a numbered name, and a pair's documents in its earlier version.
    """
    places, restored = _places_by_project(path, project), []
    bases = {name: _base_in(place) for name, place in places.items()}
    with Store(store.root).staging() as scratch:
        copies = {name: _verified_copies(place, scratch / name) for name, place in places.items()}
        if not any(own.glossaries or own.documents or _record_of(places[name]) for name, own in copies.items()):
            raise NotFoundError(f"{path} has no copy with a name such as en+fr.sqlite or en+fr.documents.zip")
        for name in sorted(places, key=lambda name: bases[name] is not None):
            own = store.of_project(name)
            _make_if_missing(own, bases[name], progress)
            where = "" if own.is_default else f", in the project {name}"
            for names, copy in copies[name].glossaries.items():
                _replace(glossary := Glossary(own, *names), copy.path, progress)
                restored.append(f"{glossary.title}, with {glossary.verify():,} entries{where}")
            restored += [restore_documents(own, one, machine, progress) + where for one in copies[name].documents]
    return restored


def _places_by_project(path: Path, project: str | None) -> dict[str, Path]:
    """Returns the file or the folder to restore into each project.

    A project's copies go back to that project, unless `path` holds only them and `project` names another.
    """
    if record := _record_of(path):
        return {project or check_name(record.absolute().parent.name, "project"): path}
    others = project_names(Store(path))[1:]
    if not others:
        return {project or DEFAULT_PROJECT: path}
    places = {name: Store(path, name).home for name in (DEFAULT_PROJECT, *others)}
    if project and project not in places:
        raise NotFoundError(f"{path} has no copy of the project {project}; it has {first_few(places, 10)}")
    return {project: places[project]} if project else places


def _record_of(place: Path) -> Path | None:
    record = (place if place.is_dir() else place.parent) / PROJECT_RECORD
    return record if record.exists() else None


def _base_in(place: Path) -> str | None:
    record = _record_of(place)
    try:
        return ProjectRecord.model_validate_json(record.read_bytes()).base if record else None
    except ValidationError:
        raise DamagedError(f"{record} is damaged, so nothing was restored") from None


def _make_if_missing(store: Store, base: str | None, progress: Progress) -> None:
    if store.is_default or store.exists():
        return
    if base:
        _make_if_missing(store.of_project(base), None, progress)
    create_project(store, base, progress=progress)
    progress.note(f"Made the project {store.project} again. It has no keys yet.")


def _verified_copies(path: Path, scratch: Path) -> _Copies:
    """Checks a file, or those of a folder, and unpacks them into `scratch`."""
    # A numbered file is an earlier copy, and is restored only if `path` names it.
    files = sorted(path.glob("*")) if path.is_dir() else [path]
    archives = [one for one in files if is_archive(one, not path.is_dir())]
    if path.is_dir():
        files = [one for one in files if one.suffix == ".sqlite" and "." not in one.stem]
    glossaries = {}
    for file in (one for one in files if one not in archives):
        for names in pair_names([file.name.partition(".")[0]]):
            copy = glossaries[names] = Glossary(Store(scratch), *names)
            copy.path.parent.mkdir(parents=True, exist_ok=True)
            copy.path.write_bytes(file.read_bytes())
            try:
                copy.verify()
            except DamagedError:
                raise DamagedError(f"{file} is damaged, so nothing was restored") from None
    return _Copies(glossaries, [unpack_archive(archive, scratch / archive.name) for archive in archives])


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
