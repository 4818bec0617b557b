"""Decides whether a request may go on: keys, other sites' pages, and the request rate."""

import hashlib
import hmac
import time
from collections import Counter
from typing import Literal
from urllib.parse import urlsplit

from pydantic import BaseModel
from starlette.exceptions import HTTPException
from starlette.types import Scope

from wordbridge.api.config import ServerConfig, is_loopback
from wordbridge.errors import BusyError

PUBLIC_PATHS = frozenset({"/", "/health", "/ready", "/docs", "/openapi.json"})
# Open to all, but it tests a key, so it counts towards the rate limit.
ACCESS_PATH = "/access"
WRITING_PREFIXES = ("/jobs", "/uploads", "/glossary", "/pairs", "/spaces")
# A proxy on this machine makes every caller look local, but most proxies add one of these.
FORWARDING_HEADERS = (
    b"forwarded",
    b"x-forwarded",
    b"x-original-",
    b"x-real-ip",
    b"x-client-ip",
    b"via",
    b"cf-connecting-ip",
    b"true-client-ip",
)
RATE_WINDOW_SECONDS = 60


def is_public(path: str) -> bool:
    return path in PUBLIC_PATHS or path.startswith("/static/")


def is_writing(method: str, path: str) -> bool:
    return method not in ("GET", "HEAD", "OPTIONS") and path.startswith(WRITING_PREFIXES)


Permission = Literal["allowed", "needs-key", "closed"]


class Rights(BaseModel):
    read: Permission
    write: Permission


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
        key, may_read, may_write = self._identify(headers)
        self._count(key if may_read else (scope.get("client") or [None])[0])
        if scope["path"] == ACCESS_PATH:
            return
        # A browser never adds a key by itself, so a request that has one is no forgery.
        if writing and not may_write and self._is_from_another_site(headers):
            raise HTTPException(403, "a page of another site may not change anything here")
        rights = self.rights(headers)
        match rights.write if writing else rights.read:
            case "closed":
                raise HTTPException(403, "routes that write are closed until the server has WORDBRIDGE_WRITE_KEY set")
            case "needs-key" if may_read:
                raise HTTPException(403, "this key may only read")
            case "needs-key":
                raise HTTPException(401, "send a key as `Authorization: Bearer KEY`", {"WWW-Authenticate": "Bearer"})

    def rights(self, headers: dict[bytes, bytes]) -> Rights:
        _, may_read, may_write = self._identify(headers)
        # The Host check stops a page whose own name has been pointed at this machine.
        is_private = is_loopback(self._config.host) and _names_loopback(headers.get(b"host", b"").decode("latin-1"))
        is_private &= not any(name.startswith(FORWARDING_HEADERS) for name in headers)
        write: Permission = "allowed" if is_private and not self._read_keys else "closed"
        if self._write_keys:
            write = "allowed" if may_write else "needs-key"
        return Rights(read="allowed" if may_read or not self._read_keys else "needs-key", write=write)

    def _identify(self, headers: dict[bytes, bytes]) -> tuple[bytes, bool, bool]:
        """The key's digest, and whether it may read and write."""
        scheme, _, token = headers.get(b"authorization", b"").partition(b" ")
        key = _digest(token.strip() if scheme.lower() == b"bearer" else b"")
        reads, writes = _is_among(key, self._read_keys), _is_among(key, self._write_keys)
        return key, reads or writes, writes

    def _is_from_another_site(self, headers: dict[bytes, bytes]) -> bool:
        host, origin = (headers.get(name, b"").decode("latin-1") for name in (b"host", b"origin"))
        if not origin:
            return headers.get(b"sec-fetch-site") in (b"cross-site", b"same-site")
        return origin.partition("://")[2] != host and origin not in self._config.cors_origins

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
