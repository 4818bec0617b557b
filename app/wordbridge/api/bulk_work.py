"""Runs a task in a bulk process. The reply is written to a file, until the server cancels the task."""

import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

from wordbridge import budget, limits
from wordbridge.api.catalogs import Catalogs
from wordbridge.api.garbage import collect_rarely
from wordbridge.flows.child import lower_priority
from wordbridge.retrieval.ranking import Asked, Hits, Search
from wordbridge.store.home import Store
from wordbridge.store.shelf import Shelf, Version
from wordbridge.system import is_closed

CANCEL_POLL_SECONDS = 0.05
SEARCHES_AT_ONCE = 1024
# This is more than a request may ask for, because rejections, lemmas, back translations and parts add work.
BULK_WORK = budget.Work(
    translations=10 * limits.BATCH_TRANSLATIONS,
    searches=2 * limits.BATCH_SEARCHES,
    guesses=limits.BATCH_SEARCHES,
    rankings=10 * limits.BATCH_WORDS,
)

# Takes a catalog and its own arguments, and gives the reply in pieces.
Task = Callable[..., Iterable[bytes]]


class Order(NamedTuple):
    store: Store
    is_public: bool
    gpu: bool
    fallback_versions: dict[Shelf, Version]
    task: Task
    arguments: tuple[object, ...]


class _CancelledError(Exception):
    """The client has gone."""


def _search_in_steps(search: Search, asked: Sequence[Asked]) -> list[Hits]:
    found = []
    for first in range(0, len(asked), SEARCHES_AT_ONCE):
        budget.charge("searches", 0)  # The searches are charged already, but the client may have gone since.
        found += search.run(asked[first : first + SEARCHES_AT_ONCE])
    return found


@cache
def _open_catalogs(home: Path, gpu: bool) -> Catalogs:
    lower_priority()
    collect_rarely()
    return Catalogs(Store(home), _search_in_steps, gpu)


def perform(order: Order, reply: int, cancel_pipe: int) -> None:
    """Writes a task's pieces to the file `reply`, until the server closes its end of the pipe `cancel_pipe`."""
    checked_at = 0.0

    def check_not_cancelled() -> None:
        nonlocal checked_at
        if time.monotonic() > checked_at + CANCEL_POLL_SECONDS:
            checked_at = time.monotonic()
            if is_closed(cancel_pipe):
                raise _CancelledError

    catalogs = _open_catalogs(order.store.root, order.gpu)
    catalogs.forget_deleted()
    catalog = catalogs.public if order.is_public else catalogs.of(order.store.project)
    catalogs.refresh_now(catalog, order.fallback_versions)
    budget.CURRENT.set(budget.Budget(BULK_WORK, check_not_cancelled))
    with open(reply, "wb", closefd=False) as file, suppress(_CancelledError):
        for piece in order.task(catalog, *order.arguments):
            file.write(piece)
            check_not_cancelled()
