"""Runs a task in a thread if it is small, and otherwise in a bulk process."""

from fastapi import Request, Response
from fastapi.concurrency import run_in_threadpool

from wordbridge.api.access import catalog_of
from wordbridge.api.bulk_work import Task
from wordbridge.api.service import service_of
from wordbridge.api.spooling import reporting_full_temporary_folder
from wordbridge.budget import OverBudgetError
from wordbridge.formats.packing import is_packed

# Past these sizes a request is not even tried in the server's own process.
LIGHT_TRANSLATIONS, LIGHT_BYTES = 3000, 2**15


async def respond(
    request: Request, task: Task, arguments: tuple[object, ...], headers: dict[str, str], is_large: bool = False
) -> Response:
    """Does a task, which must be safe to begin twice. It moves to a bulk process if it exceeds the light budget."""
    service = service_of(request)
    if not is_large:
        try:
            with reporting_full_temporary_folder(service.config.home):
                reply = await run_in_threadpool(lambda: b"".join(task(catalog_of(request), *arguments)))
            return Response(reply, headers=headers)
        except OverBudgetError:
            pass
    return await service.bulk_pool.respond(request, task, arguments, headers)


async def with_body(request: Request, task: Task, arguments: tuple[object, ...], headers: dict[str, str]) -> Response:
    """Does a task whose last argument is the request's body. A small body may still unpack to much."""
    if int(request.headers.get("content-length", LIGHT_BYTES)) < LIGHT_BYTES:
        body = await request.body()
        return await respond(request, task, (*arguments, body), headers, is_large=is_packed(body))
    return await service_of(request).bulk_pool.respond(request, task, arguments, headers, with_body=True)
