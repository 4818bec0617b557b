"""One pair's glossary, in SQLite. Its rollback journal, unlike WAL, works when machines share a store."""

import secrets
import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime
from typing import Any

from wordbridge.errors import ConflictError, DamagedError, InputError, NotFoundError, UnavailableError
from wordbridge.formats.statuses import State
from wordbridge.glossary.entries import Change, Edit, GlossaryEntry, Step
from wordbridge.spelling.matching import skeleton
from wordbridge.store.files import sync, write_atomically
from wordbridge.store.home import Store

SCHEMA_VERSION = 1
WAIT_SECONDS = 60.0
SHOWN_STEPS = 20
# `first` is the term of the language whose name sorts first. The keys are skeletons.
_SCHEMA = f"""
CREATE TABLE entries (
    first TEXT NOT NULL, second TEXT NOT NULL, state TEXT NOT NULL CHECK (state IN ('approved', 'rejected')),
    note TEXT NOT NULL, time TEXT NOT NULL, first_key TEXT NOT NULL, second_key TEXT NOT NULL, UNIQUE (first, second)
);
CREATE TABLE changes (
    id INTEGER PRIMARY KEY, tag TEXT NOT NULL, time TEXT NOT NULL, action TEXT NOT NULL, undoes INTEGER UNIQUE
);
CREATE TABLE steps (
    change INTEGER NOT NULL REFERENCES changes, first TEXT NOT NULL, second TEXT NOT NULL,
    old_state TEXT, old_note TEXT, old_time TEXT, state TEXT, note TEXT,
    first_key TEXT NOT NULL, second_key TEXT NOT NULL
);
CREATE INDEX steps_by_change ON steps (change);
PRAGMA user_version = {SCHEMA_VERSION}
"""
_ABSENT = None, None, None

Terms = tuple[str, str]
Value = tuple[Any, Any, Any]  # State, note and time.


