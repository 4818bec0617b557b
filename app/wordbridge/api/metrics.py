"""Prometheus metrics. With several workers, each writes to a shared folder and any can report the sum."""

import os
from functools import cache

from prometheus_client import REGISTRY, CollectorRegistry, Counter, Histogram, generate_latest, multiprocess

_REQUESTS = Counter("wordbridge_requests", "HTTP requests.", ["method", "route", "status"])
_SECONDS = Histogram(
    "wordbridge_request_seconds", "Time to answer.", ["route"], buckets=(0.001, 0.005, 0.025, 0.1, 0.5, 2.5, 10)
)
CACHE = Counter("wordbridge_cache", "Searches looked for in the cache.", ["result"])


@cache
def _series(method: str, route: str, status: int) -> tuple[Counter, Histogram]:
    return _REQUESTS.labels(method, route, status), _SECONDS.labels(route)


def observe(method: str, route: str, status: int, seconds: float) -> None:
    requests, durations = _series(method if method in ("GET", "HEAD", "POST", "DELETE") else "other", route, status)
    requests.inc()
    durations.observe(seconds)


def exposition() -> bytes:
    if "PROMETHEUS_MULTIPROC_DIR" not in os.environ:
        return generate_latest(REGISTRY)
    registry = CollectorRegistry()
    multiprocess.MultiProcessCollector(registry)  # type: ignore[no-untyped-call]
    return generate_latest(registry)
