"""Reads the segment pairs of bilingual files and tables, and of two files that have one language each."""

from wordbridge.formats.bilingual.reader import BilingualFile, Segment
from wordbridge.formats.bilingual.units import State

__all__ = ["BilingualFile", "Segment", "State"]
