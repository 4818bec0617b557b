"""What every request passes through: its project, its id, access, its budget, the body limit, metrics and the log."""

import random
import re
import time
import traceback

from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from wordbridge import budget, limits, logs
from wordbridge.api import metrics
from wordbridge.api.access import Access
from wordbridge.api.config import ServerConfig
from wordbridge.api.problems import as_problem, problem
from wordbridge.errors import WordbridgeError
from wordbridge.store.home import DEFAULT_PROJECT

CLIENT_GONE = 499
# What any request may do in the server's own process. A route that may need more goes through `dispatch`.
# A guess takes milliseconds of Python, which lookups would wait for. A search leaves the interpreter free.
LIGHT_WORK = budget.Work(translations=12_000, searches=256, guesses=32, rankings=512)
_IN_PROJECT = re.compile("/projects/([^/]+)(/.*)", re.DOTALL)
_SAFE_ID = re.compile(rb"[\w.-]{1,64}")


class Gate:
    """The middleware that every request passes. It is plain ASGI, because a lookup takes only microseconds."""

    def __init__(self, app: ASGIApp, config: ServerConfig, access: Access) -> None:
        self._app, self._config, self._access = app, config, access
        self._limits = {
            "/uploads": config.max_upload_bytes,
            "/exports": limits.EXPORT_BODY_BYTES,
            "/glossary/import": limits.SERVED_TABLE_BYTES,
            "/glossaries/import": limits.SERVED_TABLE_BYTES,
            "/check/file": limits.SERVED_TABLE_BYTES,
            "/read": limits.SERVED_TABLE_BYTES,
        }

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        method = scope["method"]
        started, status = time.perf_counter(), CLIENT_GONE
        if scope["method"] == "HEAD":  # The server keeps its own scope, by which it leaves the body out.
            scope = {**scope, "method": "GET"}
        project = DEFAULT_PROJECT
        if prefixed := _IN_PROJECT.fullmatch(scope["path"]):
            project, scope = prefixed[1], {**scope, "path": prefixed[2]}
        headers = dict(scope["headers"])
        request_id = headers.get(b"x-request-id")
        if not (request_id and _SAFE_ID.fullmatch(request_id)):
            request_id = b"%016x" % random.getrandbits(64)

        async def send_with_headers(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                added = (b"x-request-id", request_id), (b"x-content-type-options", b"nosniff")
                message["headers"] = [*message["headers"], *added]
            await send(message)

        try:
            scope["caller"] = self._access.authorize(scope, headers, project)
            budget.CURRENT.set(budget.Budget(LIGHT_WORK))
            if scope["method"] != "GET":
                receive = self._limited(scope, headers, receive)
            await self._app(scope, receive, send_with_headers)
        except (HTTPException, WordbridgeError) as refusal:
            await as_problem(refusal)(scope, receive, send_with_headers)
        except ClientDisconnect:
            pass
        except Exception:
            logs.write("error", ascii(traceback.format_exc()), request_id=request_id.decode())
            if status == CLIENT_GONE:
                await problem(500, WordbridgeError("an unexpected error; the server's log has it"))(
                    scope, receive, send_with_headers
                )
        # The label is the route's pattern. The address would hold users' words, and give endlessly many labels.
        route, seconds = getattr(scope.get("route"), "path", "other"), time.perf_counter() - started
        metrics.observe(method, route, status, seconds)
        if self._config.access_log:
            logs.write(
                "info",
                "request",
                request_id=request_id.decode(),
                method=method,
                route=route,
                status=status,
                microseconds=int(1e6 * seconds),
            )

    def _limited(self, scope: Scope, headers: dict[bytes, bytes], receive: Receive) -> Receive:
        limit = self._limits.get(scope["path"], limits.BODY_BYTES)
        # FastAPI lets only its own exceptions through while it reads a body.
        too_large = HTTPException(413, f"the body is over the limit of {limit:,} bytes")
        if int(headers.get(b"content-length", 0)) > limit:
            raise too_large
        received = 0

        async def receive_counted() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received > limit:
                raise too_large
            return message

        return receive_counted
