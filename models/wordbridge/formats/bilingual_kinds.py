"""Tells the kind of a bilingual file by its first bytes."""

import re
from typing import Literal

from wordbridge.formats.xml_files import OPENING_BYTES, root_name

BilingualKind = Literal["tmx", "xliff", "po", "mo", "qt", "xcstrings", "wordfast", "table", "messages", "lines"]
MO_MAGIC = (b"\xde\x12\x04\x95", b"\x95\x04\x12\xde")
_WORDFAST_OPENING = re.compile(rb"(?:\xef\xbb\xbf|\xff\xfe|\xfe\xff)?%[\d~-]{8,}\t%")
_XCSTRINGS_OPENING = re.compile(rb'(?:\xef\xbb\xbf)?\s*\{\s*"sourceLanguage"\s*:\s*"[^"]*"\s*,\s*"strings"')
_PO_OPENING = re.compile(rb'(?:\xef\xbb\xbf|\xff\xfe|\xfe\xff)?(?:\s|#[^\r\n]*+)*+(?:msgid|msgctxt)[ \t]*"')


def bilingual_kind(opening: bytes) -> BilingualKind | None:
    """Returns the kind of the file that begins so, if it is bilingual. Tables are not recognised."""
    if opening.startswith(MO_MAGIC):
        return "mo"
    narrow = opening[:OPENING_BYTES].replace(b"\0", b"")
    if _PO_OPENING.match(narrow):
        return "po"
    if _WORDFAST_OPENING.match(narrow):
        return "wordfast"
    if _XCSTRINGS_OPENING.match(narrow):
        return "xcstrings"
    roots: dict[str | None, BilingualKind] = {"tmx": "tmx", "xliff": "xliff", "TS": "qt"}
    return roots.get(root_name(opening))
