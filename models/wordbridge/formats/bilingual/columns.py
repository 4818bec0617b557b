"""Reads the rows of a table that has a column for each language."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from babel import Locale, UnknownLocaleError

from wordbridge.analysis.codes import closeness, language_code, standard_code
from wordbridge.errors import InputError
from wordbridge.formats.bilingual.units import Side, Unit
from wordbridge.formats.cells import revived
from wordbridge.formats.rows import Row
from wordbridge.formats.tables import TableFile

HEADER_ROWS = 6
# A longer cell is a segment that only mentions a language.
_HEADER_WORDS = 4
_ABOUT_A_SEGMENT = {"note", "notes", "comment", "comments", "status", "state", "description", "context", "definition"}


def column_units(file: TableFile, languages: Sequence[str]) -> Iterator[Unit]:
    """Yields the rows of every sheet whose header names all these languages."""
    names, tables, is_found = _names(languages), file.tables(spaces_separate=False), False
    for table in tables:
        for place, header in enumerate(table.rows[:HEADER_ROWS]):
            if columns := _columns(header, languages, names):
                is_found = True
                sheet = f"{table.title}!" if len(tables) > 1 else ""
                for row in table.rows[place + 1 :]:
                    sides = {label: Side(revived(row.cell(column))) for label, column in columns.items()}
                    yield Unit(f"{sheet}{row.line}", row.line, sides)
                break
    if not is_found:
        raise InputError(
            f"{file.name}: no header names a column for {' and '.join(languages)}; "
            "put each language's code above its column",
            code="no-language-columns",
        )


def names_languages(cells: Sequence[str], language: str) -> bool:
    """Returns whether a row heads columns of two languages or more, in codes, in English or in this language."""
    codes = {code for code in Locale("en").languages if len(str(code)) == 2}
    names = {name.casefold() for name in Locale("en").languages.values()}
    with suppress(UnknownLocaleError, ValueError):
        names |= {name.casefold() for name in Locale.parse(standard_code(language)).languages.values()}
    found = set()
    for cell in cells:
        words = re.findall(r"[^\s()\[\]:,]+", cell.casefold())
        if 0 < len(words) <= 2:
            is_code = language_code(words[-1]) in codes and re.fullmatch(r"..([-_](..|....|\d+))*", words[-1])
            if not names.isdisjoint(words) or (is_code and (len(words) == 1 or cell.endswith((")", "]")))):
                found.add(cell.casefold())
    # These two also head a column of numbers.
    return len(found) > 1 and not found <= {"id", "no"}


def _columns(header: Row, languages: Sequence[str], names: dict[str, str]) -> dict[str, int]:
    """Returns the first column of each label, or nothing if the row does not name every language."""
    if len(header.filled) < 2:
        return {}
    columns: dict[str, int] = {}
    for column, cell in enumerate(header.cells):
        if label := _label(cell.casefold(), languages, names):
            columns.setdefault(label, column)
    if len(columns) >= len(languages) and all(any(closeness(one, name) for one in columns) for name in languages):
        return columns
    cells = [cell.casefold() for cell in header.cells]
    target = next((word for word in ("target", "translation") if word in cells), None)
    if len(languages) == 2 and "source" in cells and target:
        return {languages[0]: cells.index("source"), languages[1]: cells.index(target)}
    return {}


def _label(cell: str, languages: Sequence[str], names: dict[str, str]) -> str | None:
    """Returns the language that a header's cell names: `fr`, `French`, `Target (fr-FR)` or `Texte français`."""
    words = re.findall(r"[^\s()\[\]:,]+", cell)
    if len(words) > _HEADER_WORDS or not _ABOUT_A_SEGMENT.isdisjoint(re.split(r"[\W_]+", cell)):
        return None
    # Beside other words, `de` and `it` are words too, unless they stand in brackets or with a region.
    codes = [word for word in words if len(words) == 1 or re.search("[-_]", word) or re.search(r"[(\[]", cell)]
    if len(words) == 2 and words[0] in ("source", "target", "text", "translation"):
        codes = words[1:]
    label = next((code for code in codes if any(closeness(code, name) for name in languages)), None)
    spelled_out = " ".join(words)
    return label or names.get(spelled_out) or next((names[word] for word in words if word in names), None)


def _names(languages: Sequence[str]) -> dict[str, str]:
    """Returns the languages' codes by what English and each of the languages call them."""
    names = {}
    for speaker in ("en", *map(standard_code, languages)):
        with suppress(UnknownLocaleError, ValueError):
            for language in languages:
                if name := Locale.parse(speaker).languages.get(standard_code(language)):
                    names[name.casefold()] = language_code(language)
    return names
