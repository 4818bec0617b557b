"""One pair's glossary, in SQLite. Its rollback journal, unlike WAL, works when machines share a store."""

import getpass
import os
import sqlite3
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from typing import Any, NamedTuple
from urllib.parse import quote

import orjson
from xxhash import xxh3_128_hexdigest

from wordbridge.analysis.codes import is_known_code
from wordbridge.analysis.matching import respellings, skeleton
from wordbridge.errors import ConflictError, DamagedError, InputError, NotFoundError, UnavailableError
from wordbridge.glossary.entries import Change, Edit, EntryState, GlossaryEntry, TermPair
from wordbridge.glossary.expectations import Expected, check_expected
from wordbridge.glossary.moves import (
    Move,
    change_of_moves,
    moves_of,
    now,
    parsed_fields,
    recorded_moves,
    value_of,
    write,
)
from wordbridge.glossary.undoing import UndoChains
from wordbridge.projects.records import base_of
from wordbridge.store.files import write_atomically
from wordbridge.store.home import Store
from wordbridge.store.migrations.glossary import SCHEMA_VERSION, upgrade, view_as_upgraded
from wordbridge.system import sync

WAIT_SECONDS = 60.0
SHOWN_STEPS = 20
REMEMBERED_IMPORTS = 10
IMPORT_ACTION = "import "
# The header of a SQLite file counts its changes.
_HEADER_BYTES = 100
# `first` is the term of the language whose name sorts first. The keys are skeletons, and `fields` is JSON or empty.
# An entry's place is its rowid. A change `reorders` if it puts an entry anywhere but at the end.
# A change's `tag` is random, or else the hash of its writer's idempotency key.
# A word that is not a term has the state `ignored`, and an empty string for the other language.
_SCHEMA = f"""
CREATE TABLE entries (
    first TEXT NOT NULL, second TEXT NOT NULL, state TEXT NOT NULL,
    note TEXT NOT NULL, time TEXT NOT NULL, first_key TEXT NOT NULL, second_key TEXT NOT NULL,
    fields TEXT NOT NULL DEFAULT '', UNIQUE (first, second)
);
CREATE TABLE changes (
    id INTEGER PRIMARY KEY, tag TEXT NOT NULL, time TEXT NOT NULL, action TEXT NOT NULL, undoes INTEGER UNIQUE,
    reorders INTEGER NOT NULL DEFAULT 0, author TEXT
);
CREATE TABLE steps (
    change INTEGER NOT NULL REFERENCES changes, first TEXT NOT NULL, second TEXT NOT NULL,
    old_state TEXT, old_note TEXT, old_time TEXT, state TEXT, note TEXT,
    first_key TEXT NOT NULL, second_key TEXT NOT NULL,
    old_fields TEXT NOT NULL DEFAULT '', fields TEXT NOT NULL DEFAULT '', old_place INTEGER
);
CREATE INDEX steps_by_change ON steps (change);
PRAGMA user_version = {SCHEMA_VERSION}
"""
_ENTRY = "first, second, state, note, time, fields"
_SHORT_TAG = "substr(tag, 1, 8)"
_IS_PAIR = "first != '' AND second != ''"

# Gives the entry of two terms as it is now, or None.
Lookup = Callable[[TermPair], GlossaryEntry | None]


class Revision(NamedTuple):
    """A glossary's state after one change. The tag is random, so no other glossary has the same revision."""

    change: int
    tag: str


