"""What a bulk process does with a task. It writes the reply into a file, for as long as the server wants it."""

import gc
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

from wordbridge import budget, limits
from wordbridge.api.catalogs import Catalogs
from wordbridge.flows.child import lower_priority
from wordbridge.retrieval.ranking import Asked, Hits, Search
from wordbridge.store.home import Store
from wordbridge.store.shelf import Shelf, Version
from wordbridge.system import is_closed

LOOK_SECONDS = 0.05
SEARCHES_AT_ONCE = 1024
# Beyond what a request asks for, it reads further down for rejections and lemmas, looks back, and answers parts.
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
    stand_ins: dict[Shelf, Version]
    task: Task
    arguments: tuple[object, ...]


class _UnwantedError(Exception):
    """The client has gone."""


def _search_in_steps(search: Search, asked: Sequence[Asked]) -> list[Hits]:
    found = []
    for first in range(0, len(asked), SEARCHES_AT_ONCE):
        budget.charge("searches", 0)  # Paid for already, but the client may have gone since.
        found += search.run(asked[first : first + SEARCHES_AT_ONCE])
    return found


def collect_rarely() -> None:
    """A bulk answer is many objects without cycles; collecting among them takes longer than making them."""
    gc.freeze()
    gc.set_threshold(500_000)


@cache
def _opened(home: Path, gpu: bool) -> Catalogs:
    lower_priority()
    collect_rarely()
    return Catalogs(Store(home), _search_in_steps, gpu)


def perform(order: Order, reply: int, wanted: int) -> None:
    """Writes a task's pieces to the file `reply`, until the server closes its end of the pipe `wanted`."""
    looked = 0.0

    def check_is_wanted() -> None:
        nonlocal looked
        if time.monotonic() > looked + LOOK_SECONDS:
            looked = time.monotonic()
            if is_closed(wanted):
                raise _UnwantedError

    catalogs = _opened(order.store.root, order.gpu)
    catalogs.forget_deleted()
    catalog = catalogs.public if order.is_public else catalogs.of(order.store.project)
    catalogs.refresh_now(catalog, order.stand_ins)
    budget.CURRENT.set(budget.Budget(BULK_WORK, check_is_wanted))
    with open(reply, "wb", closefd=False) as file, suppress(_UnwantedError):
        for piece in order.task(catalog, *order.arguments):
            file.write(piece)
            check_is_wanted()
