"""Reads the units of a TMX memory."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import IO

from wordbridge.formats.bilingual.inline import segment_text
from wordbridge.formats.bilingual.units import SegmentState, Unit, UnitSide
from wordbridge.formats.xml_files import XML_LANG, child, elements, tag_of, text_blocks

_LABEL = re.compile(r"""<(?:\w+:)?tuv\s[^<>]*?(?<=[\s:])lang\s*=\s*["']([^"']*)""")
# Trados keeps a unit's confirmation level in a property.
_LEVELS: dict[str, SegmentState] = {"Draft": "fuzzy", "RejectedTranslation": "rejected", "RejectedSignOff": "rejected"}


def tmx_labels(stream: IO[bytes], name: str) -> Counter[str]:
    """Counts the units of each language, in a fraction of the time that parsing takes."""
    return Counter(label for block in text_blocks(stream, name) for label in _LABEL.findall(block))


def tmx_units(stream: IO[bytes], name: str, encoding: str) -> Iterator[Unit]:
    for unit, line, _ in elements(stream, name, {"tu"}):
        sides, note = dict[str, UnitSide](), ""
        state: SegmentState = "translated"
        for part in unit:
            if tag_of(part) == "note":
                note = note or (part.text or "").strip()
            elif part.get("type") == "x-ConfirmationLevel":
                state = _LEVELS.get(part.text or "", state)
            elif (segment := child(part, "seg")) is not None:
                label = part.get(XML_LANG) or part.get("lang", "")
                # The original comes first.
                sides.setdefault(label, UnitSide(segment_text(segment), state if sides else "translated"))
        yield Unit(unit.get("tuid") or str(line), line, sides, note)
