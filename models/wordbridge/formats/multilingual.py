"""Reads TBX termbases, TMX memories and XLIFF files, an entry at a time."""

from collections import defaultdict
from collections.abc import Iterator
from typing import IO, NamedTuple
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import iterparse

from wordbridge.errors import InputError
from wordbridge.spelling.codes import closeness

_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
_ENTRIES = {"termEntry", "conceptEntry", "tu", "trans-unit", "segment"}
_SIDE_LABELS = {"source-language": "source", "srcLang": "source", "target-language": "target", "trgLang": "target"}
# These hold the formatting codes of the document that a segment came from.
_CODES = {"bpt", "ept", "ph", "it", "ut"}


class Wording(NamedTuple):
    text: str
    status: str = ""
    note: str = ""


Entry = dict[str, list[Wording]]  # By the file's label for the language.


def read_entries(stream: IO[bytes], name: str) -> Iterator[Entry]:
    sides: dict[str, str] = {}
    parents: list[Element] = []
    try:
        for event, element in iterparse(stream, ("start", "end")):
            if event == "start":
                parents.append(element)
                sides |= {
                    side: element.attrib[label] for label, side in _SIDE_LABELS.items() if label in element.attrib
                }
                continue
            parents.pop()
            if _tag(element) in _ENTRIES and parents:
                yield _entry(element, sides)
                parents[-1].remove(element)
    except (ParseError, DefusedXmlException, LookupError, ValueError) as error:
        if isinstance(error, InputError):
            raise
        raise InputError(f"{name}: not readable XML ({error}); export it again") from error


def label_of(entry: Entry, language: str, taken: str | None = None) -> str | None:
    """Which of the entry's languages is this one of the store."""
    labels = [label for label in entry if label != taken and closeness(label, language)]
    return max(labels, key=lambda label: closeness(label, language), default=None)


def _entry(element: Element, sides: dict[str, str]) -> Entry:
    entry: Entry = defaultdict(list)
    for child in element:
        label = child.get(_LANG) or child.get("lang") or sides.get(_tag(child), "")
        if _tag(child) in ("source", "target"):
            entry[label].append(Wording(_text(child)))
        elif _tag(child) == "tuv":
            entry[label] += [Wording(_text(part)) for part in child if _tag(part) == "seg"]
        elif _tag(child) in ("langSet", "langSec"):
            entry[label] += [_term(part) for part in child if _tag(part) in ("tig", "ntig", "termSec")]
    return dict(entry)


def _term(group: Element) -> Wording:
    def first(tag: str, *kinds: str) -> str:
        found = (one for one in group.iter() if _tag(one) == tag and (not kinds or one.get("type") in kinds))
        return next(map(_text, found), "")

    return Wording(first("term"), first("termNote", "administrativeStatus", "normativeAuthorization"), first("note"))


def _text(element: Element) -> str:
    # Without recursion, which a deeply nested file would exhaust.
    for code in [one for one in element.iter() if _tag(one) in _CODES]:
        code.text, code[:] = "", []
    return "".join(element.itertext()).strip()


def _tag(element: Element) -> str:
    return element.tag.rpartition("}")[2]
