"""The findings of `check` that a project has dismissed. The glossary's file keeps them."""

import sqlite3
from collections.abc import Iterable, Mapping

import orjson

from wordbridge.glossary.database import Glossary
from wordbridge.glossary.moves import now

# The table is made by the first dismissal. `finding` is a finding's key, as JSON.
_SCHEMA = """CREATE TABLE IF NOT EXISTS dismissals (
    language TEXT NOT NULL, finding TEXT NOT NULL, time TEXT NOT NULL, author TEXT, UNIQUE (language, finding)
)"""
Key = tuple[str, ...]
# The keys of the dismissed findings, by their source language.
Dismissals = Mapping[str, frozenset[Key]]


def read_dismissals(db: sqlite3.Connection) -> Dismissals:
    dismissed: dict[str, set[Key]] = {}
    if db.execute("SELECT 1 FROM sqlite_master WHERE name = 'dismissals'").fetchone():
        for language, finding in db.execute("SELECT language, finding FROM dismissals"):
            dismissed.setdefault(language, set()).add(tuple(orjson.loads(finding)))
    return {language: frozenset(keys) for language, keys in dismissed.items()}


def set_dismissed(glossary: Glossary, keys: Iterable[Key], is_dismissed: bool) -> int:
    """Dismisses findings for the project, or takes that back. Returns how many were changed."""
    rows = [(glossary.source, orjson.dumps(list(key)).decode()) for key in keys]
    if not rows:
        return 0
    with glossary.writing() as db:
        db.execute(_SCHEMA)
        if is_dismissed:
            signed = [(*row, now(), glossary.author) for row in rows]
            return db.executemany("INSERT OR IGNORE INTO dismissals VALUES (?, ?, ?, ?)", signed).rowcount
        return db.executemany("DELETE FROM dismissals WHERE language = ? AND finding = ?", rows).rowcount
