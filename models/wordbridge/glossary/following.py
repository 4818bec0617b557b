"""Keeps a glossary in memory, and up to date with what any process writes."""

import sqlite3
import threading
import time
from collections.abc import Mapping
from dataclasses import replace
from functools import partial

from wordbridge.errors import DamagedError, UnavailableError
from wordbridge.formats.statuses import ADMITTED_PREFIX, is_admitted
from wordbridge.glossary.check_settings import CHECK_FIELD, check_setting
from wordbridge.glossary.database import WAIT_SECONDS, Glossary
from wordbridge.glossary.dismissals import Dismissals, read_dismissals
from wordbridge.glossary.moves import parsed_fields, value_of
from wordbridge.glossary.pair_index import PairIndex, Record

STALE_SECONDS = 0.4
IDLE_SECONDS = 30
# Only the fields that may mark an admitted term, or hold a setting for `check`, are read.
_COLUMNS = f"""first, second, first_key, second_key, state,
    CASE WHEN instr(fields, '{ADMITTED_PREFIX}') OR fields LIKE '%"{CHECK_FIELD}":%' THEN fields END"""


class GlossaryFollower:
    """Keeps one glossary's index up to date.

    Once it has been read, a glossary that cannot be read stays in force as it last was. A missing one raises.
    """

    def __init__(self, glossary: Glossary) -> None:
        self._glossary, self._lock = glossary, threading.Lock()
        self._index: PairIndex | None = None
        self._stale_at = self._used_at = 0.0
        self._read_at: object = None
        self._dismissals: tuple[object, Dismissals] | None = None

    @property
    def is_fresh(self) -> bool:
        """Whether `latest` will return at once."""
        return time.monotonic() < self._stale_at

    def notes(self, side: int) -> dict[tuple[str, str], str]:
        """Reads each approved pair's note, with this side's term first."""
        with self._glossary.reading() as db:
            rows = db.execute("SELECT first, second, note FROM entries WHERE state = 'approved'")
            return {(row[side], row[1 - side]): row[2] for row in rows}

    def dismissals(self) -> Dismissals:
        """Reads the dismissed findings again if the file has changed. Lookups never need them."""
        mark, known = self._glossary.change_mark(), self._dismissals
        if known and known[0] == mark:
            return known[1]
        try:
            with self._glossary.reading(STALE_SECONDS if known else WAIT_SECONDS) as db:
                dismissals = read_dismissals(db)
        except (DamagedError, UnavailableError):
            if known is None:
                raise
            return known[1]
        self._dismissals = mark, dismissals
        return dismissals

    def latest(self) -> PairIndex:
        self._used_at = now = time.monotonic()
        if now >= self._stale_at:
            self.refresh(if_stale=True)
        assert self._index is not None
        return self._index

    def refresh_if_in_use(self) -> None:
        """Refreshes the glossary, unless it is idle. A server may follow a thousand, so idle ones wait to be used."""
        if time.monotonic() < self._used_at + IDLE_SECONDS:
            self.refresh()
        else:
            self._stale_at = 0.0

    def refresh(self, if_stale: bool = False) -> None:
        with self._lock:
            if if_stale and self.is_fresh:
                return
            mark = self._glossary.change_mark()
            if mark is None and (absence := self._glossary.error_if_missing()):
                self._stale_at = 0.0
                raise absence
            try:
                if mark is None or mark != self._read_at:
                    self._index, self._read_at = self._read(self._index or PairIndex()), mark
            except (DamagedError, UnavailableError):
                if self._index is None:
                    raise
            self._stale_at = time.monotonic() + STALE_SECONDS

    def _read(self, known: PairIndex) -> PairIndex:
        if not self._glossary.path.exists():
            return PairIndex() if known.revision else known
        with self._glossary.reading(WAIT_SECONDS if self._index is None else STALE_SECONDS) as db:
            revision, tag = db.execute("SELECT id, tag FROM changes ORDER BY id DESC LIMIT 1").fetchone() or (0, "")
            if tag == known.tag:
                return known
            # The file may also have been put back from a copy, and then has another history.
            is_same = db.execute(
                "SELECT 1 FROM changes WHERE id = ? AND tag = ?", [known.revision, known.tag]
            ).fetchone()
            is_reordered = db.execute("SELECT 1 FROM changes WHERE id > ? AND reorders", [known.revision]).fetchone()
            if is_same:
                rows = db.execute(
                    f"SELECT {_COLUMNS} FROM steps WHERE change > ? ORDER BY change, rowid", [known.revision]
                ).fetchall()
            else:
                known, rows = PairIndex(), db.execute(f"SELECT {_COLUMNS} FROM entries ORDER BY rowid").fetchall()
            if is_same and is_reordered:
                return self._with_fields(known.updated(rows, revision, tag, partial(_place, db)), known, rows)
        return self._with_fields(known.updated(rows, revision, tag), known, rows)

    def _with_fields(self, index: PairIndex, known: PairIndex, rows: list[Record]) -> PairIndex:
        return replace(index, admitted=self._admitted(known, rows), check_settings=_check_settings(known, rows))

    def _admitted(self, known: PairIndex, rows: list[Record]) -> tuple[frozenset[tuple[str, str]], ...]:
        """Returns the index's `admitted` after these rows. Of two rows for one pair, the later counts."""
        if not any(known.admitted) and not any(row[-1] for row in rows):
            return known.admitted
        fields = {(first, second): parsed_fields(packed) for first, second, *_, packed in rows}
        languages = sorted((self._glossary.source, self._glossary.target))
        return tuple(
            pairs.difference(fields) | {pair for pair, own in fields.items() if is_admitted(own, language)}
            for pairs, language in zip(known.admitted, languages, strict=True)
        )


def _place(db: sqlite3.Connection, pair: Record) -> int:
    return value_of(db, (pair[0], pair[1])).place or 0


def _check_settings(known: PairIndex, rows: list[Record]) -> Mapping[tuple[str, str], str]:
    """Returns the index's `check_settings` after these rows."""
    settings = dict(known.check_settings)
    for row in rows:
        if row[-1] and (setting := check_setting(parsed_fields(row[-1]))) in ("no", "case"):
            settings[row[0], row[1]] = setting
        elif settings:
            settings.pop((row[0], row[1]), None)
    return settings
