"""Reads Apple's `.strings` and `.stringsdict` files."""

import html
import plistlib
import re
from collections.abc import Iterator
from typing import Any

from wordbridge.errors import InputError
from wordbridge.formats.messages.message import Message, message, unescaped
from wordbridge.formats.text import decode, line_finder
from wordbridge.formats.xml_files import root_name

_GAP = r"(?:\s|/\*.*?\*/|//[^\n]*+)*+"
_STRING = r'"(?:[^"\\]|\\.)*+"|[\w.$:/-]++'
_ENTRY = re.compile(rf"(?s)({_STRING}){_GAP}(?:={_GAP}({_STRING}){_GAP})?;")
_BETWEEN_ENTRIES = re.compile(f"(?s){_GAP}")
_VARIABLE = re.compile(r"%(?:\d+\$)?#@\w+@")


def strings_messages(data: bytes, name: str, encoding: str) -> Iterator[Message]:
    if data.startswith(b"bplist") or root_name(data) == "plist":  # As in a built app.
        yield from plist_messages(data, name, encoding)
        return
    text = decode(data, name, encoding)
    line_at, place = line_finder(text), 0
    while (gap := _BETWEEN_ENTRIES.match(text, place)) and gap.end() < len(text):
        entry = _ENTRY.match(text, gap.end())
        if entry is None:
            raise InputError(f'{name}, line {line_at(gap.end())}: not an entry such as "key" = "text";')
        key, value = (unescaped(one[1:-1]) if one[0] == '"' else one for one in (entry[1], entry[2] or entry[1]))
        yield message(key, line_at(entry.start()), value)
        place = entry.end()


def plist_messages(data: bytes, name: str, encoding: str) -> Iterator[Message]:
    try:
        entries = dict(plistlib.loads(data))
    except Exception as error:  # plistlib passes on the errors of all that it calls.
        raise InputError(f"{name}: not a readable property list ({error}); check it with plutil") from error
    text = data.decode(errors="replace")
    line_at = line_finder(text)
    lines = {html.unescape(key[1]): line_at(key.start()) for key in re.finditer("<key>([^<]*)</key>", text)}
    for key, entry in entries.items():
        if isinstance(entry, str):
            yield message(str(key), lines.get(key, 1), entry)
        elif isinstance(entry, dict):
            yield from _plural_messages(str(key), lines.get(key, 1), entry)


def _plural_messages(key: str, line: int, entry: dict[str, Any]) -> Iterator[Message]:
    sentence = entry.get("NSStringLocalizedFormatKey")
    if isinstance(sentence, str) and not _VARIABLE.fullmatch(sentence):
        yield message(key, line, sentence)
    variables = {variable: forms for variable, forms in entry.items() if isinstance(forms, dict)}
    for variable, forms in variables.items():
        # A language may give a lone variable another name.
        own_key = f"{key}/{variable}" if len(variables) > 1 else f"{key}/"
        for form, text in forms.items():
            if isinstance(text, str) and not str(form).startswith("NSString"):
                yield Message(f"{key}/{variable}[{form}]", line, text, own_key, form)
