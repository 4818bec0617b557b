"""What every file of one language's messages is read into."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

# i18next writes `apple_few`, and Rails has `few` under `apple`.
_PLURAL_KEY = re.compile(r"(.+)[._](zero|one|two|few|many|other)")


class Message(NamedTuple):
    """One text of a program.

    The forms of a plural or a choice share a `key`. `id` is what the user knows the message by.
    """

    id: str
    line: int
    text: str
    key: str
    form: str = ""
    note: str = ""


# A reader takes a file's content, its name and its encoding.
MessageReader = Callable[[bytes, str, str], Iterator[Message]]


def message(key: str, line: int, text: str, form: str = "", note: str = "") -> Message:
    return Message(f"{key}[{form}]" if form else key, line, text, key, form, note)


def nested_message(path: list[str], line: int, text: str) -> Message:
    """Returns the message under these keys, the last of which may name a plural form."""
    key = ".".join(path)
    plural = _PLURAL_KEY.fullmatch(key)
    return Message(key, line, text, plural[1], plural[2]) if plural else message(key, line, text)


def unescaped(text: str) -> str:
    """Reads the backslash escapes of Android and Apple."""
    return re.sub(r"(?s)\\(?:[uU]([\da-fA-F]{4})|(.))", _letter, text)


def _letter(escape: re.Match[str]) -> str:
    if escape[1]:
        return chr(int(escape[1], 16))
    return " " if escape[2] in "nrt" else escape[2]
