"""Does large requests in a few processes of their own, so that they cannot hold up lookups. The rest wait in line.

A reply is spooled to a file and streamed from there, so a slow reader holds neither a process nor memory.
"""

import asyncio
import shutil
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from queue import LifoQueue
from typing import Any

from fastapi import Request, Response
from fastapi.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect
from starlette.types import Receive, Scope, Send

from wordbridge.api.bulk_work import BODY, REPLY, WANTED, Task
from wordbridge.api.config import ServerConfig
from wordbridge.errors import BusyError
from wordbridge.flows.child import Child

RETRY_SECONDS = 5
# A client that sends or reads nothing for so long loses its place.
STALLED_SECONDS = 60
_BLOCK_BYTES = 2**18


class Heavy:
    def __init__(self, config: ServerConfig) -> None:
        self._config, self._admitted = config, 0
        self._threads = ThreadPoolExecutor(config.bulk_workers, "bulk")
        # Last in, first out, so that a further process starts only when requests overlap.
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
        """With `with_body`, the request's body is the task's last argument."""
        if self._admitted >= self._config.bulk_workers + self._config.max_queued_requests:
            raise BusyError(f"{self._admitted} large requests are under way already; try again shortly", RETRY_SECONDS)
        folder = Path(tempfile.mkdtemp(prefix="wordbridge-"))
        self._admitted += 1

        def leave() -> None:
            self._admitted -= 1
            (folder / WANTED).unlink(missing_ok=True)
            asyncio.get_running_loop().run_in_executor(None, shutil.rmtree, folder, True)

        try:
            (folder / WANTED).touch()
            if with_body:
                await _spool(request, folder / BODY)
            else:
                await request.body()
            await self._work(request, folder, task, arguments)
            return _Spooled(folder / REPLY, headers, leave)
        except BaseException:
            leave()
            raise

    async def _work(self, request: Request, folder: Path, task: Task, arguments: tuple[object, ...]) -> None:
        work: asyncio.Future[Any] = asyncio.wrap_future(self._threads.submit(self._call, folder, task, arguments))
        # The body has been read, so all that can still come is the end of the connection.
        gone: asyncio.Future[Any] = asyncio.ensure_future(request.receive())
        try:
            await asyncio.wait([work, gone], return_when=asyncio.FIRST_COMPLETED)
            if not work.done():
                raise ClientDisconnect
            work.result()
        finally:
            work.cancel()
            gone.cancel()

    def _call(self, folder: Path, task: Task, arguments: tuple[object, ...]) -> None:
        child = self._children.get()
        try:
            config = self._config
            child.call("wordbridge.api.bulk_work", "perform", config.home, config.gpu_indexes, folder, task, arguments)
        finally:
            self._children.put(child)


async def _spool(request: Request, path: Path) -> None:
    with path.open("wb") as file:
        chunks = request.stream()
        try:
            while chunk := await asyncio.wait_for(anext(chunks, b""), STALLED_SECONDS):
                await run_in_threadpool(file.write, chunk)
        except TimeoutError:
            raise ClientDisconnect from None


class _Spooled(Response):
    def __init__(self, path: Path, headers: dict[str, str], leave: Callable[[], None]) -> None:
        super().__init__(headers=headers | {"content-length": str(path.stat().st_size)})
        self._path, self._leave = path, leave

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        gone = asyncio.ensure_future(receive())
        try:
            await send({"type": "http.response.start", "status": 200, "headers": self.raw_headers})
            with self._path.open("rb") as file, suppress(TimeoutError):
                while not gone.done() and (block := await run_in_threadpool(file.read, _BLOCK_BYTES)):
                    async with asyncio.timeout(STALLED_SECONDS):
                        await send({"type": "http.response.body", "body": block, "more_body": True})
                await send({"type": "http.response.body"})
        finally:
            gone.cancel()
            self._leave()
