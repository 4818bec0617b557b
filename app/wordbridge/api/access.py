"""Decides whether a request may go on: keys, other sites' pages, and the request rate."""

import hashlib
import hmac
import time
from collections import Counter
from urllib.parse import urlsplit

from starlette.exceptions import HTTPException
from starlette.types import Scope

from wordbridge.api.config import ServerConfig, is_loopback
from wordbridge.errors import BusyError

PUBLIC_PATHS = frozenset({"/", "/health", "/ready", "/docs", "/openapi.json"})
WRITING_PREFIXES = ("/jobs", "/uploads")
RATE_WINDOW_SECONDS = 60


def is_public(path: str) -> bool:
    return path in PUBLIC_PATHS or path.startswith("/static/")


def is_writing(method: str, path: str) -> bool:
    return method not in ("GET", "HEAD", "OPTIONS") and path.startswith(WRITING_PREFIXES)


class Access:
    def __init__(self, config: ServerConfig) -> None:
        self._config = config
        self._read_keys = [_digest(key.encode()) for key in config.read_keys]
        self._write_keys = [_digest(key.encode()) for key in config.write_keys]
        self._window, self._requests = 0, Counter[object]()

    def check(self, scope: Scope, headers: dict[bytes, bytes]) -> None:
        writing = is_writing(scope["method"], scope["path"])
        if not (writing or self._read_keys or self._config.rate_limit) or is_public(scope["path"]):
            return
        scheme, _, token = headers.get(b"authorization", b"").partition(b" ")
        key = _digest(token.strip() if scheme.lower() == b"bearer" else b"")
        may_write, may_read = _is_among(key, self._write_keys), _is_among(key, self._read_keys)
        self._count(key if may_write or may_read else (scope.get("client") or [None])[0])
        if writing:
            self._check_write(headers, may_write, may_read)
        elif self._read_keys and not (may_read or may_write):
            raise _unauthorized("an API key")

    def _check_write(self, headers: dict[bytes, bytes], may_write: bool, may_read: bool) -> None:
        host, origin = (headers.get(name, b"").decode("latin-1") for name in (b"host", b"origin"))
        is_foreign = origin.partition("://")[2] != host if origin else headers.get(b"sec-fetch-site") == b"cross-site"
        # A browser never adds a key by itself, so a request that has one is no forgery.
        if may_write:
            return
        if is_foreign and origin not in self._config.cors_origins:
            raise HTTPException(403, "a page of another site may not change anything here")
        if self._write_keys:
            raise HTTPException(403, "this key may only read") if may_read else _unauthorized("a write key")
        # The Host check stops a page whose own name has been pointed at this machine.
        if self._read_keys or not (is_loopback(self._config.host) and _names_loopback(host)):
            raise HTTPException(403, "routes that write are closed until the server has WORDBRIDGE_WRITE_KEY set")

    def _count(self, client: object) -> None:
        if not self._config.rate_limit:
            return
        window, elapsed = divmod(int(time.monotonic()), RATE_WINDOW_SECONDS)
        if window != self._window:
            self._window, self._requests = window, Counter()
        self._requests[client] += 1
        if self._requests[client] > self._config.rate_limit:
            raise BusyError(
                f"over {self._config.rate_limit} requests a minute; slow down", RATE_WINDOW_SECONDS - elapsed
            )


def _digest(key: bytes) -> bytes:
    """Digests have one length, so comparing them does not tell a key's."""
    return hashlib.sha256(key).digest()


def _is_among(key: bytes, keys: list[bytes]) -> bool:
    return sum(hmac.compare_digest(key, known) for known in keys) > 0


def _names_loopback(host_header: str) -> bool:
    try:
        return is_loopback(urlsplit(f"//{host_header}").hostname or "")
    except ValueError:
        return False


def _unauthorized(wanted: str) -> HTTPException:
    return HTTPException(401, f"send {wanted} as `Authorization: Bearer KEY`", {"WWW-Authenticate": "Bearer"})
