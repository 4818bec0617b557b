"""Uploads, and work that outlasts a request."""

from collections.abc import Sequence
from contextlib import ExitStack
from typing import Annotated

from fastapi import APIRouter, Path, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import FileResponse

from wordbridge.api import schemas
from wordbridge.api.access import caller_of, catalog_of, store_of
from wordbridge.api.parameters import FILE_BODY, Encoding, Label
from wordbridge.api.problems import documented
from wordbridge.api.responses import FILE_RESPONSE, download_headers
from wordbridge.api.service import service_of
from wordbridge.errors import ConflictError, InputError, NotFoundError, UnavailableError
from wordbridge.flows.aligning.membership import members_after
from wordbridge.flows.memories.finding import find_documents
from wordbridge.flows.memories.requests import check_extraction
from wordbridge.flows.publishing import NAMED_FILES
from wordbridge.flows.training.run import check_run
from wordbridge.formats.text import codec_name
from wordbridge.glossary.database import Glossary
from wordbridge.jobs.records import Job, Jobs, Kind
from wordbridge.jobs.requests import (
    ID_PATTERN,
    AddRequest,
    AlignRequest,
    ExtractRequest,
    InduceJobRequest,
    JobRequest,
    RemoveRequest,
    TrainRequest,
)
from wordbridge.jobs.uploads import CONTENT, Upload, Uploads
from wordbridge.projects.keys import page_path
from wordbridge.translate import Translator

router = APIRouter(tags=["jobs"], responses=documented(400, 403, 409, 413))

JobId = Annotated[str, Path(pattern=f"^{ID_PATTERN}$")]


@router.post("/uploads", status_code=201, openapi_extra=FILE_BODY)
async def upload(request: Request, name: Label = "upload", encoding: Encoding = "utf-8") -> Upload:
    """Streams a dictionary, word list, document or vector file to the store. The body is the file itself."""
    store, codec = store_of(request), codec_name(encoding)
    if request.headers.get("content-type", "").startswith("multipart/"):
        raise InputError(
            "send the file itself as the body, not a form", request="curl does so with `--data-binary @FILE`"
        )
    with ExitStack() as cleanup:
        staged = await run_in_threadpool(cleanup.enter_context, store.staging())
        with (staged / CONTENT).open("wb") as file:
            async for chunk in request.stream():
                await run_in_threadpool(file.write, chunk)
        return await run_in_threadpool(Uploads(store).keep, staged, name, codec)


@router.post("/jobs/add", status_code=202)
def start_adding(request: Request, response: Response, body: AddRequest) -> Job:
    """Adds a language from uploaded documents, or from a vector file."""
    store_of(request).check_language_is_free(body.lang, body.replace or body.append)
    return _start(request, response, "add", f"add {body.lang}", body, body.vectors, *body.texts)


@router.post("/jobs/train", status_code=202)
def start_training(request: Request, response: Response, body: TrainRequest) -> Job:
    """Trains a pair, and serves it unless its verdict is `failed` or it is worse than the served version."""
    store = store_of(request)
    has_glossary = Glossary(store, body.src, body.tgt).entries(0, 0, "approved")[0] > 0
    may_carry_on = not body.no_dictionary and bool(store.pair_shelf(body.src, body.tgt).served())
    check_run(body.src, body.tgt, body, body.dictionary is not None or has_glossary or may_carry_on)
    for name in (body.src, body.tgt):
        store.check_language_is_known(name)
    return _start(request, response, "train", f"train {body.src} {body.tgt}", body, body.dictionary, body.test)


@router.post("/jobs/align", status_code=202)
def start_aligning(request: Request, response: Response, body: AlignRequest) -> Job:
    """Puts languages into one space, or lets more join one."""
    members_after(store_of(request), body.name, body.languages, [(one.src, one.tgt) for one in body.dictionaries])
    uploads = (one.dictionary for one in body.dictionaries)
    return _start(request, response, "align", f"align {body.name} {' '.join(body.languages)}", body, *uploads)


