"""Refuses by name the files of translators' tools that are not read here, and says how to export them."""

import re

from wordbridge.errors import InputError
from wordbridge.formats.packing import suffix_of

_PASSOLO_PROJECT = "a Passolo project; in Passolo, export its translations as XLIFF or TMX"
REFUSED = {
    ".sdltm": "a Trados memory; in Trados Studio's Translation Memories view, export it as TMX",
    ".sdltb": "a MultiTerm termbase; in MultiTerm, export it with the default definition, which gives XML",
    ".ttx": "a TagEditor file; open it in Trados Studio, and save it as SDLXLIFF",
    ".lpu": _PASSOLO_PROJECT,
}
# Passolo heads each column with Windows's numbers for a language and its variant.
_PASSOLO_HEADER = re.compile(rb"(?:\xef\xbb\xbf|\xff\xfe|\xfe\xff)?\d{1,3} \d{1,2}(?:\t\d{1,3} \d{1,2})+\t?[\r\n]")


def refuse_by_name(name: str, opening: bytes) -> None:
    cause = REFUSED.get(suffix_of(name))
    if opening.startswith(b"SQLite format 3\0") and b"translation_memories" in opening:
        cause = REFUSED[".sdltm"]
    elif _PASSOLO_HEADER.match(opening[:1000].replace(b"\0", b"")):
        cause = "a Passolo glossary; in Passolo, export it as TMX, or as CSV with a language's code above each column"
    if cause:
        raise InputError(f"{name}: {cause}", code="unsupported-format")
