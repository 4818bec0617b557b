"""Reads a JSON file so that each of its strings knows its line."""

import json
import json.scanner
from typing import Any

from wordbridge.errors import InputError
from wordbridge.formats.text import decode, line_finder


class JsonString(str):
    line: int


def load_json(data: bytes, name: str, encoding: str) -> Any:
    """Returns the file's value, in which every string but the keys is a `JsonString`."""
    text = decode(data, name, encoding)
    line_at = line_finder(text)
    decoder: Any = json.JSONDecoder(strict=False)
    parse_string = decoder.parse_string

    def parse_with_line(whole: str, start: int, strict: bool) -> tuple[JsonString, int]:
        value, end = parse_string(whole, start, strict)
        string = JsonString(value)
        string.line = line_at(start)
        return string, end

    decoder.parse_string = parse_with_line
    # The scanner that is written in C ignores `parse_string`.
    decoder.scan_once = json.scanner.py_make_scanner(decoder)  # type: ignore[attr-defined]
    try:
        return decoder.decode(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{name}: not readable JSON ({error})") from error
