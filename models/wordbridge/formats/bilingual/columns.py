"""Reads the rows of a table that has a column for each language."""

from collections.abc import Iterator, Sequence

from wordbridge.errors import InputError
from wordbridge.formats.bilingual.units import Unit, UnitSide
from wordbridge.formats.cells import formula_unescaped
from wordbridge.formats.headers import LANGUAGE_WORDS, SEARCHED_ROWS, Label, parse_label, segment_columns, term_columns
from wordbridge.formats.rows import Row
from wordbridge.formats.tables import TableFile

# The workbook that `check` writes quotes segments, and may lie beside the files that it is about.
_FINDINGS_COLUMNS = ("problem", "term", "expected", "found", "source", "target")

# A report may be saved in the folder that it is about.
_REPORT_COLUMNS = {"segment", "problem", "term", "expected"}


def column_units(file: TableFile, languages: Sequence[str]) -> Iterator[Unit]:
    """Yields the rows of every sheet whose header names all these languages."""
    tables, is_found = file.tables(spaces_separate=False), False
    for table in tables:
        if _REPORT_COLUMNS.issubset(table.rows[0].cells):
            raise InputError(f"{file.name}: it is a report of `check`, and no translation", code="no-language-columns")
        if header := _header(table.rows, tuple(languages)):
            place, columns = header
            is_found = True
            sheet = f"{table.title}!" if len(tables) > 1 else ""
            for row in table.rows[place + 1 :]:
                sides = {label: UnitSide(formula_unescaped(row.cell(column))) for label, column in columns.items()}
                yield Unit(f"{sheet}{row.line}", row.line, sides)
    if not is_found:
        raise InputError(
            f"{file.name}: no header names a column for {' and '.join(languages)}; "
            "put each language's code above its column",
            code="no-language-columns",
        )


def _header(rows: list[Row], languages: tuple[str, ...]) -> tuple[int, dict[str, int]] | None:
    """Returns the place of the header among the rows, and the column of each language."""
    half_named = None
    first = next((row for row in rows if len(row.filled) > 1), None)
    if first and tuple(first.cells[-len(_FINDINGS_COLUMNS) :]) == _FINDINGS_COLUMNS:
        return None
    for place, row in enumerate(rows[:SEARCHED_ROWS]):
        labels = [parse_label(cell, languages) for cell in row.cells]
        if len(row.filled) > 1 and (columns := segment_columns(labels, languages)):
            return place, columns
        if len(languages) == 2 and (terms := term_columns(labels, languages)):
            if _has_other_languages(rows[place + 1 :], labels, languages):
                return None
            source, target = terms.sources[0], terms.targets[0]
            header = place, {languages[0]: source, languages[1]: target}
            if not (labels[source].language or labels[target].language):
                return header
            # A row such as `Source language, English` may stand above the real header.
            if row is first:
                half_named = header
    return half_named


def _has_other_languages(rows: list[Row], labels: list[Label], languages: tuple[str, ...]) -> bool:
    """Returns whether a column such as `Target language` shows that some rows are for other languages."""
    columns = [place for place, label in enumerate(labels) if label.has(LANGUAGE_WORDS) and len(labels) > 2]
    values = [parse_label(cell, languages) for cell in {row.cell(place) for place in columns for row in rows}]
    return any(one.language and not one.words and not any(map(one.fit, languages)) for one in values)
