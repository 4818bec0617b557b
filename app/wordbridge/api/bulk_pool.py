"""Runs large requests in a few separate processes, so that they cannot delay lookups. The rest wait in a queue."""

import asyncio
import os
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from queue import LifoQueue
from typing import Any

from fastapi import Request, Response
from starlette.requests import ClientDisconnect

from wordbridge.api.access import catalog_of
from wordbridge.api.bulk_work import Order, Task
from wordbridge.api.config import ServerConfig
from wordbridge.api.spooling import (
    RETRY_SECONDS,
    Spool,
    SpooledFile,
    SpooledResponse,
    reporting_full_temporary_folder,
)
from wordbridge.errors import BusyError
from wordbridge.flows.child import Child
from wordbridge.translate.catalog import Catalog
from wordbridge.translate.public import PublicCatalog


class BulkPool:
    def __init__(self, config: ServerConfig) -> None:
        self._config, self._admitted, self._spool = config, 0, Spool()
        self._threads = ThreadPoolExecutor(config.bulk_workers, "bulk")
        # Last in, first out, so that another process starts only when requests overlap.
        self._children = LifoQueue[Child]()
        for _ in range(config.bulk_workers):
            self._children.put(Child("bulk"))

    async def respond(
        self,
        request: Request,
        task: Task,
        arguments: tuple[object, ...],
        headers: dict[str, str],
        with_body: bool = False,
    ) -> Response:
        """Does a task in a bulk process. With `with_body`, the request's body is the task's last argument.

        A request has a place in line only from when its body is here until its reply is written, so slow clients
        cannot fill the line.
        """
        self._check_has_room()
        with reporting_full_temporary_folder(self._config.home), ExitStack() as cleanup:
            body = cleanup.enter_context(closing(SpooledFile(self._spool))) if with_body else None
            await (body.receive(request) if body else request.body())
            self._check_has_room()
            reply = SpooledFile(self._spool)
            self._admitted += 1
            try:
                await self._work(request, task, arguments, body, reply)
            except BaseException:
                reply.close()
                raise
            finally:
                self._admitted -= 1
        reply.count()
        return SpooledResponse(reply, headers)

    def _check_has_room(self) -> None:
        if self._admitted >= self._config.bulk_workers + self._config.max_queued_requests:
            raise BusyError(f"{self._admitted} large requests are under way already; try again shortly", RETRY_SECONDS)
        self._spool.check_has_room()

    async def _work(
        self, request: Request, task: Task, arguments: tuple[object, ...], body: SpooledFile | None, reply: SpooledFile
    ) -> None:
        # The thread has descriptors of its own, since it may outlast this request.
        (cancel_reader, cancel_writer), written = os.pipe(), os.dup(reply.file.fileno())
        started = self._threads.submit(self._call, catalog_of(request), task, arguments, body, [written, cancel_reader])
        started.add_done_callback(lambda _: list(map(os.close, (written, cancel_reader))))
        work: asyncio.Future[Any] = asyncio.wrap_future(started)
        # The body has been read, so all that can still come is the end of the connection.
        gone: asyncio.Future[Any] = asyncio.ensure_future(request.receive())
        try:
            await asyncio.wait([work, gone], return_when=asyncio.FIRST_COMPLETED)
            if not work.done():
                raise ClientDisconnect
            work.result()
        finally:
            os.close(cancel_writer)
            work.cancel()
            gone.cancel()

    def _call(
        self, catalog: Catalog, task: Task, arguments: tuple[object, ...], body: SpooledFile | None, files: list[int]
    ) -> None:
        arguments = (*arguments, body.read()) if body else arguments
        fallback_versions = {
            shelf: version for one in catalog.with_base() for shelf, version in one.served.fallback_versions().items()
        }
        order = Order(
            catalog.store,
            isinstance(catalog, PublicCatalog),
            self._config.gpu_indexes,
            fallback_versions,
            task,
            arguments,
        )
        child = self._children.get()
        try:
            child.call("wordbridge.api.bulk_work", "perform", order, descriptors=files)
        finally:
            self._children.put(child)
