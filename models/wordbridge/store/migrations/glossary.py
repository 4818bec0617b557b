"""Brings a glossary's database of an earlier release up to today's schema."""

import sqlite3

SCHEMA_VERSION = 2
# The columns that version 1 lacks: each one's table, name, type, and the value that old rows get.
_ADDED = (
    ("entries", "fields", "TEXT NOT NULL", "''"),
    ("changes", "reorders", "INTEGER NOT NULL", "0"),
    ("steps", "old_fields", "TEXT NOT NULL", "''"),
    ("steps", "fields", "TEXT NOT NULL", "''"),
    ("steps", "old_place", "INTEGER", "NULL"),
)
# Version 1 allows only two states, and SQLite cannot drop a check but with its table.
_COLUMNS = "first, second, state, note, time, first_key, second_key"
_ENTRIES = f"CREATE TABLE entries ({_COLUMNS.replace(',', ' TEXT NOT NULL,')} TEXT NOT NULL, UNIQUE (first, second))"


def upgrade(db: sqlite3.Connection) -> None:
    """Changes the file, inside the transaction of its first write."""
    db.execute("ALTER TABLE entries RENAME TO old_entries")
    db.execute(_ENTRIES)
    db.execute(f"INSERT INTO entries (rowid, {_COLUMNS}) SELECT rowid, {_COLUMNS} FROM old_entries")
    db.execute("DROP TABLE old_entries")
    for table, name, kind, default in _ADDED:
        db.execute(f"ALTER TABLE {table} ADD COLUMN {name} {kind} DEFAULT {default}")
    db.execute(f"PRAGMA user_version = {SCHEMA_VERSION}")


def view_as_upgraded(db: sqlite3.Connection) -> None:
    """Lets one connection read the file as if it were upgraded. It stays as it is, since it may be read-only."""
    for table in dict.fromkeys(table for table, *_ in _ADDED):
        added = ", ".join(f"{default} AS {name}" for owner, name, _, default in _ADDED if owner == table)
        db.execute(f"CREATE TEMP VIEW {table} AS SELECT rowid AS rowid, *, {added} FROM main.{table}")