@router.post("/jobs/induce", status_code=202)
def start_inducing(request: Request, response: Response, body: InduceJobRequest) -> Job:
    """Makes a dictionary file of any size."""
    translator = Translator(catalog_of(request).direction(body.src, body.tgt))
    translator.induce(
        translator.terms(0) if body.terms or body.only_new or body.kind != "term" else [], **body.options()
    )
    return _start(request, response, "induce", f"induce {body.src} {body.tgt}", body, body.word_list)


@router.post("/jobs/extract", status_code=202)
def start_extracting(request: Request, response: Response, body: ExtractRequest) -> Job:
    """Gives a pair bilingual files or documents, and writes their terms with translations."""
    check_extraction(store_of(request), body.src, body.tgt)
    uploads = *body.files, *body.src_texts, *body.tgt_texts, body.dictionary
    return _start(request, response, "extract", f"extract {body.src} {body.tgt}", body, *uploads)


@router.post("/jobs/remove", status_code=202)
def start_removing(request: Request, response: Response, body: RemoveRequest) -> Job:
    """Builds a pair without some of its documents, and erases their text. It cannot be undone."""
    found = find_documents(store_of(request), (body.src, body.tgt), body.documents)
    return _start(
        request, response, "remove", f"remove from {body.src} {body.tgt}", body, files=[one.name for one in found]
    )


@router.get("/jobs")
def list_jobs(request: Request, limit: Annotated[int, Query(ge=1, le=1000)] = 100) -> schemas.JobList:
    """The most recent jobs."""
    jobs = Jobs(store_of(request)).newest(limit)
    _refresh_if_published(request, jobs)
    return schemas.JobList(jobs=jobs)


@router.get("/jobs/{id}")
def get_job(request: Request, id: JobId) -> Job:
    """A job's state, stage, progress and error."""
    job = Jobs(store_of(request)).get(id)
    _refresh_if_published(request, [job])
    return job


@router.delete("/jobs/{id}")
def cancel_job(request: Request, id: JobId) -> Job:
    """Cancels a queued or running job. One that has finished is left as it is."""
    return Jobs(store_of(request)).cancel(id)


@router.get("/jobs/{id}/result", response_class=Response, responses=FILE_RESPONSE)
def download_result(request: Request, id: JobId) -> Response:
    """An induction or extraction job's dictionary, or the manifest of what another job published."""
    jobs = Jobs(store_of(request))
    job = jobs.get(id)
    if job.state != "succeeded":
        raise ConflictError(f"the job has no result: its state is {job.state}", code="no-result", state=job.state)
    asked = jobs.request(job)
    if isinstance(asked, InduceJobRequest | ExtractRequest):
        return FileResponse(jobs.result_path(id), headers=download_headers(asked.src, asked.tgt, asked.format))
    if isinstance(asked, RemoveRequest):
        raise ConflictError(
            "a removal has no file; the job's `removal` says what went", code="no-result", state=job.state
        )
    version = jobs.store.version_named(job.version or "")
    if version is None:
        raise NotFoundError(f"version {job.version} has been pruned", code="unknown-version", version=job.version)
    disposition = {"content-disposition": 'attachment; filename="manifest.json"'}
    return Response(version.manifest_text(), headers=disposition, media_type="application/octet-stream")


def _refresh_if_published(request: Request, jobs: list[Job]) -> None:
    """Refreshes the catalog, so that a caller who sees a finished job can use its version at once."""
    if any(job.state == "succeeded" and job.kind != "induce" for job in jobs):
        service_of(request).catalogs.refresh_now(catalog_of(request))


def _start(
    request: Request,
    response: Response,
    kind: Kind,
    title: str,
    body: JobRequest,
    *uploads: str | None,
    files: Sequence[str] = (),
) -> Job:
    service, jobs = service_of(request), Jobs(store_of(request))
    names = [*files, *(Uploads(jobs.store).get(upload_id)[0].name for upload_id in filter(None, uploads))]
    service.runner.check(kind)
    job = jobs.create(kind, title, body, service.config.max_queued_jobs, names[:NAMED_FILES], caller_of(request).name)
    try:
        service.runner.submit(job.id)
    except UnavailableError:
        jobs.remove(job.id)
        raise
    response.headers["location"] = f"{page_path(jobs.store)}jobs/{job.id}"
    return job
