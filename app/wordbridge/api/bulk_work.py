"""What a bulk process does with a task. It writes the reply into a folder, for as long as the server wants it."""

import os
import tempfile
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path

from wordbridge import limits
from wordbridge.errors import TooLargeError
from wordbridge.retrieval.ranking import Asked, Hits, Search
from wordbridge.store.home import Store
from wordbridge.translate.catalog import Catalog

BODY, REPLY, WANTED = "body", "reply", "wanted"
LOOK_SECONDS = 0.05
# Requests are refused on an estimate of their searches. This stops those that the estimate misses.
MAX_SEARCHES = 2 * limits.BATCH_SEARCHES

# Takes a catalog and its own arguments, and gives the reply in pieces.
Task = Callable[..., Iterable[bytes]]


def too_many_searches() -> TooLargeError:
    return TooLargeError(
        f"a request may need at most {limits.BATCH_SEARCHES:,} searches, as for a guess, a retrieval rule, "
        "a large k, or looking back under a rule; use POST /jobs/induce"
    )


class _Budget:
    left = 0

    def __call__(self, search: Search, asked: Sequence[Asked]) -> list[Hits]:
        self.left -= len(asked)
        if self.left < 0:
            raise too_many_searches()
        return search.run(asked)


@cache
def _opened(home: Path, gpu: bool) -> tuple[Catalog, _Budget]:
    with suppress(PermissionError):
        os.nice(10)  # Lookups come first.
    budget = _Budget()
    return Catalog(Store(home), budget, gpu), budget


def perform(home: Path, gpu: bool, folder: Path, task: Task, arguments: tuple[object, ...]) -> None:
    catalog, budget = _opened(home, gpu)
    budget.left, tempfile.tempdir = MAX_SEARCHES, str(folder)
    catalog.refresh(only_open=True)
    catalog.refresh_glossaries()
    body = [(folder / BODY).read_bytes()] if (folder / BODY).exists() else []
    with (folder / REPLY).open("wb") as reply:
        looked = 0.0
        for piece in task(catalog, *arguments, *body):
            reply.write(piece)
            if time.monotonic() > looked + LOOK_SECONDS:
                looked = time.monotonic()
                if not (folder / WANTED).exists():
                    return
