"""Recognises the header row of a dictionary or word list."""

import re
import unicodedata
from contextlib import suppress

from babel import Locale, UnknownLocaleError

from wordbridge.formats.tables import Row

SEARCHED_ROWS = 6
SOURCE_LABELS = {"source", "src", "word", "words", "term", "from"}
TARGET_LABELS = {"target", "tgt", "trg", "translation", "translations", "to"}


def language_labels(language: str, other: str = "en") -> set[str]:
    """A store name such as `fr-medical`, its code, and what English and both languages call it."""
    code = _code(language)
    labels = {language, code}
    for speaker in ("en", code, _code(other)):
        with suppress(UnknownLocaleError, ValueError):
            labels.add(Locale.parse(speaker).languages.get(code, code).casefold())
    return labels


def find_header(rows: list[Row], source: set[str], target: set[str]) -> tuple[int, int, int] | None:
    """The header's place among the rows, and the columns of the source and the target."""
    english_names = {name.casefold() for name in Locale("en").languages.values()}
    for place, row in enumerate(rows[:SEARCHED_ROWS]):
        labels = [label(cell) for cell in row.cells]
        sources = [column for column, text in enumerate(labels) if text in source]
        targets = [column for column, text in enumerate(labels) if text in target and column not in sources[:1]]
        if sources and targets:
            return place, sources[0], targets[0]
        if place == 0 and len(set(labels[:2]) & english_names) == 2:
            return 0, 0, 1
    return None


def label(cell: str) -> str:
    """`Source word (EN):` is labelled `source`."""
    text = re.sub(r"\(.*\)|[#:*]", "", unicodedata.normalize("NFC", cell).casefold()).strip()
    return re.sub(r"[ _](word|term|language|lang)s?$", "", text)


def _code(language: str) -> str:
    return re.split("[-_]", language)[0]
