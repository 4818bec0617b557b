"""Reads the strings of .NET's `.resx` and `.resw` files."""

import io
from collections.abc import Iterator

from wordbridge.formats.messages.message import Message, message
from wordbridge.formats.xml_files import elements


def resx_messages(data: bytes, name: str, encoding: str) -> Iterator[Message]:
    for element, line, _ in elements(io.BytesIO(data), name, {"data"}):
        key = element.get("name", "")
        is_string = element.get("type", "System.String").startswith("System.String") and not element.get("mimetype")
        # The designer of forms begins its own entries with `>>`.
        if is_string and not key.startswith(">>"):
            yield message(key, line, element.findtext("value", ""), note=element.findtext("comment", ""))
