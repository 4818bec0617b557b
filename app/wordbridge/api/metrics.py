"""Prometheus metrics. With several processes, each writes its counts to a shared folder, and any can report the sum.

The library's own multiprocess mode maps sparse files, and so kills a process when their disk is full.
"""

import os
import threading
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from prometheus_client import REGISTRY, CollectorRegistry, Counter, Histogram, disable_created_metrics, generate_latest
from prometheus_client.metrics_core import GaugeMetricFamily, Metric
from prometheus_client.parser import text_string_to_metric_families

from wordbridge.jobs.runners import Runner
from wordbridge.jobs.turns import Turns
from wordbridge.store.files import read_replaceable

disable_created_metrics()  # type: ignore[no-untyped-call]
_COUNTS = CollectorRegistry()
_REQUESTS = Counter("wordbridge_requests", "HTTP requests.", ["method", "route", "status"], registry=_COUNTS)
_SECONDS = Histogram(
    "wordbridge_request_seconds",
    "Time to answer.",
    ["route"],
    buckets=(0.001, 0.005, 0.025, 0.1, 0.5, 2.5, 10),
    registry=_COUNTS,
)
CACHE = Counter("wordbridge_cache", "Searches looked for in the cache.", ["result"], registry=_COUNTS)
_SHARING = threading.Lock()


@cache
def _series(method: str, route: str, status: int) -> tuple[Counter, Histogram]:
    return _REQUESTS.labels(method, route, status), _SECONDS.labels(route)


def observe(method: str, route: str, status: int, seconds: float) -> None:
    requests, durations = _series(method if method in ("GET", "HEAD", "POST", "DELETE") else "other", route, status)
    requests.inc()
    durations.observe(seconds)


def share(folder: Path) -> bytes:
    """Returns this process's counts, and writes them where the others read them, if there is room."""
    with _SHARING:
        counts = generate_latest(_COUNTS)
        with suppress(OSError):
            partial = folder / f"{os.getpid()}.partial"
            partial.write_bytes(counts)
            partial.replace(partial.with_suffix(".counts"))
    return counts


def exposition(folder: Path | None, turns: Turns, runner: Runner) -> bytes:
    """Returns the text of `/metrics`."""
    families: list[Metric] = [
        GaugeMetricFamily("wordbridge_workers", "Workers that are alive to take jobs.", runner.count_workers()),
        GaugeMetricFamily("wordbridge_queued_jobs", "Jobs that wait for a worker.", len(turns.queued())),
    ]
    if folder is None:
        families += [*_COUNTS.collect(), *REGISTRY.collect()]
    else:
        others = [read_replaceable(path) for path in folder.glob("*.counts") if path.stem != str(os.getpid())]
        families += _summed([share(folder), *others])
    return generate_latest(_Collected(families))


def _summed(texts: list[bytes]) -> Iterator[Metric]:
    families: dict[str, Metric] = {}
    sums = defaultdict[str, defaultdict[tuple[str, tuple[tuple[str, str], ...]], float]](lambda: defaultdict(float))
    for text in texts:
        for family in text_string_to_metric_families(text.decode()):
            families[family.name] = Metric(family.name, family.documentation, family.type)
            for sample in family.samples:
                sums[family.name][sample.name, tuple(sample.labels.items())] += sample.value
    for family in families.values():
        for (name, labels), value in sums[family.name].items():
            family.add_sample(name, dict(labels), value)
        yield family


@dataclass
class _Collected:
    families: list[Metric]

    def collect(self) -> Iterable[Metric]:
        return self.families
