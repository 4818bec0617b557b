"""Removes documents from a pair, together with the uploads and the jobs that hold their text."""

import zipfile
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import IO

from xxhash import xxh3_128

from wordbridge import limits
from wordbridge.errors import DamagedError, InputError
from wordbridge.flows.machine import Machine
from wordbridge.flows.memories import removing
from wordbridge.flows.memories.requests import Removal
from wordbridge.formats.packing import members, unpacked
from wordbridge.jobs.records import Job, Jobs
from wordbridge.jobs.requests import ExtractRequest
from wordbridge.jobs.uploads import CONTENT, Uploads
from wordbridge.progress import Progress
from wordbridge.store.corpus import document_id
from wordbridge.store.files import remove_folder
from wordbridge.store.home import Store
from wordbridge.store.manifests import PairDocument

_BLOCK_BYTES = 2**20


def remove_documents(
    store: Store,
    names: tuple[str, str],
    asked: Sequence[str],
    machine: Machine,
    progress: Progress,
    made_by: str | None = None,
) -> Removal:
    return removing.remove_documents(store, names, asked, machine, progress, partial(_erase, store, names), made_by)


def _erase(store: Store, names: tuple[str, str], documents: list[PairDocument], versions: list[str]) -> tuple[int, int]:
    """Deletes the uploads and the jobs that may hold the documents' text. Returns how many of each it deleted."""
    ids, jobs = {one.id for one in documents}, Jobs(store)
    uploads = [folder for folder in Uploads(store).folders() if not ids.isdisjoint(_ids_in(folder / CONTENT))]
    erased = [job for job in jobs.newest() if job.finished and _may_quote(jobs, job, names, documents, versions)]
    for job in erased:
        jobs.remove(job.id)
    for folder in uploads:
        remove_folder(folder)
    return len(uploads), len(erased)


def _may_quote(
    jobs: Jobs, job: Job, names: tuple[str, str], documents: list[PairDocument], versions: list[str]
) -> bool:
    """Returns whether a job's result or notes may hold text of the documents.

    A result may quote its version. The notes of a later extraction name the terms that have left the list.
    """
    if not set(versions).isdisjoint((job.version or "").split("+")):
        return True
    with suppress(DamagedError):
        request = jobs.request(job)
        is_of_pair = isinstance(request, ExtractRequest) and {request.src, request.tgt} == set(names)
        return bool(is_of_pair and job.finished and job.finished >= min(one.added for one in documents))
    return False


def _ids_in(path: Path) -> Iterator[str]:
    """Yields the id that an upload has as a document, and those of the files in it if it is a zip archive."""
    with suppress(OSError, InputError, zipfile.BadZipFile, RuntimeError, NotImplementedError):
        max_bytes = limits.unpacked_bytes(path.stat().st_size)
        with path.open("rb") as stream:
            yield _id_of(stream, max_bytes)
        with zipfile.ZipFile(path) as archive:
            for member in members(archive):
                with suppress(InputError, RuntimeError, NotImplementedError), archive.open(member) as content:
                    yield _id_of(content, max_bytes)


def _id_of(stream: IO[bytes], max_bytes: int) -> str:
    digest = xxh3_128()
    with unpacked(stream, "the upload") as content:
        while max_bytes > 0 and (block := content.read(_BLOCK_BYTES)):
            digest.update(block)
            max_bytes -= len(block)
    return document_id(digest.hexdigest())
