"""Holds large bodies and replies in temporary files, so that a slow client holds neither a process nor memory.

The files have no names, so they are deleted when the server ends, even if it is killed.
"""

import asyncio
import errno
import os
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from fastapi import Request, Response
from fastapi.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect
from starlette.types import Receive, Scope, Send

from wordbridge.errors import BusyError, UnavailableError

RETRY_SECONDS = 5
SPOOLED_BYTES = 2**32
# A client is dropped once it is this far behind the slowest pace that is served.
STALLED_SECONDS, SLOWEST_BYTES_A_SECOND = 60, 2**13
_BLOCK_BYTES = 2**20


class Spool:
    """Counts the bytes of a server process's temporary files."""

    def __init__(self) -> None:
        self.size = 0

    def check_has_room(self) -> None:
        if self.size >= SPOOLED_BYTES:
            raise BusyError("too many large requests and replies are on their way; try again shortly", RETRY_SECONDS)


class SpooledFile:
    def __init__(self, spool: Spool) -> None:
        self.file = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115
        self._spool, self.size = spool, 0

    def count(self) -> None:
        """Tells the spool how large the file has become."""
        size = os.fstat(self.file.fileno()).st_size
        self._spool.size, self.size = self._spool.size + size - self.size, size

    async def receive(self, request: Request) -> None:
        chunks, started = request.stream(), time.monotonic()
        try:
            while chunk := await asyncio.wait_for(anext(chunks, b""), _seconds_to_wait(started, self.size)):
                self._spool.check_has_room()
                await run_in_threadpool(self._write, chunk)
                self.count()
        except TimeoutError:
            raise ClientDisconnect from None

    def _write(self, chunk: bytes) -> None:
        while chunk:
            chunk = chunk[self.file.write(chunk) :]

    def read(self) -> bytes:
        self.file.seek(0)
        return self.file.read()

    def close(self) -> None:
        self._spool.size, self.size = self._spool.size - self.size, 0
        # The system takes tens of milliseconds to free a large file, and lookups must not wait for that.
        asyncio.get_running_loop().run_in_executor(None, self.file.close)


class SpooledResponse(Response):
    """Streams a file, and then closes it."""

    def __init__(self, reply: SpooledFile, headers: dict[str, str]) -> None:
        super().__init__(headers=headers | {"content-length": str(reply.size)})
        self._reply = reply

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        gone, file, started = asyncio.ensure_future(receive()), self._reply.file, time.monotonic()
        try:
            await send({"type": "http.response.start", "status": 200, "headers": self.raw_headers})
            file.seek(0)
            with suppress(TimeoutError):
                while not gone.done() and (block := await run_in_threadpool(file.read, _BLOCK_BYTES)):
                    async with asyncio.timeout(_seconds_to_wait(started, file.tell())):
                        await send({"type": "http.response.body", "body": block, "more_body": True})
                await send({"type": "http.response.body"})
        finally:
            gone.cancel()
            self._reply.close()


def _seconds_to_wait(started: float, moved_bytes: int) -> float:
    """Returns how long to wait for the next bytes."""
    ahead = moved_bytes / SLOWEST_BYTES_A_SECOND - (time.monotonic() - started)
    return STALLED_SECONDS + min(0.0, ahead)


@contextmanager
def reporting_full_temporary_folder(home: Path) -> Iterator[None]:
    """Reports a full disk as a full temporary folder, unless the error names a file of the store."""
    try:
        yield
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG) or str(error.filename).startswith(str(home)):
            raise
        raise UnavailableError(
            f"the server's temporary folder has no room ({error.strerror}). Lookups still work, and nothing changed",
            code="temporary-folder-full",
        ) from error
