"""Turns a file's bytes into text: by its byte-order mark if it has one, or else in the encoding that is named."""

import codecs
import io
import re
from bisect import bisect_right
from collections.abc import Callable
from functools import partial
from typing import IO

import webencodings

from wordbridge.errors import InputError

_MARK_BYTES = 3


def codec_name(encoding: str) -> str:
    """Returns Python's name for an encoding that the user has named."""
    try:
        "a".encode(encoding)
        return codecs.lookup(encoding).name
    except (LookupError, ValueError):
        raise InputError(f"unknown encoding {encoding!r}; try utf-8, utf-16, cp1251 or cp1252") from None


def decode(data: bytes, name: str, encoding: str) -> str:
    """Returns the text of a whole file."""
    try:
        text = data.decode(_codec(data, encoding))
    except UnicodeError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise not_text(f"{name}, line {line}", encoding) from None
    if "\0" in text:
        raise not_text(f"{name}, line 1", encoding)
    return text.removeprefix("\ufeff")


def text_stream(stream: IO[bytes], encoding: str) -> io.TextIOWrapper:
    """Returns a reader of a seekable stream's text, which may begin with U+FEFF. Closing it closes the stream."""
    opening = stream.read(_MARK_BYTES)
    stream.seek(0)
    return io.TextIOWrapper(stream, _codec(opening, encoding))


def line_finder(text: str) -> Callable[[int], int]:
    """Returns a function that gives the line, from 1, of a place in this text."""
    return partial(bisect_right, [0, *(end.end() for end in re.finditer(r"\r\n?|\n", text))])


def not_text(where: str, encoding: str) -> InputError:
    return InputError(
        f"{where}: not {encoding} text; save it as UTF-8, or name its encoding",
        code="wrong-encoding",
        command="--encoding takes cp1252, cp1251, utf-16 and more",
        request="`encoding` takes cp1252, cp1251, utf-16 and more",
    )


def _codec(data: bytes, encoding: str) -> str:
    """Returns the name of Python's codec for the data.

    Labels mean what the WHATWG standard says, so `iso-8859-1` has `œ` and `’`. Other labels are left to Python.
    """
    known = webencodings.lookup(encoding) or webencodings.lookup(codec_name(encoding))
    if known is None:
        return codec_name(encoding)
    return webencodings.decode(data[:_MARK_BYTES], known)[1].codec_info.name
