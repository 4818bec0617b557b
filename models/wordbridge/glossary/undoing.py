"""Which changes are in effect, and which of them can be taken back.

A change, its undo, the undo of that, and so on, form a chain. Each link reverses the one before it. So a change is in
effect if an even number of links follow it, and it is taken back by reversing its chain's last link.
"""

import sqlite3
from collections import defaultdict
from typing import NamedTuple

from wordbridge.glossary.entries import TermPair


class Obstacle(NamedTuple):
    """A later change, and one of the entries that it shares with the change to be undone."""

    change: int
    terms: TermPair


class UndoChains:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        # Each change's whole chain. A change that has never been undone is not listed.
        self._chains: dict[int, list[int]] = {}
        for undoing, undone in db.execute("SELECT id, undoes FROM changes WHERE undoes IS NOT NULL ORDER BY id"):
            chain = self._chains[undoing] = self._chains.setdefault(undone, [undone])
            chain.append(undoing)

    def is_in_effect(self, change: int) -> bool:
        chain = self._chain(change)
        return (len(chain) - chain.index(change)) % 2 == 1

    def last_link(self, change: int) -> int:
        return self._chain(change)[-1]

    def latest_in_effect(self) -> int | None:
        """Returns the latest change that is in effect, and is not an undo."""
        edits = self._db.execute("SELECT id FROM changes WHERE undoes IS NULL ORDER BY id DESC")
        return next((number for (number,) in edits if self.is_in_effect(number)), None)

    def obstacle(self, change: int) -> Obstacle | None:
        """Returns the latest change that has touched the same entries since, and has not been reversed."""
        touching = self._db.execute(
            "SELECT change, first, second FROM steps WHERE change > :last "
            "AND (first, second) IN (SELECT first, second FROM steps WHERE change = :last) GROUP BY change",
            {"last": self.last_link(change)},
        )
        links = defaultdict[int, list[Obstacle]](list)
        for later, first, second in touching:
            links[self._chain(later)[0]].append(Obstacle(later, (first, second)))
        return max((max(found) for found in links.values() if len(found) % 2 == 1), default=None)

    def _chain(self, change: int) -> list[int]:
        return self._chains.get(change) or [change]
