"""Reads the segment pairs of bilingual files and tables, and of two files that have one language each."""

from wordbridge.formats.bilingual.reader import BilingualFile, Kind, Segment, bilingual_kind
from wordbridge.formats.bilingual.units import State

__all__ = ["BilingualFile", "Kind", "Segment", "State", "bilingual_kind"]
