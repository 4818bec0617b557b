"""Decides who a caller is, whether its request may go on, and which catalog the request gets."""

import os
import re
import time
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal, NamedTuple

from fastapi import Request
from pydantic import BaseModel, Field
from starlette.types import Scope

from wordbridge.api.callers import Proxies, is_local
from wordbridge.api.catalogs import Catalogs
from wordbridge.api.config import ServerConfig
from wordbridge.api.needs import RANKS, Need, need_of
from wordbridge.errors import BusyError, KeyNeededError, RoleError, WordbridgeError
from wordbridge.projects.keys import OWNER, digest_of
from wordbridge.projects.records import ProjectRecord, read_record
from wordbridge.store.home import DEFAULT_PROJECT, NAME_PATTERN, PROJECT_RECORD, Store, unknown_project
from wordbridge.translate.catalog import Catalog

RATE_WINDOW_SECONDS = 60
# A project's record is read again this often, because a network file system may report an old file status.
RECORD_SECONDS = 1.5
# What `need` says in an error, as `GET /access` names it.
_RIGHTS: dict[Need, str] = {"keyless": "read", "reader": "own"}

Permission = Literal["allowed", "needs-key"]


class Rights(BaseModel):
    read: Permission = Field(description="Lookups. With no key, only in what was made without documents.")
    own: Permission = Field(description="Reading the glossary, the jobs, and the pairs that have documents.")
    review: Permission = Field(description="Changing the glossary.")
    write: Permission = Field(description="Uploads, jobs, removing documents, and rollback.")
    role: Literal["reader", "reviewer", "manager", "owner"] | None = Field(description="Null without a valid key.")
    name: str | None = Field(description="The key's name.")
    project: str = Field(description="The project that the address names.", examples=[DEFAULT_PROJECT])
    base: str | None = Field(description="The project's base. Null without a valid key.")


@dataclass
class Caller:
    """Who sent a request. `name` is its key's name. `catalog` has all that the caller may open, or is None."""

    project: str
    role: Need
    name: str | None = None
    catalog: Catalog | None = None
    has_wrong_key: bool = False

    def may(self, need: Need) -> bool:
        return RANKS[self.role] >= RANKS[need]

    def require(self, need: Need) -> None:
        """Raises unless the caller has this role. No answer here depends on whether the project exists."""
        if self.may(need):
            return
        right = _RIGHTS.get(need, "write")
        if self.role == "reader":
            raise RoleError("this key may only read", code="read-only-key", role=need)
        if self.may("reader"):
            raise RoleError(f"this needs the role {need}, and this key is a {self.role}'s", role=need)
        if self.has_wrong_key:
            raise KeyNeededError("this key is not one of this project's", code="wrong-key", need=right)
        raise KeyNeededError("this needs a key", request="send it as `Authorization: Bearer KEY`", need=right)

    def rights(self) -> Rights:
        base = self.catalog and self.catalog.base
        needs: dict[str, Need] = {"read": "keyless", "own": "reader", "review": "reviewer", "write": "manager"}
        return Rights.model_validate(
            {right: "allowed" if self.may(need) else "needs-key" for right, need in needs.items()}
            | {"role": self.role if self.may("reader") else None, "name": self.name}
            | {"project": self.project, "base": base.store.project if base else None}
        )


class _CachedRecord(NamedTuple):
    record: ProjectRecord
    status: object
    good_until: float


class Access:
    def __init__(self, config: ServerConfig, catalogs: Catalogs) -> None:
        self._config, self._catalogs, self._proxies = config, catalogs, Proxies(config.trusted_proxies)
        # Keys are compared by their digests, so the time of a comparison reveals nothing about a key.
        self._server_keys: dict[str, Need] = {digest_of(key.encode()): "reader" for key in config.read_keys}
        self._server_keys |= {digest_of(key.encode()): "owner" for key in config.write_keys}
        self._records: dict[str, _CachedRecord] = {}
        self._window, self._requests = 0, Counter[object]()

    def authorize(self, scope: Scope, headers: dict[bytes, bytes], project: str) -> Caller:
        """Returns the caller, or raises if it may not send this request.

        A browser never adds a key by itself, so no other site can forge a request.
        """
        need, digest = need_of(scope["method"], scope["path"]), _digest_in(headers)
        # `/access` is open to all, but it tests a key.
        if need == "anyone" and scope["path"] != "/access":
            return Caller(project, "anyone")
        caller = self._with_key(digest, project) if digest else None
        if self._config.rate_limit:
            self._enforce_rate_limit(digest if caller else self._proxies.caller(scope), self._config.rate_limit)
        if caller is None:
            caller = Caller(project, "anyone", has_wrong_key=digest is not None)
            if project == DEFAULT_PROJECT and self._allows_keyless_lookups(scope, headers):
                caller.role, caller.catalog = "keyless", self._catalogs.public
        caller.require(need)
        return caller

    def _with_key(self, digest: str, project: str) -> Caller | None:
        """Returns None unless the key is the server's, or the project's own."""
        if role := self._server_keys.get(digest):
            record = None if project == DEFAULT_PROJECT else self._record(project)
            return Caller(project, role, OWNER if role == "owner" else None, self._catalogs.of(project, record))
        record = None
        with suppress(WordbridgeError, OSError):
            record = self._record(project)
        if record and (key := record.keys.get(digest)):
            return Caller(project, key.role, key.name, self._catalogs.of(project, record))
        return None

    def _record(self, project: str) -> ProjectRecord:
        known = self._records.get(project)
        if known is None and not re.fullmatch(NAME_PATTERN, project):
            raise unknown_project(project)
        folder = "" if project == DEFAULT_PROJECT else f"/projects/{project}"
        try:
            found = os.stat(f"{self._config.home}{folder}/{PROJECT_RECORD}")  # noqa: PTH116
            status: object = found.st_ino, found.st_mtime_ns, found.st_size
        except OSError:
            status = None
        if known is None or known.status != status or time.monotonic() > known.good_until:
            record = read_record(Store(self._config.home, project))
            known = self._records[project] = _CachedRecord(record, status, time.monotonic() + RECORD_SECONDS)
        return known.record

    def _allows_keyless_lookups(self, scope: Scope, headers: dict[bytes, bytes]) -> bool:
        return not self._config.read_keys and (self._config.public or is_local(scope, headers))

    def _enforce_rate_limit(self, client: object, limit: int) -> None:
        window, elapsed = divmod(int(time.monotonic()), RATE_WINDOW_SECONDS)
        if window != self._window:
            self._window, self._requests = window, Counter()
        self._requests[client] += 1
        if self._requests[client] > limit:
            raise BusyError(f"over {limit} requests a minute; slow down", RATE_WINDOW_SECONDS - elapsed)


def _digest_in(headers: dict[bytes, bytes]) -> str | None:
    scheme, _, token = headers.get(b"authorization", b"").partition(b" ")
    return digest_of(token.strip()) if scheme.lower() == b"bearer" and token.strip() else None


def caller_of(request: Request) -> Caller:
    caller: Caller = request.scope["caller"]
    return caller


def catalog_of(request: Request) -> Catalog:
    """Returns all that the caller can open. A route has no other way to a project."""
    caller = caller_of(request)
    if caller.catalog is None:
        raise KeyNeededError("this needs a key")
    return caller.catalog


def store_of(request: Request) -> Store:
    """Returns the project's files, which are never for a caller with no key."""
    caller_of(request).require("reader")
    return catalog_of(request).store
