"""The parts of a change: what it does to each entry, how that is written, and how it is reported."""

import secrets
import sqlite3
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from datetime import UTC, datetime
from typing import Any, NamedTuple

import orjson

from wordbridge.analysis.matching import skeleton
from wordbridge.glossary.entries import Change, Difference, Edit, Step, TermPair

# From the file's order of two terms to the user's, or back.
Turn = Callable[[TermPair], TermPair]


class EntryRow(NamedTuple):
    """An entry's row. Where there is no entry, the state, note and time are None."""

    state: Any
    note: Any
    fields: str = ""
    time: Any = None
    place: int | None = None

    @property
    def content(self) -> tuple[Any, ...]:
        return self.state, self.note, parsed_fields(self.fields)


ABSENT = EntryRow(None, None)


class Move(NamedTuple):
    """What a change does to one entry. `terms` are in the file's order."""

    terms: TermPair
    old: EntryRow
    new: EntryRow

    @property
    def is_real(self) -> bool:
        return self.old.content != self.new.content

    @property
    def is_placed(self) -> bool:
        """Whether the move adds an entry in a place that an entry had before."""
        return self.old.state is None and self.new.place is not None


def now() -> str:
    return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def parsed_fields(fields: str) -> dict[str, str]:
    return orjson.loads(fields) if fields else {}


def value_of(db: sqlite3.Connection, terms: TermPair) -> EntryRow:
    query = "SELECT state, note, fields, time, rowid FROM entries WHERE first = ? AND second = ?"
    return EntryRow(*row) if (row := db.execute(query, terms).fetchone()) else ABSENT


def moves_of(db: sqlite3.Connection, edits: list[Edit], turned: Turn) -> list[Move]:
    """Returns what the edits would do, with one move for each entry that they name."""
    time, moves = now(), dict[TermPair, Move]()
    wanted = {turned((edit.source, edit.target)): edit for edit in edits}
    for terms, edit in wanted.items():
        old = kept = value_of(db, terms)
        replaced = edit.replaces and turned(edit.replaces)
        if replaced and replaced not in wanted and replaced not in moves:
            moves[replaced] = Move(replaced, value_of(db, replaced), ABSENT)
            kept = old if old.state else moves[replaced].old
        note = (kept.note or "") if edit.note is None else edit.note
        new = EntryRow(edit.state, note, _merged(kept.fields, edit.fields), time, kept.place)
        moves[terms] = Move(terms, old, ABSENT if edit.state == "removed" else new)
    return list(moves.values())


def write(
    db: sqlite3.Connection,
    moves: list[Move],
    action: str,
    author: str | None,
    undoes: int | None = None,
    tag: str | None = None,
) -> int | None:
    """Makes the moves, and records them as a change. Returns its number."""
    number = db.execute(
        "INSERT INTO changes (tag, time, action, author, undoes, reorders) VALUES (?, ?, ?, ?, ?, ?)",
        [tag or secrets.token_hex(4), now(), action, author, undoes, any(move.is_placed for move in moves)],
    ).lastrowid
    # Places are freed first, and given to the corrections before any other entry can take one.
    for terms, old, new in sorted(moves, key=lambda move: (move.new.state is not None, not move.is_placed)):
        keys = list(map(skeleton, terms))
        db.execute(
            "INSERT INTO steps VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            [
                number,
                *terms,
                old.state,
                old.note,
                old.time,
                new.state,
                new.note,
                *keys,
                old.fields,
                new.fields,
                old.place,
            ],
        )
        if new.state is None:
            db.execute("DELETE FROM entries WHERE rowid = ?", [old.place])
        elif old.state is None:
            is_free = new.place and not db.execute("SELECT 1 FROM entries WHERE rowid = ?", [new.place]).fetchone()
            db.execute(
                "INSERT INTO entries (rowid, first, second, state, note, time, first_key, second_key, fields) "
                "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
                [new.place if is_free else None, *terms, new.state, new.note, new.time, *keys, new.fields],
            )
        else:
            db.execute(
                "UPDATE entries SET state = ?, note = ?, time = ?, fields = ? WHERE rowid = ?",
                [new.state, new.note, new.time, new.fields, old.place],
            )
    return number


def recorded_moves(db: sqlite3.Connection, change: int) -> Iterator[Move]:
    steps = db.execute(
        "SELECT first, second, old_state, old_note, old_fields, old_time, old_place, state, note, fields "
        "FROM steps WHERE change = ? ORDER BY rowid",
        [change],
    )
    return (Move(step[:2], EntryRow(*step[2:7]), EntryRow(*step[7:])) for step in steps)


def change_of_moves(
    moves: Iterable[Move],
    turned: Turn,
    number: int | None,
    time: str,
    action: str,
    author: str | None,
    shown: int,
    undone: bool = False,
    unchanged: int = 0,
) -> Change:
    """Counts the moves, and gives the first `shown` of each kind as steps."""
    counts, steps = Counter[str](), []
    for terms, old, new in moves:
        if old.state is None:
            kind = "added"
        elif new.state is None:
            kind = "removed"
        else:
            kind = "changed"
        counts[kind] += 1
        if counts[kind] <= shown:
            steps.append(Step(*turned(terms), old.state, new.state, _differences(old, new)))
    return Change(
        number, time, action, counts["added"], counts["changed"], counts["removed"], unchanged, undone, steps, author
    )


def _merged(fields: str, given: Mapping[str, str] | None) -> str:
    if not given:
        return fields
    merged = {name: value for name, value in (parsed_fields(fields) | dict(given)).items() if value}
    return orjson.dumps(merged).decode() if merged else ""


def _differences(old: EntryRow, new: EntryRow) -> list[Difference]:
    before, after = ({"note": value.note or ""} | parsed_fields(value.fields) for value in (old, new))
    found = (Difference(name, before.get(name, ""), after.get(name, "")) for name in before | after)
    return [one for one in found if one.before != one.after]
