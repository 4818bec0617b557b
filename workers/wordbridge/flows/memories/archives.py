"""A backup's copy of documents: a zip archive for each pair, and for each language whose documents no pair has."""

import tempfile
import zipfile
import zlib
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from pydantic import BaseModel, ValidationError

from wordbridge import limits
from wordbridge.errors import DamagedError
from wordbridge.flows.machine import Machine
from wordbridge.flows.memories.inheriting import base_version, inherited_documents
from wordbridge.flows.publishing import publish_pair, served_now
from wordbridge.glossary.database import Glossary
from wordbridge.progress import SILENT, Noting, Progress, counted
from wordbridge.store.corpus import CorpusFiles
from wordbridge.store.documents import PairDocuments, open_packs, packs_folder
from wordbridge.store.holdings import listed_documents
from wordbridge.store.home import Store, check_name
from wordbridge.store.language import Language
from wordbridge.store.manifests import PairDocument
from wordbridge.translate.pair import ServedPair

SUFFIX = ".documents.zip"
_CONTENTS = "contents.json"
_BLOCK_BYTES = 2**20


class Contents(BaseModel):
    """What an archive holds.

    An archive of a language has only its name.
    """

    languages: list[str]
    documents: list[PairDocument] = []
    dropped: list[str] = []


def document_archives(store: Store) -> dict[str, Iterator[bytes]]:
    """Returns each archive in pieces, by the name of its file. Raises if a version with documents is damaged."""
    archives, owned = {}, set[str]()
    for names in store.pairs():
        version = store.pair(*names)
        if listed_documents(version):
            version.verify()
            documents = inherited_documents(store, version, names, SILENT)
            contents = Contents(
                languages=list(documents.languages), documents=documents.listed, dropped=sorted(documents.dropped)
            )
            archives["+".join(names) + SUFFIX] = _archive(contents, documents.packs)
            owned.update(documents.ids)
    for name in store.languages():
        corpus = CorpusFiles.find(store.language(name).folder)
        if corpus and not owned.issuperset(one.id for one in corpus.documents):
            store.language(name).verify()
            archives[name + SUFFIX] = _archive(Contents(languages=[name]), {name: [corpus]})
    return archives


def is_archive(path: Path, may_be_numbered: bool) -> bool:
    """Returns whether the file is an archive of documents.

    A numbered file, such as `en+fr.documents.1.zip`, is an earlier copy.
    """
    return path.name.endswith(SUFFIX) or (may_be_numbered and path.suffix == ".zip" and ".documents." in path.name)


def unpack_archive(path: Path, folder: Path) -> Path:
    """Unpacks the archive into `folder`, and returns the folder. Raises if the archive is damaged."""
    try:
        with zipfile.ZipFile(path) as archive:
            archive.extractall(folder)
        for name in Contents.model_validate_json((folder / _CONTENTS).read_bytes()).languages:
            open_packs(folder, check_name(name))
    except (zipfile.BadZipFile, zlib.error, EOFError, ValidationError, ValueError, KeyError, FileNotFoundError):
        raise DamagedError(f"{path} is damaged, so nothing was restored") from None
    return folder


def restore_documents(store: Store, unpacked: Path, machine: Machine, progress: Progress) -> str:
    """Gives a pair or a language the documents of an archive, and returns a description of them for the user."""
    contents = Contents.model_validate_json((unpacked / _CONTENTS).read_bytes())
    packs = {name: open_packs(unpacked, name) for name in contents.languages}
    if len(contents.languages) == 1:
        ((name, (corpus,)),) = packs.items()
        _restore_language(store, name, corpus, unpacked, progress)
        return f"the language {name}, with {counted(len(corpus.documents), 'document')}"
    source, target = contents.languages
    documents = PairDocuments((source, target), contents.documents, packs, frozenset(contents.dropped))
    _restore_pair(store, documents, machine, Noting(progress))
    return f"the memory of {source}/{target}, with {counted(len(documents.listed), 'document')}"


def _archive(contents: Contents, packs: Mapping[str, Sequence[CorpusFiles]]) -> Iterator[bytes]:
    with tempfile.TemporaryFile() as file:
        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr(_CONTENTS, contents.model_dump_json())
            for language, own in packs.items():
                for number, pack in enumerate(own):
                    for path in pack.folder.iterdir():
                        archive.write(path, packs_folder(Path(), language) / str(number) / path.name)
        file.seek(0)
        while block := file.read(_BLOCK_BYTES):
            yield block


def _restore_pair(store: Store, documents: PairDocuments, machine: Machine, progress: Noting) -> None:
    from wordbridge.flows.memories.staging import NextVersion, stage_version

    names = documents.languages
    with store.changing_pair(*names, progress), store.staging() as folder:
        served_at_start, base = served_now(shelf := store.pair_shelf(*names)), base_version(shelf, SILENT)
        if base and base == served_at_start and {one.id for one in listed_documents(base)} == set(documents.ids):
            return
        served = ServedPair(base) if base else None
        plan = NextVersion(store, names, documents, served, Glossary(store, *names), is_judged=False)
        manifest = stage_version(plan, folder, machine, progress).manifest
        manifest.notes, manifest.files = list(progress.notes), [one.name for one in documents.listed]
        publish_pair(store, folder, manifest, served_at_start)


def _restore_language(store: Store, name: str, corpus: CorpusFiles, scratch: Path, progress: Progress) -> None:
    from wordbridge.flows.adding import Addition
    from wordbridge.flows.memories.languages import terms_of_documents

    current = served_now(store.language_shelf(name))
    kept = Language(current).corpus if current and current.is_sound() else None
    if kept is None or {one.id for one in kept.documents} != {one.id for one in corpus.documents}:
        terms = terms_of_documents(name, [(corpus, corpus.documents)], scratch, progress)
        Addition(store, name, limits.TEXT_TERMS, replace=True, progress=progress).from_terms(terms, keeps_text=True)
