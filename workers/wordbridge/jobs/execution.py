"""The process that does one job: `python -m wordbridge.jobs.execution HOME PROJECT JOB DEVICE MODEL`.

It exits as soon as its standard input closes, so it never outlives the worker that started it.
"""

import os
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

from wordbridge import limits
from wordbridge.errors import NotServedError, WordbridgeError, unusable_store
from wordbridge.flows.aligning.membership import Alignment
from wordbridge.flows.child import lower_priority
from wordbridge.flows.machine import Machine
from wordbridge.flows.training.run import Dictionary, Run
from wordbridge.formats.word_lists import read_words
from wordbridge.jobs.progress import RecordedProgress
from wordbridge.jobs.records import Job, Jobs, finish
from wordbridge.jobs.requests import (
    AddRequest,
    AlignRequest,
    ExtractRequest,
    InduceJobRequest,
    RemoveRequest,
    TrainRequest,
)
from wordbridge.jobs.uploads import Uploads
from wordbridge.progress import Progress
from wordbridge.store.files import move
from wordbridge.store.home import Store
from wordbridge.store.manifests import Origin
from wordbridge.system import is_closed, sync

CANCEL_POLL_SECONDS = 0.2


def execute(jobs: Jobs, job: Job, machine: Machine) -> None:
    """Does a job, and writes its result or its error into its record."""
    progress = RecordedProgress(jobs, job.id, job.kind)
    version: str | None = None
    error: WordbridgeError | None = None
    try:
        match jobs.request(job):
            case AddRequest() as request:
                version = _add(jobs.store, job, request, machine, progress)
            case TrainRequest() as request:
                version = _train(jobs.store, job, request, machine, progress)
            case AlignRequest() as request:
                version = _align(jobs.store, job, request, machine, progress)
            case ExtractRequest() as request:
                version = _extract(jobs, job, request, machine, progress)
            case RemoveRequest() as request:
                version = _remove(jobs, job, request, machine, progress)
            case InduceJobRequest() as request:
                version = _induce(jobs, job, request, progress)
    except NotServedError as problem:
        version, error = problem.parameters["version"], problem
    except WordbridgeError as problem:
        error = problem
    except OSError as problem:
        error = unusable_store(problem)
    except Exception as problem:
        traceback.print_exc()
        error = WordbridgeError(f"an unexpected {type(problem).__name__}; the worker's log has the details")
    if error:
        jobs.result_path(job.id).unlink(missing_ok=True)
    with jobs.changing(job.id) as record:
        record.version = version
        finish(record, "failed" if error else "succeeded", error)


def _add(store: Store, job: Job, request: AddRequest, machine: Machine, progress: Progress) -> str:
    from wordbridge.flows.adding import Addition
    from wordbridge.flows.reading import Cap
    from wordbridge.sources.documents import Given

    uploads = list(map(Uploads(store).get, [request.vectors] if request.vectors else request.texts))
    max_bytes = limits.unpacked_bytes(sum(upload.size for upload, _ in uploads))
    addition = Addition(
        store, request.lang, request.max_words, request.replace, progress, job.id, request.lowercase, request.bare_keys
    )
    if request.texts:
        given = [Given(path, upload.name, upload.encoding) for upload, path in uploads]
        cap = Cap(request.document_seconds, request.document_megabytes)
        return addition.from_texts(given, max_bytes, cap, request.append, machine if request.encoder else None).id
    ((upload, path),) = uploads
    return addition.from_file(path, upload.encoding, Origin(name=upload.name), max_bytes).id


def _train(store: Store, job: Job, request: TrainRequest, machine: Machine, progress: Progress) -> str:
    from wordbridge.flows.training.train import train

    dictionary, test = (
        Dictionary.read(Uploads(store).table(upload), request.src, request.tgt, progress, reading=reading)
        if upload
        else None
        for upload, reading in ((request.dictionary, request.reading), (request.test, None))
    )
    settings, options = request.settings(), request.options()
    run = Run(
        request.src, request.tgt, settings=settings, options=options, dictionary=dictionary, test=test, made_by=job.id
    )
    return train(store, run, machine, progress).id


