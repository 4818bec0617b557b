"""Reads Wordfast's memories, which are text with tabs."""

import re
from collections.abc import Iterator
from typing import IO

from wordbridge.formats.bilingual.units import Unit, two_sides
from wordbridge.formats.packing import read_whole
from wordbridge.formats.text import decode

_TAG = re.compile(r"&t[^;\s]{1,4};")
_LETTER = re.compile(r"&'([\dA-Fa-f]{2});")


def wordfast_units(stream: IO[bytes], name: str, encoding: str) -> Iterator[Unit]:
    lines = re.split(r"\r\n?|\n", decode(read_whole(stream, name), name, encoding))
    for number, line in enumerate(lines[1:], 2):
        cells = line.split("\t")
        # Wordfast marks a deleted unit with an x in place of its date's first digit.
        if len(cells) >= 7 and not line.startswith("x"):
            source_label, source, target_label, target = cells[3:7]
            sides = two_sides(source_label, _text(source), target_label, _text(target), "translated")
            yield Unit(str(number), number, sides)


def _text(cell: str) -> str:
    return _LETTER.sub(lambda found: bytes.fromhex(found[1]).decode("cp1252", "replace"), _TAG.sub("", cell))
