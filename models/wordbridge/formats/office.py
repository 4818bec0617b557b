"""Reads the paragraphs of Word, PowerPoint and OpenDocument files, as they read with tracked changes accepted."""

import posixpath
import re
import zipfile
from collections.abc import Iterator
from typing import IO, Literal
from xml.etree.ElementTree import Element

from wordbridge.errors import InputError
from wordbridge.formats.note_marks import LOWERED, RAISED, without_note_marks
from wordbridge.formats.xml_files import ParsedElement, attribute, child, elements, tag_of, text_of

OfficeKind = Literal["word", "slides", "open-document"]
_OLD_OR_LOCKED = b"\xd0\xcf\x11\xe0"
# Deleted text, the old place of moved text, readings above words, properties, slide numbers, and the second copy of
# a text box.
_UNSEEN = {"del", "moveFrom", "rt", "pPr", "rPr", "fld", "Fallback"}
_STAND_INS = {"tab": " ", "ptab": " ", "br": " ", "cr": " ", "oMath": " … ", "noBreakHyphen": "-"}
_WORD_NOTES = re.compile(r"word/(?:footnotes|endnotes|diagrams/data|charts/chart)\d*\.xml")
_OPEN_UNSEEN = {"tracked-changes", "annotation", "note-citation", "ruby-text", "title", "desc", "binary-data", "object"}
_OPEN_SPACES = {"s", "tab", "line-break"}


def office_kind(archive: zipfile.ZipFile) -> OfficeKind | None:
    """Returns which kind of document an archive is. A spreadsheet is none."""
    names = archive.namelist()
    if any(name.startswith("word/") for name in names):
        return "word"
    if "ppt/presentation.xml" in names:
        return "slides"
    if "mimetype" in names and "content.xml" in names:
        with archive.open("mimetype") as mimetype:
            return None if b"spreadsheet" in mimetype.read(100) else "open-document"
    return None


def paragraphs(stream: IO[bytes], name: str) -> Iterator[str]:
    """Yields the body with its tables and text boxes, and the notes. Running heads and comments are left out."""
    if stream.read(len(_OLD_OR_LOCKED)) == _OLD_OR_LOCKED:
        raise InputError(f"{name}: it needs a password, or is in an old format; save it again without one")
    with zipfile.ZipFile(stream) as archive:
        kind = office_kind(archive)
        if kind is None:
            raise InputError(f"{name}: it is not what its name says")
        if kind == "open-document":
            yield from _open_document(archive, name)
        else:
            parts = _word_parts(archive, name) if kind == "word" else _slide_parts(archive, name)
            for part in parts:
                yield from _office_open_xml(_found(archive, part, name, "p"))


def has_tables(archive: zipfile.ZipFile, name: str) -> bool:
    parts = [part for part in archive.namelist() if re.fullmatch(r"word/document\d*\.xml|content\.xml", part)]
    return any(any(_found(archive, part, name, "tc", "table-cell")) for part in parts)


def _found(archive: zipfile.ZipFile, part: str, name: str, *tags: str) -> Iterator[ParsedElement]:
    with archive.open(part) as stream:
        yield from elements(stream, name, tags)


def _related(archive: zipfile.ZipFile, part: str, name: str, *kinds: str) -> dict[str, str]:
    """Returns the parts of these kinds that a part refers to, by the ids of the references."""
    folder, base = posixpath.split(part)
    listing = posixpath.join(folder, "_rels", f"{base}.rels")
    links = [one.element for one in _found(archive, listing, name, "Relationship")] if _has(archive, listing) else []
    return {
        link.get("Id", ""): posixpath.normpath(posixpath.join(folder, link.get("Target", ""))).lstrip("/")
        for link in links
        if link.get("Type", "").rpartition("/")[2] in kinds and link.get("TargetMode") != "External"
    }


def _has(archive: zipfile.ZipFile, part: str) -> bool:
    return part in archive.NameToInfo


def _word_parts(archive: zipfile.ZipFile, name: str) -> list[str]:
    body = next(iter(_related(archive, "", name, "officeDocument").values()), "word/document.xml")
    return [body, *sorted(filter(_WORD_NOTES.fullmatch, archive.namelist()), reverse=True)]


def _slide_parts(archive: zipfile.ZipFile, name: str) -> Iterator[str]:
    """Yields each slide in the order of the show, and after it its diagrams, charts and speaker's notes."""
    slides = _related(archive, "ppt/presentation.xml", name, "slide")
    listed = [one.element for one in _found(archive, "ppt/presentation.xml", name, "sldId")]
    ids = [value for one in listed for key, value in one.items() if key.endswith("}id")]
    for slide in (slides[one] for one in ids if one in slides):
        yield slide
        yield from _related(archive, slide, name, "diagramData", "chart", "notesSlide").values()


def _office_open_xml(found: Iterator[ParsedElement]) -> Iterator[str]:
    """Yields the texts of Word's or PowerPoint's paragraphs.

    Names are compared without their namespaces, which differ in Strict Open XML.
    """
    carried = ""
    for paragraph, _, ancestors in found:
        if not len(paragraph) or any(tag_of(one) in _UNSEEN for one in ancestors):
            continue
        boxed: list[Element] = []
        carried += _run_text(paragraph, boxed)
        # A paragraph whose end was deleted goes on in the next.
        if not _has_property(child(paragraph, "pPr"), "del", "moveFrom"):
            yield without_note_marks(carried)
            carried = ""
        for inner in boxed:
            yield without_note_marks(_run_text(inner, boxed))
    yield without_note_marks(carried)


def _run_text(paragraph: Element, boxed: list[Element]) -> str:
    """Returns a paragraph's own text, however deeply it is wrapped, and adds those of its text boxes to `boxed`."""
    pieces: list[str] = []
    waiting: list[Element | str] = [*reversed(paragraph)]
    while waiting:
        one = waiting.pop()
        if isinstance(one, str):
            pieces.append(one)
        elif (tag := tag_of(one)) == "t":
            pieces.append(one.text or "")
        elif tag == "p":
            boxed.append(one)
        elif tag in _STAND_INS:
            pieces.append(_STAND_INS[tag])
        elif tag == "r" and _is_raised(one):
            waiting += [LOWERED, *reversed(one), RAISED]
        elif tag not in _UNSEEN and not (tag == "r" and _has_property(one, "vanish")):
            waiting += reversed(one)
    return "".join(pieces)


def _has_property(owner: Element | None, *names: str) -> bool:
    properties = None if owner is None else child(owner, "rPr")
    return properties is not None and any(
        tag_of(one) in names and attribute(one, "val") not in ("0", "false", "off") for one in properties
    )


def _is_raised(run: Element) -> bool:
    properties = child(run, "rPr")
    if properties is None:
        return False
    return any(attribute(one, "val") == "superscript" for one in properties) or bool(
        re.match("[1-9]", properties.get("baseline", ""))
    )


def _open_document(archive: zipfile.ZipFile, name: str) -> Iterator[str]:
    waiting: list[Element] = []

    def stand_in(one: Element) -> str | None:
        tag = tag_of(one)
        if tag in ("p", "h"):  # In a note or a frame.
            waiting.append(one)
            return ""
        if tag in _OPEN_UNSEEN:
            return ""
        return " " if tag in _OPEN_SPACES else None

    for paragraph, _, ancestors in _found(archive, "content.xml", name, "p", "h"):
        if _OPEN_UNSEEN.isdisjoint(map(tag_of, ancestors)):
            waiting[:] = [paragraph]
            for one in waiting:
                yield text_of(one, stand_in)
