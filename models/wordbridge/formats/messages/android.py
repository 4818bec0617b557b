"""Reads Android's string resources."""

import io
import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from wordbridge.errors import InputError
from wordbridge.formats.messages.message import Message, message, unescaped
from wordbridge.formats.xml_files import elements, root_name, tag_of, text_of

_REFERENCE = re.compile(r"[@?][\w.:*+]+/[\w.]+")
_QUOTE = re.compile(r'(\\.)|"')


def android_messages(data: bytes, name: str, encoding: str) -> Iterator[Message]:
    if root_name(data) != "resources":
        raise InputError(f"{name}: not a file of Android's strings, which begins with <resources>")
    for element, line, _ in elements(io.BytesIO(data), name, {"string", "plurals", "string-array"}):
        if element.get("translatable") == "false":
            continue
        key = "/".join(filter(None, [element.get("name"), element.get("product")]))
        if tag_of(element) == "string":
            yield message(key, line, _text(element))
            continue
        for number, item in enumerate(element):
            if tag_of(element) == "plurals":
                yield message(key, line, _text(item), item.get("quantity", ""))
            else:
                yield message(f"{key}[{number}]", line, _text(item))


def _text(element: Element) -> str:
    text = text_of(element, _placeholder).strip()
    return "" if _REFERENCE.fullmatch(text) else unescaped(_QUOTE.sub(r"\1", text))


def _placeholder(element: Element) -> str | None:
    """Returns what replaces an inline element, or None to keep its text. Text in `xliff:g` is never translated."""
    if tag_of(element) != "g":
        return " " if tag_of(element) == "br" else None
    text = "".join(element.itertext())
    return text if text.startswith("%") else "{}"
