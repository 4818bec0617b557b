"""Reads an XML file an element at a time, in the encoding that it names."""

import re
from collections.abc import Callable, Collection, Iterator
from typing import IO, NamedTuple
from xml.etree.ElementTree import Element, ParseError, TreeBuilder

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import DefusedXMLParser

from wordbridge.errors import InputError
from wordbridge.formats.text import text_stream

XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
OPENING_BYTES = 2**16
_BLOCK_LETTERS = 2**16
# These keep the memory small, and the time in proportion to the file.
_MAX_ANCESTORS, _MAX_ELEMENTS = 256, 500_000
_DECLARED = re.compile(rb"""\s*<\?xml[^>]*?encoding\s*=\s*["']([\w.:-]+)""")
_ROOT = re.compile(
    rb"(?s)(?:\xef\xbb\xbf|\xff\xfe|\xfe\xff)?(?:\s|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^\[>]*(?:\[.*?])?\s*>)*+"
    rb"<(?:[\w.-]+:)?([A-Za-z_][\w.-]*)[\s/>]"
)
# XML forbids these, raw or as references, but text that was pasted from Word brings them into memories.
_CONTROL = re.compile(
    r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]|&#(?:x0*(1?[\da-fA-F]|(?i:fff[ef]))|0*([12]?\d|3[01]));"
)
_IN_WORD = {0x1E: "-", 0x1F: ""}  # Word's non-breaking and optional hyphens.


class ParsedElement(NamedTuple):
    """An element with its line. `ancestors` have their attributes but no children, and begin with the root."""

    element: Element
    line: int
    ancestors: tuple[Element, ...]


def root_name(opening: bytes) -> str | None:
    """Returns the name of the root element of a file that begins so, or None if it is not XML."""
    found = _ROOT.match(opening[:OPENING_BYTES].replace(b"\0", b""))
    return found[1].decode() if found else None


def elements(stream: IO[bytes], name: str, tags: Collection[str]) -> Iterator[ParsedElement]:
    """Yields each outermost element that has one of these names, whole, and keeps nothing else of a seekable stream."""
    collector = _Collector(tags)
    parser = DefusedXMLParser(target=collector)
    collector.line = lambda: parser.parser.CurrentLineNumber
    try:
        for block in text_blocks(stream, name):
            parser.feed(block)
            yield from collector.taken()
        parser.close()
    except (ParseError, DefusedXmlException) as error:
        raise InputError(f"{name}: not readable XML ({error}); export it again") from error
    yield from collector.taken()


def text_blocks(stream: IO[bytes], name: str) -> Iterator[str]:
    """Yields an XML file's text without control characters, in blocks that never end inside a tag."""
    encoding = declared_encoding(stream.read(256))
    stream.seek(0)
    try:
        text = text_stream(stream, encoding)
        rest = text.read(_BLOCK_LETTERS).lstrip("\ufeff \t\n")
        while block := text.read(max(_BLOCK_LETTERS, len(rest))):
            whole, mark, rest = (rest + block).rpartition(">")
            yield _CONTROL.sub(_replacement, whole + mark)
        yield _CONTROL.sub(_replacement, rest)
    except (UnicodeError, InputError) as error:
        raise InputError(f"{name}: not readable XML (it is not in {encoding}); export it again, as UTF-8") from error


def declared_encoding(opening: bytes) -> str:
    """Returns the encoding that an XML file names. A byte-order mark overrides it."""
    if opening.startswith((b"<\0", b"\0<")):
        return "utf-16le" if opening[0] else "utf-16be"
    found = _DECLARED.match(opening)
    # A declaration that can be read as ASCII is not in UTF-16, whatever it says.
    return found[1].decode() if found and not found[1].lower().startswith(b"utf-16") else "utf-8"


def tag_of(element: Element) -> str:
    """Returns the element's name without its namespace."""
    return element.tag.rpartition("}")[2]


def attribute(element: Element, name: str) -> str:
    """Returns the attribute of this name in any namespace, or an empty string."""
    return next((value for key, value in element.items() if key.rpartition("}")[2] == name), "")


def child(element: Element, name: str) -> Element | None:
    return next((one for one in element if tag_of(one) == name), None)


def text_of(element: Element, stand_in: Callable[[Element], str | None]) -> str:
    """Returns the text inside an element. Where `stand_in` gives a string for a descendant, that replaces it."""
    # Without recursion, which a deeply nested file would exhaust.
    pieces = [element.text or ""]
    waiting: list[Element | str] = [*reversed(element)]
    while waiting:
        one = waiting.pop()
        if isinstance(one, str):
            pieces.append(one)
            continue
        waiting.append(one.tail or "")
        replacement = stand_in(one)
        if replacement is None:
            waiting += reversed(one)
        pieces.append((one.text or "") if replacement is None else replacement)
    return "".join(pieces)


def _replacement(found: re.Match[str]) -> str:
    hexadecimal, decimal = found.groups()
    if hexadecimal:
        code = int(hexadecimal, 16)
    elif decimal:
        code = int(decimal)
    else:
        code = ord(found[0])
    return found[0] if chr(code) in "\t\n\r" else _IN_WORD.get(code, " ")


class _Collector:
    """A parser's target, which builds only the wanted elements."""

    def __init__(self, tags: Collection[str]) -> None:
        self.line: Callable[[], int] = int
        self._tags, self._found, self._ancestors = tags, list[ParsedElement](), list[Element]()
        self._builder, self._depth, self._first_line, self._size = TreeBuilder(), 0, 0, 0

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        if not self._depth:
            if tag.rpartition("}")[2] not in self._tags:
                self._ancestors.append(Element(tag, attributes))
                if len(self._ancestors) > _MAX_ANCESTORS:
                    raise ParseError(f"elements nest over {_MAX_ANCESTORS} deep")
                return
            self._builder, self._first_line, self._size = TreeBuilder(), self.line(), 0
        self._depth += 1
        self._size += 1
        if self._size > _MAX_ELEMENTS:
            raise ParseError(f"one entry has over {_MAX_ELEMENTS:,} elements")
        self._builder.start(tag, attributes)

    def data(self, text: str) -> None:
        if self._depth:
            self._builder.data(text)

    def end(self, tag: str) -> None:
        if not self._depth:
            self._ancestors.pop()
            return
        self._depth -= 1
        element = self._builder.end(tag)
        if not self._depth:
            self._found.append(ParsedElement(element, self._first_line, tuple(self._ancestors)))

    def taken(self) -> list[ParsedElement]:
        found, self._found = self._found, []
        return found
