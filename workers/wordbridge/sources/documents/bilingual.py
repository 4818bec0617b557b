"""Reads one side, or both, of a bilingual file or a table."""

import re
from collections.abc import Iterator
from itertools import islice

from wordbridge.analysis.literals import PLACEHOLDER
from wordbridge.errors import InputError
from wordbridge.formats.bilingual.finding import open_translations
from wordbridge.formats.bilingual_kinds import BilingualKind
from wordbridge.formats.headers import SEARCHED_ROWS, named_languages, parse_label
from wordbridge.formats.tables import TableFile
from wordbridge.formats.text import text_stream
from wordbridge.sources.documents.document import LEFT_OUT, Document, UnitText


def read_memory(document: Document) -> Iterator[UnitText]:
    return _side(document, "xliff")


def read_catalog(document: Document) -> Iterator[UnitText]:
    return _side(document, "po")


def read_software(document: Document) -> Iterator[UnitText]:
    """Reads a program's messages, or a line-aligned pair of files."""
    return _side(document, None)


def read_columns(document: Document) -> Iterator[UnitText]:
    return _side(document, "table")


def read_workbook(document: Document) -> Iterator[str] | Iterator[UnitText]:
    """Reads the language's column where a header names languages, and otherwise every cell that has words."""
    tables = TableFile.read(document.path, document.encoding, document.name).tables(spaces_separate=False)
    if any(_is_header(row.cells, document.language) for table in tables for row in table.rows[:SEARCHED_ROWS]):
        return read_columns(document)
    cells = (cell for table in tables for row in table.rows for cell in row.cells)
    return (cell for cell in cells if any(map(str.isalpha, cell)))


def has_language_header(document: Document) -> bool:
    with text_stream(document.open(), document.encoding) as file:
        file.reconfigure(errors="replace")
        lines = [line.replace('"', "") for line in islice(iter(lambda: file.readline(2**12), ""), SEARCHED_ROWS)]
    return any(_is_header(re.split("[\t,;]", line.strip("\ufeff\n")), document.language) for line in lines)


def _is_header(cells: list[str], language: str) -> bool:
    labels = [parse_label(cell, (language,)) for cell in cells]
    # Unlike a dictionary's first row, `English sentence, French text` is no pair of terms.
    short = {one.language for one in labels if one.language and not one.is_code and len(one.words) < 2}
    return len(short) > 1 or len(named_languages(labels, (language,))) > 1


def _side(document: Document, kind: BilingualKind | None) -> Iterator[UnitText]:
    original = document.original.as_input() if document.original else None
    file = open_translations(document.as_input(), original, document.language, document.target, kind)
    document.notes.extend(file.notes)
    # What gettext calls fuzzy is a copy of another message's translation. In XLIFF it is a draft of this message's
    # translation.
    states = ("translated",) if file.kind == "po" else ("translated", "fuzzy")
    lacking = dict(enumerate(filter(None, [document.language, document.target])))
    for number, (unit, sides) in enumerate(file.units_with_sides(), 1):
        for place, side in enumerate(sides):
            text = PLACEHOLDER.sub(LEFT_OUT, side.text) if side.state in states else ""
            if text:
                lacking.pop(place, None)
            yield UnitText(text, number, unit.id, side.state == "fuzzy", place)
    if lacking:
        raise InputError(f"none of its segments is translated into {' or '.join(lacking.values())}")