def _align(store: Store, job: Job, request: AlignRequest, machine: Machine, progress: Progress) -> str:
    from wordbridge.flows.aligning.align import align

    given = [
        (
            one.src,
            one.tgt,
            Dictionary.read(Uploads(store).table(one.dictionary), one.src, one.tgt, progress, reading=one.reading),
        )
        for one in request.dictionaries
    ]
    return align(
        store,
        Alignment(request.name, request.languages, given, request.refit, request.force, job.id, request.if_better),
        machine,
        progress,
    ).id


def _induce(jobs: Jobs, job: Job, request: InduceJobRequest, progress: Progress) -> str:
    from wordbridge.flows.inducing import Export, WordsToTranslate
    from wordbridge.translate.catalog import Catalog

    direction, words = Catalog(jobs.store).direction(request.src, request.tgt), request.words
    if request.word_list:
        words = read_words(
            Uploads(jobs.store).table(request.word_list), request.src, direction.source_words.has, progress
        )
    chosen = WordsToTranslate.chosen(
        direction,
        words,
        request.top,
        request.terms,
        request.unreviewed,
        request.only_new,
        request.headwords,
        request.kind,
    )
    export = partial(Export, request.src, request.tgt, request.format, request.unanswered)
    _keep_result(jobs, job, lambda staged: export(staged).pieces(chosen, request, progress))
    return chosen.direction.version


def _extract(jobs: Jobs, job: Job, request: ExtractRequest, machine: Machine, progress: Progress) -> str:
    from wordbridge.flows.memories.extracting import extract
    from wordbridge.flows.memories.requests import Extraction
    from wordbridge.sources.documents import Given

    store, src, tgt = jobs.store, request.src, request.tgt
    uploads = [list(map(Uploads(store).get, ids)) for ids in (request.files, request.src_texts, request.tgt_texts)]
    files, *texts = ([Given(path, upload.name, upload.encoding) for upload, path in own] for own in uploads)
    table = Uploads(store).table(request.dictionary) if request.dictionary else None
    extraction = Extraction(
        src,
        tgt,
        options=request,
        files=files,
        texts=(texts[0], texts[1]),
        dictionary=Dictionary.read(table, src, tgt, progress, reading=request.reading) if table else None,
        format=request.format,
        made_by=job.id,
        author=job.author,
        max_bytes=limits.unpacked_bytes(sum(upload.size for own in uploads for upload, _ in own)),
    )
    outcome = extract(store, extraction, machine, progress, lambda pieces: _keep_result(jobs, job, lambda _: pieces))
    with jobs.changing(job.id) as record:
        record.outcome = outcome
    return outcome.version


def _remove(jobs: Jobs, job: Job, request: RemoveRequest, machine: Machine, progress: Progress) -> str | None:
    from wordbridge.jobs.erasing import remove_documents

    removal = remove_documents(jobs.store, (request.src, request.tgt), request.documents, machine, progress, job.id)
    with jobs.changing(job.id) as record:
        record.removal = removal
    return removal.version


def _keep_result(jobs: Jobs, job: Job, pieces: Callable[[Path], Iterable[bytes]]) -> None:
    """Writes a job's result file. `pieces` is called with a folder for scratch files."""
    with jobs.store.staging() as staged:
        with (staged / "result").open("wb") as stream:
            stream.writelines(pieces(staged))
        sync(staged / "result")
        move(staged / "result", jobs.result_path(job.id))


def _exit_when_cancelled_or_orphaned(jobs: Jobs, job_id: str) -> None:
    while not is_closed(sys.stdin.fileno()) and not jobs.is_cancelled(job_id):
        time.sleep(CANCEL_POLL_SECONDS)
    os._exit(1)


def main(home: str, project: str, job_id: str, device: str, model: str) -> None:
    jobs = Jobs(Store(home, project))
    threading.Thread(target=_exit_when_cancelled_or_orphaned, args=(jobs, job_id), daemon=True).start()
    lower_priority()
    with jobs.executing(job_id) as job:
        if job.state == "running":  # Its worker may have died before this process had the lock.
            execute(jobs, job, Machine(device, model))


if __name__ == "__main__":
    main(*sys.argv[1:])
