"""Reads the segment pairs of bilingual files and tables, and of two files that have one language each."""

from wordbridge.formats.bilingual.reader import BilingualFile, BilingualSegment
from wordbridge.formats.bilingual.units import SegmentState

__all__ = ["BilingualFile", "BilingualSegment", "SegmentState"]
