"""Reads messages in JSON: flat or nested, Flutter's ARB, and those of browser extensions and FormatJS."""

from collections.abc import Iterator
from typing import Any

from wordbridge.formats.json_files import JsonString, load_json
from wordbridge.formats.messages.message import Message, nested_message

# An object with one of the first fields, and otherwise only the second, is one message.
_TEXT_FIELDS = ("message", "defaultMessage", "translation", "string")
_OTHER_FIELDS = {"id", "description", "placeholders", "context", "comment", "developer_comment", "meaning"}


def json_messages(data: bytes, name: str, encoding: str) -> Iterator[Message]:
    waiting: list[tuple[list[str], Any]] = [([], load_json(data, name, encoding))]
    while waiting:
        path, value = waiting.pop()
        if isinstance(value, JsonString):
            yield nested_message(path, value.line, str(value))
        elif path and (field := _text_field(value)):
            waiting.append((path, value[field]))
        else:
            waiting += reversed([([*path, key], inner) for key, inner in _children(value)])


def _text_field(value: Any) -> str | None:
    if not isinstance(value, dict):
        return None
    return next((field for field in _TEXT_FIELDS if value.keys() - _OTHER_FIELDS == {field}), None)


def _children(value: Any) -> Iterator[tuple[str, Any]]:
    if isinstance(value, dict):
        yield from ((key, inner) for key, inner in value.items() if not key.startswith(("@", "$schema")))
    elif isinstance(value, list):
        for number, inner in enumerate(value):
            yield str(inner.get("id", number) if _text_field(inner) else number), inner
