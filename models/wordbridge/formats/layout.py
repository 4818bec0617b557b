"""Finds where in a file the words stand: which sheet, and which columns."""

import re
from collections.abc import Callable

from wordbridge import limits
from wordbridge.errors import InputError, TooLargeError
from wordbridge.formats.headers import SEARCHED_ROWS
from wordbridge.formats.rows import Row, Table
from wordbridge.formats.tables import TableFile
from wordbridge.progress import Progress

# With no header to go by, a sheet is the one that is meant if it has so many times the rows of any other.
MAIN_SHEET_LEAD = 4
_NUMBER = re.compile(r"\d[\d.,]*([eE][-+]\d+)?\)?")


def chosen_table(file: TableFile, width: int, has_header: Callable[[list[Row]], object], progress: Progress) -> Table:
    """`width` is how many cells a useful row has."""
    tables = file.tables(spaces_separate=width > 1)
    if len(tables) < 2:
        return tables[0] if tables else Table([])
    sizes = {table.title: sum(len(row.filled) >= width for row in table.rows) for table in tables}
    headed = [table for table in tables if has_header(table.rows)]
    likely = headed or [table for table in tables if MAIN_SHEET_LEAD * sizes[table.title] > max(sizes.values())]
    if len(likely) != 1:
        titles = ", ".join(repr(table.title) for table in (likely or tables)[:5])
        raise InputError(
            f"{file.name}: {len(likely or tables)} sheets may hold the words ({titles}); save the right one by itself"
        )
    progress.note(f"{file.name}: read the sheet {likely[0].title!r}, and none of the others.")
    return likely[0]


def first_column(rows: list[Row], width: int) -> int:
    """Passes over columns that are empty or only number the rows, as long as `width` are left."""
    rows = rows[SEARCHED_ROWS:] if len(rows) > 3 * SEARCHED_ROWS else rows
    columns = max((len(row.cells) for row in rows), default=1)
    for column in range(columns):
        cells = [cell for row in rows if (cell := row.cell(column))]
        is_followed = sum(len(row.filled) > width for row in rows) > len(rows) / 2
        # The first may be the column's header.
        is_numbering = is_followed and all(_NUMBER.fullmatch(cell) for cell in cells[len(cells) > 2 :])
        if cells and not (is_numbering and columns - column > width):
            return column
    return 0


def checked(file: TableFile, line: int, word: str) -> str:
    if len(word) > limits.WORD_LENGTH:
        raise TooLargeError(f"{file.name}, line {line}: a word is over {limits.WORD_LENGTH} characters; remove it")
    return word


def note_skipped(file: TableFile, lines: list[int], reason: str, progress: Progress) -> None:
    if lines:
        shown = ", ".join(map(str, lines[:5]))
        unit = "entry" if file.is_xml else "line"
        progress.note(f"{file.name}: skipped {len(lines):,} row{'s' * (len(lines) > 1)} as {reason}, at {unit} {shown}")
