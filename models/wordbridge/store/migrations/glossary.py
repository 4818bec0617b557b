"""Brings a glossary's database of an earlier release up to today's schema."""

import sqlite3

SCHEMA_VERSION = 3
# The columns that later versions brought: the version, the table, the name, the type, and the value of old rows.
_ADDED = (
    (2, "entries", "fields", "TEXT NOT NULL", "''"),
    (2, "changes", "reorders", "INTEGER NOT NULL", "0"),
    (2, "steps", "old_fields", "TEXT NOT NULL", "''"),
    (2, "steps", "fields", "TEXT NOT NULL", "''"),
    (2, "steps", "old_place", "INTEGER", "NULL"),
    (3, "changes", "author", "TEXT", "NULL"),
)
# Version 1 allows only two states, and SQLite can drop a check only together with its table.
_COLUMNS = "first, second, state, note, time, first_key, second_key"
_ENTRIES = f"CREATE TABLE entries ({_COLUMNS.replace(',', ' TEXT NOT NULL,')} TEXT NOT NULL, UNIQUE (first, second))"


def upgrade(db: sqlite3.Connection, version: int) -> None:
    """Upgrades a database from this schema version, inside the transaction of its first write."""
    if version == 1:
        db.execute("ALTER TABLE entries RENAME TO old_entries")
        db.execute(_ENTRIES)
        db.execute(f"INSERT INTO entries (rowid, {_COLUMNS}) SELECT rowid, {_COLUMNS} FROM old_entries")
        db.execute("DROP TABLE old_entries")
    for table, name, kind, default in _missing(version):
        db.execute(f"ALTER TABLE {table} ADD COLUMN {name} {kind} DEFAULT {default}")
    db.execute(f"PRAGMA user_version = {SCHEMA_VERSION}")


def view_as_upgraded(db: sqlite3.Connection, version: int) -> None:
    """Lets one connection read the file as if it were upgraded. The file is not changed, since it may be read-only."""
    missing = _missing(version)
    for table in dict.fromkeys(table for table, *_ in missing):
        added = ", ".join(f"{default} AS {name}" for owner, name, _, default in missing if owner == table)
        db.execute(f"CREATE TEMP VIEW {table} AS SELECT rowid AS rowid, *, {added} FROM main.{table}")


def _missing(version: int) -> list[tuple[str, str, str, str]]:
    return [(table, name, kind, default) for since, table, name, kind, default in _ADDED if since > version]
