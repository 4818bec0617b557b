"""What a glossary's file tells `check` besides its pairs: the entries' settings, and the dismissed findings."""

import sqlite3
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

import orjson

from wordbridge.glossary.check_settings import CHECK_FIELD, check_setting
from wordbridge.glossary.database import Glossary
from wordbridge.glossary.entries import TermPair
from wordbridge.glossary.moves import now, unpacked

# The table is made by the first dismissal. `finding` is a finding's key, as JSON.
_SCHEMA = """CREATE TABLE IF NOT EXISTS dismissals (
    language TEXT NOT NULL, finding TEXT NOT NULL, time TEXT NOT NULL, author TEXT, UNIQUE (language, finding)
)"""
Key = tuple[str, ...]


@dataclass(frozen=True)
class CheckRules:
    """`settings` has the entries that are not checked as usual, in the file's order of their terms.

    `dismissed` has the keys of the dismissed findings, by their source language.
    """

    settings: Mapping[TermPair, str] = field(default_factory=dict)
    dismissed: Mapping[str, frozenset[Key]] = field(default_factory=dict)


def read_check_rules(db: sqlite3.Connection) -> CheckRules:
    rows = db.execute("SELECT first, second, fields FROM entries WHERE fields LIKE ?", [f'%"{CHECK_FIELD}":%'])
    settings = {(first, second): check_setting(unpacked(fields)) for first, second, fields in rows}
    dismissed: dict[str, set[Key]] = {}
    if db.execute("SELECT 1 FROM sqlite_master WHERE name = 'dismissals'").fetchone():
        for language, finding in db.execute("SELECT language, finding FROM dismissals"):
            dismissed.setdefault(language, set()).add(tuple(orjson.loads(finding)))
    return CheckRules(
        {terms: setting for terms, setting in settings.items() if setting in ("no", "case")},
        {language: frozenset(keys) for language, keys in dismissed.items()},
    )


def set_dismissed(glossary: Glossary, keys: Iterable[Key], is_dismissed: bool) -> int:
    """Dismisses findings for the project, or takes that back. Returns how many were not so already."""
    rows = [(glossary.source, orjson.dumps(list(key)).decode()) for key in keys]
    if not rows:
        return 0
    with glossary.writing() as db:
        db.execute(_SCHEMA)
        if is_dismissed:
            signed = [(*row, now(), glossary.author) for row in rows]
            return db.executemany("INSERT OR IGNORE INTO dismissals VALUES (?, ?, ?, ?)", signed).rowcount
        return db.executemany("DELETE FROM dismissals WHERE language = ? AND finding = ?", rows).rowcount
