"""Turns a file's bytes into text, in the encoding that the user names."""

import codecs

from wordbridge.errors import InputError


def codec_name(encoding: str) -> str:
    try:
        "a".encode(encoding)
        return codecs.lookup(encoding).name
    except (LookupError, ValueError):
        raise InputError(f"unknown --encoding {encoding!r}; try utf-8, utf-16, cp1251 or cp1252") from None


def decode(data: bytes, name: str, encoding: str) -> str:
    remedy = f"not {encoding} text; save it as UTF-8, or name its encoding with --encoding (utf-16, cp1252, ...)"
    try:
        text = data.decode(codec_name(encoding))
    except UnicodeError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise InputError(f"{name}, line {line}: {remedy}") from None
    if "\0" in text:
        raise InputError(f"{name}, line 1: {remedy}")
    return text.removeprefix("\ufeff")
