"""Reads word pairs as people and programs save them, with their statuses, notes and other columns."""

from wordbridge.formats.dictionaries.columns import Column
from wordbridge.formats.dictionaries.listing import ListedPair, Listing, read_columns, read_listing
from wordbridge.formats.dictionaries.reading import Reading

__all__ = ["Column", "ListedPair", "Listing", "Reading", "read_columns", "read_listing"]
