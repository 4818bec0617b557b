"""Decides whether a request may go on: its key, where it comes from, and the request rate."""

import hashlib
import hmac
import time
from collections import Counter
from typing import Literal

from pydantic import BaseModel, Field
from starlette.types import Scope

from wordbridge.api.callers import Proxies, is_local
from wordbridge.api.config import ServerConfig
from wordbridge.errors import BusyError, WordbridgeError

PUBLIC_PATHS = frozenset({"/", "/health", "/ready", "/docs", "/openapi.json"})
# Open to all, but it tests a key, so it counts towards the rate limit.
ACCESS_PATH = "/access"
# The user's own material. A route that gives sentences only on request calls `require_key` itself.
OWN_PREFIXES = ("/glossary", "/review", "/jobs", "/uploads", "/terms", "/concordance", "/documents")
WRITING_PREFIXES = ("/jobs", "/uploads", "/glossary", "/pairs", "/spaces")
RATE_WINDOW_SECONDS = 60

Need = Literal["read", "own", "write"]
Permission = Literal["allowed", "needs-key"]


class KeyNeededError(WordbridgeError):
    code = "key-needed"


class ReadOnlyKeyError(WordbridgeError):
    code = "read-only-key"


class Rights(BaseModel):
    read: Permission = Field(description="Lookups.")
    own: Permission = Field(description="Reading the glossary, the jobs, and the documents' terms and sentences.")
    write: Permission


def need_of(method: str, path: str) -> Need | None:
    """Returns the right that a request needs, or None if it is open to all."""
    if path in PUBLIC_PATHS or path == ACCESS_PATH or path.startswith("/static/"):
        return None
    if method not in ("GET", "HEAD", "OPTIONS") and path.startswith(WRITING_PREFIXES):
        return "write"
    return "own" if path.startswith(OWN_PREFIXES) else "read"


class Access:
    def __init__(self, config: ServerConfig) -> None:
        self._config, self._proxies = config, Proxies(config.trusted_proxies)
        self._read_keys = [_digest(key.encode()) for key in config.read_keys]
        self._write_keys = [_digest(key.encode()) for key in config.write_keys]
        self._window, self._requests = 0, Counter[object]()

    def check(self, scope: Scope, headers: dict[bytes, bytes]) -> None:
        """Raises unless the request may go on. A browser never adds a key by itself, so no other site can forge one."""
        need = need_of(scope["method"], scope["path"])
        if self._config.rate_limit and (need or scope["path"] == ACCESS_PATH):
            key = _key_of(headers)
            self._count(key if self._is_known(key) else self._proxies.caller(scope), self._config.rate_limit)
        if need and not (need == "read" and self._may_look_up(scope, headers)):
            self._check_key(_key_of(headers), need)

    def require_key(self, scope: Scope) -> None:
        """Raises unless the caller may read the user's own material."""
        self._check_key(_key_of(dict(scope["headers"])), "own")

    def has_key(self, scope: Scope) -> bool:
        return self._is_known(_key_of(dict(scope["headers"])))

    def rights(self, scope: Scope) -> Rights:
        headers, has_key = dict(scope["headers"]), self.has_key(scope)
        return Rights(
            read=_permission(has_key or self._may_look_up(scope, headers)),
            own=_permission(has_key),
            write=_permission(_is_among(_key_of(headers), self._write_keys)),
        )

    def _may_look_up(self, scope: Scope, headers: dict[bytes, bytes]) -> bool:
        return not self._read_keys and (self._config.public or is_local(scope, headers))

    def _is_known(self, key: bytes | None) -> bool:
        return _is_among(key, self._read_keys + self._write_keys)

    def _check_key(self, key: bytes | None, need: Need) -> None:
        if key is None:
            raise KeyNeededError("this needs a key", request="send it as `Authorization: Bearer KEY`", need=need)
        if not self._is_known(key):
            raise KeyNeededError("this key is not one of the server's", code="wrong-key", need=need)
        if need == "write" and not _is_among(key, self._write_keys):
            raise ReadOnlyKeyError("this key may only read")

    def _count(self, client: object, limit: int) -> None:
        window, elapsed = divmod(int(time.monotonic()), RATE_WINDOW_SECONDS)
        if window != self._window:
            self._window, self._requests = window, Counter()
        self._requests[client] += 1
        if self._requests[client] > limit:
            raise BusyError(f"over {limit} requests a minute; slow down", RATE_WINDOW_SECONDS - elapsed)


def _permission(is_allowed: bool) -> Permission:
    return "allowed" if is_allowed else "needs-key"


def _key_of(headers: dict[bytes, bytes]) -> bytes | None:
    scheme, _, token = headers.get(b"authorization", b"").partition(b" ")
    return _digest(token.strip()) if scheme.lower() == b"bearer" and token.strip() else None


def _digest(key: bytes) -> bytes:
    """Digests have one length, so comparing them does not tell a key's."""
    return hashlib.sha256(key).digest()


def _is_among(key: bytes | None, keys: list[bytes]) -> bool:
    return key is not None and sum(hmac.compare_digest(key, known) for known in keys) > 0
