"""Reads Java's `.properties` files."""

from collections.abc import Iterator

from wordbridge.errors import InputError
from wordbridge.formats.messages.message import Message, message
from wordbridge.formats.text import decode


def properties_messages(data: bytes, name: str, encoding: str) -> Iterator[Message]:
    import javaproperties

    try:
        text = decode(data, name, encoding)
    except InputError:  # Java does the same with a file that is not UTF-8.
        text = decode(data, name, "iso-8859-1")
    line = 1
    try:
        for part in javaproperties.parse(text):
            if isinstance(part, javaproperties.KeyValue):
                # MessageFormat doubles the apostrophe.
                yield message(part.key, line, part.value.replace("''", "'"))
            line += part.source.count("\n") or part.source.count("\r")
    except javaproperties.InvalidUEscapeError as error:
        raise InputError(f"{name}, line {line}: {error}") from error
