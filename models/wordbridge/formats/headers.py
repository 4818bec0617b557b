"""Recognises the header row of a word list."""

import re
import unicodedata
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from babel import Locale, UnknownLocaleError

from wordbridge.analysis.codes import closeness, language_code
from wordbridge.formats.rows import Row

SEARCHED_ROWS = 6
SOURCE_LABELS = {"source", "src", "word", "words", "term"}
_LOCALE = re.compile(r"[a-z]{2,3}([-_]([a-z]{4}|[a-z]{2}|\d{3})){1,2}")

# How well a label names a column. Zero if it does not.
Naming = Callable[[str], int]


class Header(NamedTuple):
    place: int  # Among the rows.
    source: int
    target: int


def naming(generic: set[str], language: str | None = None) -> Naming:
    """A language is named by its name in the store, its code, a locale, or what English or the language calls it."""
    names = set()
    if language:
        code = language_code(language)
        for speaker in ("en", code):
            with suppress(UnknownLocaleError, ValueError):
                names.add(Locale.parse(speaker).languages.get(code, code).casefold())
        names.add(code)

    def fit(text: str) -> int:
        if language and (text in (language, language_code(language)) or _LOCALE.fullmatch(text)):
            return 2 * closeness(text, language)
        return 2 if text in names else int(text in generic)

    return fit


def find_header(rows: list[Row], source: Naming, target: Naming) -> Header | None:
    for place, row in enumerate(rows[:SEARCHED_ROWS]):
        labels = [label(cell) for cell in row.cells]
        fits = [
            (source(left) + target(right), -one, -other)
            for one, left in enumerate(labels)
            for other, right in enumerate(labels)
            if one != other and source(left) and target(right)
        ]
        if fits:
            _, one, other = max(fits)
            return Header(place, -one, -other)
    return None


def label(cell: str) -> str:
    """`Source word (EN):` is labelled `source`."""
    text = re.sub(r"\(.*\)|[#:*]", "", unicodedata.normalize("NFC", cell[:80]).casefold()).strip()
    return re.sub(r"[ _](word|term|language|lang)s?$", "", text)
