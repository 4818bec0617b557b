"""Limits the work of one request.

Work is charged where it is done, just before it is done, so no route has to estimate it and none can escape it.
Outside a server there is no budget, and nothing is limited.
"""

from collections.abc import Callable
from contextvars import ContextVar
from typing import NamedTuple

from wordbridge.errors import TooLargeError


class Work(NamedTuple):
    translations: int  # Read or put together, whether or not they end up in the answer.
    searches: int  # Passes over a vocabulary.
    guesses: int  # A phrase is one, and so is each of its unknown parts.
    rankings: int  # Of words that the table lacks, but whose candidates are stored.


class OverBudgetError(TooLargeError):
    code = "too-much-work"


def over_budget(kind: str, limit: int) -> OverBudgetError:
    return OverBudgetError(
        f"this needs more than {limit:,} {kind}, which is the most for one request",
        request="ask for fewer words, or use POST /jobs/induce",
        kind=kind,
        limit=limit,
    )


class Budget:
    """Counts one request's work. `check` is called at each charge, and may raise to stop work that nobody waits for."""

    def __init__(self, allowed: Work, check: Callable[[], None] | None = None) -> None:
        self._allowed, self._check = allowed, check
        self._spent: dict[str, int] = {}

    def charge(self, kind: str, amount: int) -> None:
        spent = self._spent[kind] = self._spent.get(kind, 0) + amount
        if spent > (limit := getattr(self._allowed, kind)):
            raise over_budget(kind, limit)
        if self._check:
            self._check()

    @property
    def has_only_read(self) -> bool:
        """Whether the work so far needed no search, guess or ranking."""
        return not any(amount for kind, amount in self._spent.items() if kind != "translations")


CURRENT: ContextVar[Budget | None] = ContextVar("budget", default=None)


def charge(kind: str, amount: int) -> None:
    """Charges the current request for work of a kind that `Work` names. Raises if that is too much."""
    if budget := CURRENT.get():
        budget.charge(kind, amount)


def has_only_read() -> bool:
    """Returns whether the current request has so far only read tables. Outside a server, that is not known."""
    budget = CURRENT.get()
    return budget is not None and budget.has_only_read
