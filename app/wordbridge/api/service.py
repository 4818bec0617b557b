"""The state that a server's routes share, and the threads that keep it current."""

import logging
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from fastapi import FastAPI, Request
from fastapi.concurrency import run_in_threadpool

from wordbridge.api import metrics
from wordbridge.api.access import Access
from wordbridge.api.batching import Batcher
from wordbridge.api.bulk_pool import BulkPool
from wordbridge.api.cache import MemoryCache, RedisCache, cached
from wordbridge.api.catalogs import Catalogs
from wordbridge.api.config import ServerConfig
from wordbridge.errors import WordbridgeError
from wordbridge.glossary.following import STALE_SECONDS
from wordbridge.jobs.runners import LocalRunner, Runner
from wordbridge.jobs.turns import Turns
from wordbridge.projects.records import all_projects
from wordbridge.store.home import Store

log = logging.getLogger("wordbridge.server")

REFRESH_SECONDS = 1.0


class Service:
    def __init__(self, config: ServerConfig) -> None:
        self.config, self._store = config, Store(config.home)
        cache = RedisCache(config.redis_url) if config.redis_url else MemoryCache()
        self.catalogs = Catalogs(self._store, cached(cache, Batcher()), config.gpu_indexes)
        self.access = Access(config, self.catalogs)
        self.bulk_pool = BulkPool(config)
        self.turns = Turns(self._store)
        self.runner: Runner = LocalRunner(self.turns, config.machine)
        if config.queue_url:
            from wordbridge.jobs.queue import QueueRunner

            self.runner = QueueRunner(self.turns, config.queue_url)
        self.store_error: str | None = None
        self._stopping, self._logged = threading.Event(), set[str]()

    @asynccontextmanager
    async def running(self, app: FastAPI) -> AsyncIterator[None]:
        """Runs the background threads while the server is up.

        Pairs are verified in the background. A request for a pair that is not open yet waits for only that pair.
        """
        threads = [
            threading.Thread(target=self._follow_store, daemon=True),
            threading.Thread(target=self._follow_glossaries, daemon=True),
            threading.Thread(target=self.runner.run_in_background, args=(self._stopping,), daemon=True),
        ]
        for thread in threads:
            thread.start()
        yield
        self._stopping.set()
        for thread in threads:
            await run_in_threadpool(thread.join, 5)

    def _follow_store(self) -> None:
        self._refresh()
        with suppress(OSError, WordbridgeError):  # The store may be read-only.
            for project in all_projects(self._store):
                project.remove_abandoned_builds()  # A server that was killed may have left half an upload.
        while not self._stopping.wait(REFRESH_SECONDS):
            self._refresh()
            if self.config.metrics_folder:
                metrics.share(self.config.metrics_folder)

    def _follow_glossaries(self) -> None:
        """Refreshes the glossaries so often that a lookup seldom has to.

        It has its own thread, because checking the versions can take seconds.
        """
        while not self._stopping.wait(STALE_SECONDS / 2):
            self.catalogs.refresh_glossaries()

    def _refresh(self) -> None:
        try:
            problems = {problem.message for problem in self.catalogs.refresh()}
            for problem in sorted(problems - self._logged):
                log.error("%s", problem)
            self.store_error, self._logged = None, problems
        except Exception as error:  # What is open goes on being served.
            if self.store_error is None:
                log.exception("cannot read the store")
            self.store_error = getattr(error, "strerror", None) or type(error).__name__


def service_of(request: Request) -> Service:
    service: Service = request.app.state.service
    return service
