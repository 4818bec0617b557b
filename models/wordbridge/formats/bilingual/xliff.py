"""Reads the segments of XLIFF 1.2 and 2, with the states that Trados and memoQ add."""

import re
from collections.abc import Iterator, Sequence
from typing import IO, NamedTuple
from xml.etree.ElementTree import Element

from wordbridge.formats.bilingual.inline import is_deleted, segment_text
from wordbridge.formats.bilingual.units import UNNAMED, SegmentState, Unit, two_sides
from wordbridge.formats.xml_files import XML_LANG, attribute, child, elements, tag_of

# The standards' states, Trados's confirmation levels and memoQ's statuses, in lower case.
_UNTRANSLATED = {"new", "needs-translation"}
_UNCONFIRMED = {
    *("initial", "needs-l10n", "needs-adaptation", "needs-review-translation", "needs-review-l10n"),
    *("needs-review-adaptation", "unspecified", "draft", "notstarted", "partiallyedited", "edited"),
    *("pretranslated", "machinetranslated", "assembledfromfragments"),
}
_SUGGESTED = {"fuzzy-match", "mt-suggestion", "tm-suggestion", "leveraged-mt"}
_CONFIRMED = {"translated", "reviewed", "final", "signed-off"}


class _Segment(NamedTuple):
    id: str
    source: Element | None
    target: Element | None
    statuses: list[str]


def xliff_units(stream: IO[bytes], name: str, encoding: str) -> Iterator[Unit]:
    for unit, line, ancestors in elements(stream, name, {"trans-unit", "unit"}):
        scopes = (unit, *reversed(ancestors))
        if _inherited(scopes, "translate") == "no" or unit.get("restype") == "x-gettext-domain-header":
            continue
        source_label = _inherited(scopes, "source-language", "srcLang") or _own_label(unit, "source")
        target_label = _inherited(scopes, "target-language", "trgLang") or _own_label(unit, "target")
        note = next(((one.text or "").strip() for one in unit.iter() if tag_of(one) == "note"), "")
        segments = _of_unit(unit) if tag_of(unit) == "unit" else _of_trans_unit(unit)
        for segment in segments:
            source, target = ("" if side is None else segment_text(side) for side in (segment.source, segment.target))
            if source.strip() or target.strip():
                state = _state({status.lower() for status in segment.statuses}, source.strip() == target.strip())
                own_id = unit.get("id") or str(line)
                sides = two_sides(source_label, source, target_label, target, state)
                yield Unit(f"{own_id}/{segment.id}" if len(segments) > 1 else own_id, line, sides, note, source)


def _of_unit(unit: Element) -> list[_Segment]:
    segments = [one for one in unit if tag_of(one) == "segment"]
    return [
        _Segment(
            segment.get("id") or str(number),
            child(segment, "source"),
            child(segment, "target"),
            [segment.get("state", ""), segment.get("subState", "")],
        )
        for number, segment in enumerate(segments, 1)
    ]


def _of_trans_unit(unit: Element) -> list[_Segment]:
    source, target = child(unit, "source"), child(unit, "target")
    statuses = [attribute(unit, "status"), "final" if unit.get("approved") == "yes" else ""]
    if target is not None:
        statuses += [target.get("state", ""), target.get("state-qualifier", "")]
    sources, targets = _marked(child(unit, "seg-source")) or _marked(source), _marked(target)
    # Trados keeps each segment's state beside the unit.
    levels = {
        _unescaped(one.get("id", "")): one.get("conf", "unspecified") for one in unit.iter() if tag_of(one) == "seg"
    }
    is_translated_whole = target is not None and not targets and segment_text(target).strip()
    if not sources or is_translated_whole:
        return [_Segment("", source, target, [*statuses, *levels.values()])]
    return [_Segment(mid, one, targets.get(mid), [*statuses, levels.get(mid, "")]) for mid, one in sources.items()]


def _marked(side: Element | None) -> dict[str, Element]:
    """Returns the segments that are marked in a side, by their ids."""
    if side is None:
        return {}
    deleted = {inner for one in side.iter() if is_deleted(one) for inner in one.iter()}
    marks = [one for one in side.iter() if one.get("mtype") == "seg" and one not in deleted]
    return {_unescaped(mark.get("mid") or str(number)): mark for number, mark in enumerate(marks, 1)}


def _unescaped(mid: str) -> str:
    """Trados calls the halves of a split segment `1 a` and `1 b`, and marks them as `1_x0020_a`."""
    return re.sub(r"_x(00[2-7][\dA-Fa-f])_", lambda found: chr(int(found[1], 16)), mid)


def _state(statuses: set[str], is_copy: bool) -> SegmentState:
    if any("rejected" in status for status in statuses):
        return "rejected"
    if statuses & _UNTRANSLATED:
        return "untranslated"
    if statuses & _UNCONFIRMED or (statuses & _SUGGESTED and not statuses & _CONFIRMED):
        return "untranslated" if is_copy else "fuzzy"
    return "translated"


def _inherited(scopes: Sequence[Element], *names: str) -> str:
    return next((scope.attrib[name] for scope in scopes for name in names if scope.get(name)), "")


def _own_label(unit: Element, tag: str) -> str:
    side = child(unit, tag)
    return UNNAMED if side is None else side.get(XML_LANG, UNNAMED)