class Glossary:
    """A pair's glossary, seen from `source` to `target`.

    Each call has a connection of its own, so threads may share it.

    Changes are recorded under the name of the `author`, and by default under that of the process's account.
    """

    def __init__(self, store: Store, source: str, target: str, author: str | None = None) -> None:
        self.store, self.source, self.target, self._author = store, source, target, author
        self.path, self._way = store.glossary_path(source, target), 1 if source < target else -1
        self._mark = store.glossary_mark(source, target)
        self.title = "the glossary of {}/{}".format(*sorted((source, target)))

    @classmethod
    def open(cls, store: Store, source: str, target: str, author: str | None = None) -> "Glossary":
        """Opens a glossary of known languages. A mistyped name is refused, since its entries would never be used."""
        if source == target:
            raise InputError("the two languages are the same; a glossary is between two")
        for name in _unknown_languages(store, source, target):
            store.check_language_is_known(name)
        return cls(store, source, target, author)

    @classmethod
    def open_or_begin(cls, store: Store, source: str, target: str, author: str | None = None) -> "Glossary":
        """Opens a glossary as `open` does, but also accepts a new name that begins with a known language code."""
        for name in _unknown_languages(store, source, target):
            if not is_known_code(name):
                raise NotFoundError(
                    f"{name} is no language of the store, and no known language code; use one such as en or pt-br",
                    code="unknown-language",
                    language=name,
                )
        return cls.open(store, source, target) if source == target else cls(store, source, target, author)

    @property
    def author(self) -> str | None:
        return self._author or _account_name()

    def entries(
        self, offset: int = 0, limit: int = -1, state: EntryState | None = None, search: str = "", newest: bool = False
    ) -> tuple[int, list[GlossaryEntry]]:
        """Returns how many entries match, and a page of them, in the order in which they were made.

        Only the state `ignored` gives the source language's words that are not terms. Any other gives pairs.
        """
        if state == "ignored":
            kind = f"{'second' if self._way > 0 else 'first'} = ''"
        else:
            kind = f"{_IS_PAIR} AND state = coalesce(:state, state)"
        keys = {f"key{number}": skeleton(one) for number, one in enumerate([search, *respellings(search)])}
        has_key = " OR ".join(f"instr(first_key, :{name}) OR instr(second_key, :{name})" for name in keys)
        where = f"FROM entries WHERE {kind} AND ({has_key})"
        given = {"state": state, "offset": offset, "limit": limit, **keys}
        order = "time DESC, rowid DESC" if newest else "rowid"
        with self.reading() as db:
            rows = db.execute(f"SELECT {_ENTRY} {where} ORDER BY {order} LIMIT :limit OFFSET :offset", given)
            found = list(map(self._entry, rows))
            return db.execute(f"SELECT count(*) {where}", given).fetchone()[0], found

    def snapshot(self) -> tuple[Revision | None, list[GlossaryEntry]]:
        """Returns the latest revision, if there is one, and its pairs."""
        with self.reading() as db:
            latest = db.execute(f"SELECT id, {_SHORT_TAG} FROM changes ORDER BY id DESC LIMIT 1").fetchone()
            rows = db.execute(f"SELECT {_ENTRY} FROM entries WHERE {_IS_PAIR} ORDER BY rowid")
            return latest and Revision(*latest), list(map(self._entry, rows))

    def copy_into(self, store: Store) -> "Glossary":
        """Returns a copy in another store, in which a change can be tried."""
        copy = Glossary(store, self.source, self.target)
        copy.path.parent.mkdir(parents=True, exist_ok=True)
        copy.path.write_bytes(self.serialized())
        return copy

    def serialized(self) -> bytes:
        """Returns the whole file, as it is between two changes."""
        with self.reading() as db:
            return db.serialize()

    def has_revision(self, revision: Revision) -> bool:
        with self.reading() as db:
            query = f"SELECT 1 FROM changes WHERE id = ? AND {_SHORT_TAG} = ?"
            return db.execute(query, revision).fetchone() is not None

    def entries_at(self, revision: Revision) -> list[GlossaryEntry]:
        """Returns the pairs as they were, without their times."""
        with self.reading() as db:
            steps = db.execute(
                "SELECT first, second, state, note, '', fields FROM steps WHERE change <= ? ORDER BY rowid",
                [revision.change],
            )
            replayed = {step[:2]: step for step in steps}
        return [entry for entry in map(self._entry, replayed.values()) if entry.state in ("approved", "rejected")]

    def corrections_since(self, since: int) -> dict[TermPair, TermPair]:
        """Returns the pairs that were removed after a change, each with the correction that now has its place."""
        with self.reading() as db:
            rows = db.execute(
                "SELECT old.first, old.second, new.first, new.second FROM steps AS old "
                "JOIN entries AS new ON new.rowid = old.old_place WHERE change > ? AND old.state IS NULL "
                # The place of the last entry is given out again after a plain removal, so one term must have stayed.
                "AND new.state != 'ignored' AND (new.first = old.first) != (new.second = old.second)",
                [since],
            )
            return {self._turned(row[:2]): self._turned(row[2:]) for row in rows}

    def imports(self, since: int, action: str, most_steps: int) -> list[Change]:
        """Returns the latest imports after the change `since` that are still in effect, with all their steps.

        An import that wrote more than `most_steps` entries is left out, unless it has this `action`.
        """
        with self.reading() as db:
            chains = UndoChains(db)
            latest = db.execute(
                "SELECT id, action FROM changes WHERE id > ? AND action LIKE ? AND (action = ? "
                "OR (SELECT count(state) FROM steps WHERE change = id) <= ?) ORDER BY id DESC LIMIT ?",
                [since, f"{IMPORT_ACTION}%", action, most_steps, REMEMBERED_IMPORTS],
            )
            return [
                change_of_moves(recorded_moves(db, number), self._turned, number, "", name, None, sys.maxsize)
                for number, name in latest.fetchall()
                if chains.is_in_effect(number)
            ]

    def apply(
        self,
        edits: Iterable[Edit],
        action: str = "edit",
        dry_run: bool = False,
        expected: Iterable[Expected] = (),
        idempotency_key: str | None = None,
    ) -> Change:
        """Makes all the edits or none, as one change that can be undone. The last edit of an entry wins.

        Nothing is changed unless the entries are as `expected`. An edit that agrees with an entry that it expects is
        recorded as a confirmation, so that the entry's first author cannot undo what two people now rely on.
        If a change has been made with the `idempotency_key`, that change is returned and nothing is written.
        """
        cleaned = list(map(Edit.cleaned, edits))
        tag = idempotency_key and xxh3_128_hexdigest(idempotency_key.encode(errors="replace"))
        return self.revise(lambda _: cleaned, action, dry_run, expected=list(map(Expected.cleaned, expected)), tag=tag)

    def revise(
        self,
        plan: Callable[[Lookup], Iterable[Edit]],
        action: str,
        dry_run: bool = False,
        shown: int = SHOWN_STEPS,
        expected: Sequence[Expected] = (),
        tag: str | None = None,
    ) -> Change:
        """Applies cleaned edits that depend on the entries. No one else writes between the plan's look and the change.

        The result has the first `shown` steps of each kind.
        """
        author = self.author
        with self.reading() if dry_run else self.writing() as db:

            def lookup(terms: TermPair) -> GlossaryEntry | None:
                value = value_of(db, self._turned(terms))
                return value.state and GlossaryEntry(
                    *terms, value.state, value.note, value.time, parsed_fields(value.fields)
                )

            query = "SELECT id, time, action, author FROM changes WHERE tag = ?"
            if tag and (made := db.execute(query, [tag]).fetchone()):
                return self._recorded(db, UndoChains(db), *made)
            if expected:
                entries = self._entries_of(db, [one.source for one in expected])
                check_expected(expected, entries, lambda sources: self._last_authors(db, sources))
            confirmed = {self._turned((one.source, one.target)) for one in expected if one.state}
            moves = moves_of(db, list(plan(lookup)), self._turned)
            real = [move for move in moves if move.is_real or move.terms in confirmed]
            number = write(db, real, action, author, tag=tag) if real and not dry_run else None
        return change_of_moves(
            real, self._turned, number, now(), action, author, shown, unchanged=len(moves) - len(real)
        )

    def undo(self, change: int | None = None) -> Change:
        """Takes a change back: by default, the latest that is in effect.

        An undo is itself a change, and can be undone.
        """
        with self.writing() as db:
            chains = UndoChains(db)
            if change is None and (change := chains.latest_in_effect()) is None:
                raise ConflictError(f"{self.title} has no change to undo")
            if not (
                db.execute("SELECT 1 FROM changes WHERE id = ?", [change]).fetchone() and chains.is_in_effect(change)
            ):
                raise NotFoundError(f"{self.title} has no change {change} that still stands; see its history")
            if obstacle := chains.obstacle(change):
                named = " / ".join(filter(None, self._turned(obstacle.terms)))
                (other,) = db.execute("SELECT author FROM changes WHERE id = ?", [obstacle.change]).fetchone()
                by = f" ({other})" if other else ""
                raise ConflictError(
                    f"the entry {named} has been changed since, by change {obstacle.change}{by}; undo that first",
                    code="changed-since",
                    change=obstacle.change,
                    author=other,
                )
            last, action = chains.last_link(change), f"undo {change}"
            moves = [Move(terms, value_of(db, terms), old) for terms, old, _ in list(recorded_moves(db, last))]
            author = self.author
            number = write(db, moves, action, author, last)
            return change_of_moves(moves, self._turned, number, now(), action, author, SHOWN_STEPS)

    def history(self, offset: int = 0, limit: int = 20) -> list[Change]:
        """Returns a page of the changes, newest first."""
        with self.reading() as db:
            query, chains = (
                "SELECT id, time, action, author FROM changes ORDER BY id DESC LIMIT ? OFFSET ?",
                UndoChains(db),
            )
            return [self._recorded(db, chains, *row) for row in db.execute(query, [limit, offset]).fetchall()]

    def count_changes(self) -> int:
        with self.reading() as db:
            return int(db.execute("SELECT count(*) FROM changes").fetchone()[0])

    def verify(self) -> int:
        """Checks the file, and that its entries are what its history leads to. Returns the number of entries."""
        with self.reading() as db:
            (finding,) = db.execute("PRAGMA integrity_check(1)").fetchone()
            if finding != "ok":
                raise self._damaged(" ".join(finding.split()))
            steps = db.execute("SELECT first, second, state, note, fields FROM steps ORDER BY rowid")
            replayed = {step[:2]: step[2:] for step in steps}
            held = {row[:2]: row[2:] for row in db.execute("SELECT first, second, state, note, fields FROM entries")}
            if held != {terms: value for terms, value in replayed.items() if value[0]}:
                raise self._damaged("its entries are not what its history leads to")
            return len(held)

    def exists(self) -> bool:
        """Whether the glossary has ever been written. Raises if it has, and its file is gone."""
        # The mark is read first, since a new glossary's file is made before its mark.
        is_marked = self._mark.exists()
        if self.path.exists():
            if not is_marked:
                self._leave_mark()
            return True
        if is_marked:
            raise self.missing()
        return False

    def change_mark(self) -> object:
        """Returns something that changes with every write, and is far cheaper to read than the database."""
        try:
            with self.path.open("rb", buffering=0) as file:
                status = os.fstat(file.fileno())
                return status.st_ino, status.st_mtime_ns, file.read(_HEADER_BYTES)
        except OSError:
            return None

    def error_if_missing(self) -> DamagedError | None:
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
        """Opens a transaction for reading. A glossary that was never written reads as empty."""
        if self.exists():
            with self._transaction("BEGIN", wait) as db:
                yield db
        else:
            with closing(sqlite3.connect(":memory:")) as db:
                db.executescript(_SCHEMA)
                yield db

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        if not self.exists():
            self._create()
        with self._transaction("BEGIN IMMEDIATE", WAIT_SECONDS) as db:
            yield db

    def _create(self) -> None:
        """Writes a new, empty glossary. The write is atomic, so a file of no bytes is always damaged."""
        with closing(sqlite3.connect(":memory:")) as db:
            db.executescript(_SCHEMA)
            empty = db.serialize()
        with self.store.lock():
            self.path.parent.mkdir(exist_ok=True)
            if not self.path.exists():
                write_atomically(self.path, empty)
                self._leave_mark()
                sync(self.store.home)

    @contextmanager
    def _transaction(self, begin: str, wait: float) -> Iterator[sqlite3.Connection]:
        # SQLite refuses what `as_uri` makes of a network share's path.
        address = f"file:{quote(os.fsencode(self.path), safe='')}?mode=rw"
        with (
            self._named_errors(),
            closing(sqlite3.connect(address, timeout=wait, isolation_level=None, uri=True)) as db,
        ):
            # Without spilling, readers are kept out only while a large import commits.
            db.executescript(
                f"PRAGMA synchronous = EXTRA; PRAGMA cache_spill = OFF; PRAGMA temp_store = MEMORY; {begin}"
            )
            (version,) = db.execute("PRAGMA user_version").fetchone()
            if version > SCHEMA_VERSION:
                raise DamagedError(f"{self.title} was written by a later release; upgrade wordbridge")
            if not version:
                raise self._damaged("the file is empty, or not a glossary")
            if version < SCHEMA_VERSION:
                if begin == "BEGIN":
                    view_as_upgraded(db, version)
                else:
                    upgrade(db, version)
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

    def _recorded(
        self, db: sqlite3.Connection, chains: UndoChains, number: int, time: str, action: str, author: str | None
    ) -> Change:
        moves, is_undone = recorded_moves(db, number), not chains.is_in_effect(number)
        return change_of_moves(moves, self._turned, number, time, action, author, SHOWN_STEPS, is_undone)

    def _entries_of(self, db: sqlite3.Connection, sources: list[str]) -> list[GlossaryEntry]:
        column = "first" if self._way > 0 else "second"
        query = f"SELECT {_ENTRY} FROM entries WHERE {column} IN (SELECT value FROM json_each(?)) ORDER BY rowid"
        return list(map(self._entry, db.execute(query, [orjson.dumps(sources).decode()])))

    def _last_authors(self, db: sqlite3.Connection, sources: list[str]) -> dict[TermPair, str | None]:
        """Returns who last changed or removed each entry of these terms. The latest change comes last."""
        column = "first" if self._way > 0 else "second"
        rows = db.execute(
            "SELECT first, second, author, max(change) FROM steps JOIN changes ON change = id "
            f"WHERE {column} IN (SELECT value FROM json_each(?)) GROUP BY first, second ORDER BY max(change)",
            [orjson.dumps(sources).decode()],
        )
        return {self._turned((first, second)): author for first, second, author, _ in rows}

    def _entry(self, row: tuple[Any, ...]) -> GlossaryEntry:
        state, note, time, fields = row[2:]
        return GlossaryEntry(*self._turned(row), state, note, time, parsed_fields(fields))

    def _turned(self, row: tuple[Any, ...]) -> TermPair:
        """Turns two terms from the file's order to the user's, or back."""
        return (row[0], row[1]) if self._way > 0 else (row[1], row[0])


def _unknown_languages(store: Store, source: str, target: str) -> list[str]:
    """Returns those of the two names that neither the project nor its base has used."""
    unknown = [source, target]
    for project in filter(None, (store, base_of(store))):
        if project.glossary_path(source, target).exists():
            return []
        unknown = [name for name in unknown if name not in project.known_languages()]
    return unknown


def _account_name() -> str | None:
    with suppress(KeyError, OSError):  # In a container, the account may have no name.
        return getpass.getuser().encode(errors="replace").decode()
    return None
