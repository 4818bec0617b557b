"""Reads the messages of Qt Linguist's `.ts` files."""

import re
from collections.abc import Iterator
from typing import IO
from xml.etree.ElementTree import Element

from wordbridge.formats.bilingual.units import UNNAMED, SegmentState, Unit, two_sides
from wordbridge.formats.xml_files import elements, tag_of


def qt_units(stream: IO[bytes], name: str, encoding: str) -> Iterator[Unit]:
    context = ""
    for element, line, ancestors in elements(stream, name, {"name", "message"}):
        if tag_of(element) == "name":
            context = element.text or ""
            continue
        translation = element.find("translation")
        if translation is None or translation.get("type") in ("vanished", "obsolete"):
            continue
        labels = ancestors[0].get("sourcelanguage") or "en", ancestors[0].get("language", UNNAMED)
        state: SegmentState = "fuzzy" if translation.get("type") == "unfinished" else "translated"
        source, own_id = _text(element.find("source")), element.get("id") or f"{context}:{line}"
        forms = translation.findall("numerusform")
        for number, form in enumerate(forms or [translation]):
            sides = two_sides(labels[0], source, labels[1], _text(form), state)
            note = element.findtext("extracomment", "")
            yield Unit(f"{own_id}[{number}]" if forms else own_id, line, sides, note, source)


def _text(element: Element | None) -> str:
    """Returns an element's text. If it has variants for several widths, the first is the full text."""
    if element is None:
        return ""
    variant = element.find("lengthvariant")
    return re.sub(r"%L?n\b", "{n}", " ".join((element if variant is None else variant).itertext()))
