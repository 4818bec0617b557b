"""Reads the segment pairs of TMX, XLIFF, PO and MO files, and of tables with a column for each language."""

from wordbridge.formats.bilingual.reader import BilingualFile, Kind, Segment, bilingual_kind
from wordbridge.formats.bilingual.units import State

__all__ = ["BilingualFile", "Kind", "Segment", "State", "bilingual_kind"]