class Glossary:
    """Seen from `source` to `target`. Each call has a connection of its own, so threads may share it."""

    def __init__(self, store: Store, source: str, target: str) -> None:
        self._store, self.source, self.target = store, source, target
        self.path, self._way = store.glossary_path(source, target), 1 if source < target else -1
        self._mark = store.glossary_mark(source, target)
        self.title = "the glossary of {}/{}".format(*sorted((source, target)))

    @classmethod
    def open(cls, store: Store, source: str, target: str) -> "Glossary":
        """Refuses a mistyped name, under which the user's work would never be used."""
        if source == target:
            raise InputError("the two languages are the same; a glossary is between two")
        if not store.glossary_path(source, target).exists():
            for name in (source, target):
                store.language(name)
        return cls(store, source, target)

    def entries(
        self, offset: int = 0, limit: int = -1, state: State | None = None, search: str = "", newest: bool = False
    ) -> tuple[int, list[GlossaryEntry]]:
        """How many match, and a page of them, in the order in which they were made."""
        where = (
            "FROM entries WHERE state = coalesce(:state, state) AND (instr(first_key, :key) OR instr(second_key, :key))"
        )
        given = {"state": state, "key": skeleton(search), "offset": offset, "limit": limit}
        order = "time DESC, rowid DESC" if newest else "rowid"
        with self.reading() as db:
            rows = db.execute(
                f"SELECT first, second, state, note, time {where} ORDER BY {order} LIMIT :limit OFFSET :offset", given
            )
            found = [GlossaryEntry(*self._turned(row), *row[2:]) for row in rows]
            return db.execute(f"SELECT count(*) {where}", given).fetchone()[0], found

    def apply(self, edits: Iterable[Edit], action: str = "edit", dry_run: bool = False) -> Change:
        """All or none, as one change that can be undone. Of two edits of one entry, the later counts."""
        wanted = {self._turned(edit): edit for edit in map(Edit.cleaned, edits)}
        with self.reading() if dry_run else self._writing() as db:
            now, moves = _now(), {}
            for terms, edit in wanted.items():
                old = _value(db, terms)
                new = edit.state, (old[1] or "") if edit.note is None else edit.note, now
                moves[terms] = old, _ABSENT if edit.state == "removed" else new
            return self._record(db, moves, action, None, dry_run)

    def undo(self, change: int | None = None) -> Change:
        """By default, the latest change that stands. An undoing is itself a change."""
        with self._writing() as db:
            standing = "id NOT IN (SELECT undoes FROM changes WHERE undoes IS NOT NULL)"
            if change is None:
                (change,) = db.execute(f"SELECT max(id) FROM changes WHERE undoes IS NULL AND {standing}").fetchone()
                if change is None:
                    raise ConflictError(f"{self.title} has no change to undo")
            elif not db.execute(f"SELECT 1 FROM changes WHERE id = ? AND {standing}", [change]).fetchone():
                raise NotFoundError(f"{self.title} has no change {change} that still stands; see its history")
            steps = "SELECT first, second, old_state, old_note, old_time, state, note FROM steps WHERE change = ?"
            moves = {}
            for step in db.execute(steps, [change]).fetchall():
                moves[step[:2]] = _value(db, step[:2]), step[2:5]
                if moves[step[:2]][0][:2] != step[5:]:
                    raise ConflictError(
                        f"the entry {' / '.join(self._turned(step))} has been changed since; undo that first"
                    )
            return self._record(db, moves, f"undo {change}", change, False)

    def history(self, offset: int = 0, limit: int = 20) -> list[Change]:
        """Newest first."""
        with self.reading() as db:
            changes = db.execute(
                "SELECT id, time, action, EXISTS (SELECT 1 FROM changes later WHERE later.undoes = changes.id) "
                "FROM changes ORDER BY id DESC LIMIT ? OFFSET ?",
                [limit, offset],
            ).fetchall()
            steps = "SELECT first, second, old_state, state FROM steps WHERE change = ?"
            return [
                self._described(number, time, action, db.execute(steps, [number]), 0, bool(undone))
                for number, time, action, undone in changes
            ]

    def verify(self) -> int:
        """Returns the number of entries. They must be what the history leads to."""
        with self.reading() as db:
            (finding,) = db.execute("PRAGMA integrity_check(1)").fetchone()
            if finding != "ok":
                raise self._damaged(" ".join(finding.split()))
            steps = db.execute("SELECT first, second, state, note FROM steps ORDER BY rowid")
            replayed = {step[:2]: step[2:] for step in steps}
            held = {row[:2]: row[2:] for row in db.execute("SELECT first, second, state, note FROM entries")}
            if held != {terms: value for terms, value in replayed.items() if value[0]}:
                raise self._damaged("its entries are not what its history leads to")
            return len(held)

    def exists(self) -> bool:
        """Whether the glossary has ever been written. Raises if it has, and its file is gone."""
        # In this order, since a new glossary's file is there before its mark.
        is_marked = self._mark.exists()
        if self.path.exists():
            if not is_marked:
                self._leave_mark()
            return True
        if is_marked:
            raise self.missing()
        return False

    def absence(self) -> DamagedError | None:
        """Returns the error that `exists` would raise."""
        return self.missing() if self._mark.exists() and not self.path.exists() else None

    def missing(self) -> DamagedError:
        return DamagedError(
            f"{self.title} is missing; restore glossaries/{self.path.name} from a copy, or delete "
            f"known-glossaries/{self._mark.name} to begin an empty one",
            code="glossary-missing",
            src=self.source,
            tgt=self.target,
        )

    def _leave_mark(self) -> None:
        with suppress(OSError):  # A store may be mounted read-only.
            self._mark.parent.mkdir(exist_ok=True)
            self._mark.touch()

    @contextmanager
    def reading(self, wait: float = WAIT_SECONDS) -> Iterator[sqlite3.Connection]:
        """One that was never written reads as empty."""
        if self.exists():
            with self._transaction("BEGIN", wait) as db:
                yield db
        else:
            with closing(sqlite3.connect(":memory:")) as db:
                db.executescript(_SCHEMA)
                yield db

    @contextmanager
    def _writing(self) -> Iterator[sqlite3.Connection]:
        if not self.exists():
            self._create()
        with self._transaction("BEGIN IMMEDIATE", WAIT_SECONDS) as db:
            yield db

    def _create(self) -> None:
        """Whole or not at all, so that an empty file is always damage."""
        with closing(sqlite3.connect(":memory:")) as db:
            db.executescript(_SCHEMA)
            empty = db.serialize()
        with self._store.lock():
            self.path.parent.mkdir(exist_ok=True)
            if not self.path.exists():
                write_atomically(self.path, empty)
                self._leave_mark()
                sync(self._store.home)

    @contextmanager
    def _transaction(self, begin: str, wait: float) -> Iterator[sqlite3.Connection]:
        address = f"{self.path.absolute().as_uri()}?mode=rw"
        with (
            self._named_errors(),
            closing(sqlite3.connect(address, timeout=wait, isolation_level=None, uri=True)) as db,
        ):
            # Without spilling, readers are kept out only while a large import commits.
            db.executescript(f"PRAGMA synchronous = EXTRA; PRAGMA cache_spill = OFF; {begin}")
            (version,) = db.execute("PRAGMA user_version").fetchone()
            if version > SCHEMA_VERSION:
                raise DamagedError(f"{self.title} was written by a later release; upgrade wordbridge")
            if not version:
                raise self._damaged("the file is empty, or not a glossary")
            yield db
            db.execute("COMMIT")

    @contextmanager
    def _named_errors(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            if getattr(error, "sqlite_errorcode", sqlite3.SQLITE_ERROR) & 0xFF in (
                sqlite3.SQLITE_CORRUPT,
                sqlite3.SQLITE_NOTADB,
                sqlite3.SQLITE_ERROR,
            ):
                raise self._damaged(str(error)[:100]) from error
            raise UnavailableError(
                f"{self.title} cannot be used now ({error}); nothing changed, so try again"
            ) from error

    def _damaged(self, reason: str) -> DamagedError:
        return DamagedError(f"{self.title} is damaged: {reason}; restore glossaries/{self.path.name} from a copy")

    def _record(
        self,
        db: sqlite3.Connection,
        moves: dict[Terms, tuple[Value, Value]],
        action: str,
        undoes: int | None,
        dry_run: bool,
    ) -> Change:
        real = {terms: (old, new) for terms, (old, new) in moves.items() if old[:2] != new[:2]}
        now, number = _now(), None
        if real and not dry_run:
            number = db.execute(
                "INSERT INTO changes VALUES (NULL, ?, ?, ?, ?)", [secrets.token_hex(4), now, action, undoes]
            ).lastrowid
            for terms, (old, new) in real.items():
                keys = list(map(skeleton, terms))
                db.execute(
                    "INSERT INTO steps VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", [number, *terms, *old, *new[:2], *keys]
                )
                if new[0] is None:
                    db.execute("DELETE FROM entries WHERE first = ? AND second = ?", terms)
                else:
                    db.execute(
                        "INSERT INTO entries VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT (first, second) "
                        "DO UPDATE SET state = excluded.state, note = excluded.note, time = excluded.time",
                        [*terms, *new, *keys],
                    )
        steps = ((*terms, old[0], new[0]) for terms, (old, new) in real.items())
        return self._described(number, now, action, steps, len(moves) - len(real), False)

    def _described(
        self, number: int | None, time: str, action: str, steps: Iterable[tuple[Any, ...]], unchanged: int, undone: bool
    ) -> Change:
        counts, shown = Counter[str](), []
        for step in steps:
            kind = "added" if step[2] is None else "removed" if step[3] is None else "changed"
            counts[kind] += 1
            if counts[kind] <= SHOWN_STEPS:
                shown.append(Step(*self._turned(step), *step[2:]))
        return Change(
            number, time, action, counts["added"], counts["changed"], counts["removed"], unchanged, undone, shown
        )

    def _turned(self, row: tuple[Any, ...]) -> Terms:
        """From the file's order of the two terms to the user's, or back."""
        return (row[0], row[1]) if self._way > 0 else (row[1], row[0])


def _value(db: sqlite3.Connection, terms: Terms) -> Value:
    return (
        db.execute("SELECT state, note, time FROM entries WHERE first = ? AND second = ?", terms).fetchone() or _ABSENT
    )


def _now() -> str:
    return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
