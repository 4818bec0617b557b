"""Joins concurrent searches into one: FAISS reads the whole index whether for one word or for thirty."""

import threading
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor

from wordbridge.retrieval.ranking import Asked, Hits, Search

MAX_JOINED_WORDS = 64


class Batcher:
    """Joins searches. While one runs, the waiting searches of each kind are collected, and then run as one."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._waiting: dict[str, tuple[list[Asked], Future[list[Hits]]]] = {}
        self._searching, self._ranking = ThreadPoolExecutor(1, "search"), ThreadPoolExecutor(1, "ranking")

    def __call__(self, search: Search, rows: Sequence[Asked]) -> list[Hits]:
        if len(rows) > MAX_JOINED_WORDS:
            return search.run(rows)
        with self._lock:
            if search.key not in self._waiting:
                # A word with stored candidates takes a tenth of a search's time, and must not wait behind searches.
                worker = self._ranking if search.work == "rankings" else self._searching
                self._waiting[search.key] = [], worker.submit(self._run, search)
            batch, results = self._waiting[search.key]
            start = len(batch)
            batch += rows
        return results.result()[start : start + len(rows)]

    def _run(self, search: Search) -> list[Hits]:
        with self._lock:
            batch, _ = self._waiting.pop(search.key)
        return search.run(batch)
