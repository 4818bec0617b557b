"""Caches searches in Redis or in the process. Keys hold the version, so nothing is ever stale."""

import logging
import threading
import time
from collections.abc import Callable, Sequence
from typing import Any, Protocol

import numpy as np
from cachetools import LRUCache
from xxhash import xxh3_64_digest, xxh3_128_hexdigest

from wordbridge.api.metrics import CACHE
from wordbridge.retrieval.ranking import Asked, Hits, Search, Searcher

log = logging.getLogger("wordbridge.cache")

MEMORY_BYTES = 2**25
REDIS_TIMEOUT_SECONDS = 0.1
REDIS_PAUSE_SECONDS = 2.0
REDIS_LIFETIME_SECONDS = 24 * 3600
# Larger searches are not cached, because they would evict the entries that other requests use.
MAX_CACHED_WORDS = 256


class Cache(Protocol):
    def get(self, keys: list[str]) -> list[bytes | None]: ...

    def put(self, entries: dict[str, bytes]) -> None: ...


class MemoryCache:
    def __init__(self) -> None:
        self._entries: LRUCache[str, bytes] = LRUCache(MEMORY_BYTES, lambda value: len(value) + 256)
        self._lock = threading.Lock()

    def get(self, keys: list[str]) -> list[bytes | None]:
        with self._lock:
            return [self._entries.get(key) for key in keys]

    def put(self, entries: dict[str, bytes]) -> None:
        with self._lock:
            self._entries.update(entries)


class RedisCache:
    """A cache in Redis. Every error counts as a miss, and Redis is then not asked for a moment."""

    def __init__(self, url: str) -> None:
        from wordbridge.jobs.redis_client import connect, describe_redis_error

        self._redis = connect(url, REDIS_TIMEOUT_SECONDS)
        self._describe_error, self._paused_until = describe_redis_error, 0.0

    def get(self, keys: list[str]) -> list[bytes | None]:
        return self._attempt(lambda: self._redis.mget(keys)) or [None] * len(keys)

    def put(self, entries: dict[str, bytes]) -> None:
        pipeline = self._redis.pipeline(transaction=False)
        for key, value in entries.items():
            pipeline.set(key, value, ex=REDIS_LIFETIME_SECONDS)
        self._attempt(pipeline.execute)

    def _attempt(self, command: Callable[[], Any]) -> Any:
        if time.monotonic() < self._paused_until:
            return None
        try:
            return command()
        except Exception as error:
            self._paused_until = time.monotonic() + REDIS_PAUSE_SECONDS
            CACHE.labels("error").inc()
            log.warning("the cache %s. Searching without it", self._describe_error(error))
            return None


def cached(cache: Cache, searcher: Searcher) -> Searcher:
    def search_cached(search: Search, rows: Sequence[Asked]) -> list[Hits]:
        if len(rows) > MAX_CACHED_WORDS:
            return searcher(search, rows)
        keys = {row: f"wordbridge:{search.key}:{_key_part(row)}" for row in rows}
        stored = zip(keys.items(), cache.get(list(keys.values())), strict=True)
        found = {row: hits for (row, key), value in stored if (hits := _unpacked(key, value)) is not None}
        missing = [row for row in keys if row not in found]
        CACHE.labels("hit").inc(len(found))
        CACHE.labels("miss").inc(len(missing))
        if missing:
            found.update(zip(missing, searcher(search, missing), strict=True))
            cache.put({keys[row]: _packed(keys[row], found[row]) for row in missing})
        return [found[row] for row in rows]

    return search_cached


def _key_part(asked: Asked) -> object:
    """Returns a row's number, or a hash of a word, so that no user's word is in a cache key."""
    return asked if isinstance(asked, int) else xxh3_128_hexdigest(asked.encode(errors="surrogatepass"))


def _packed(key: str, hits: Hits) -> bytes:
    return xxh3_64_digest(key.encode() + hits.tobytes()) + hits.tobytes()


def _unpacked(key: str, value: bytes | None) -> Hits | None:
    """Returns the cached hits, or None if the value is missing or another program wrote it."""
    if not value or value[:8] != xxh3_64_digest(key.encode() + value[8:]):
        return None
    return np.frombuffer(value, np.int32, offset=8).reshape(-1, 4)
