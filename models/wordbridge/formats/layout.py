"""Finds where in a file the words stand: which sheet, and which columns."""

import re
from collections.abc import Callable
from statistics import mode

from wordbridge import limits
from wordbridge.errors import InputError, TooLargeError
from wordbridge.formats.headers import SEARCHED_ROWS
from wordbridge.formats.lines import TYPED
from wordbridge.formats.rows import ID_COLUMN, Row, Table
from wordbridge.formats.tables import TableFile
from wordbridge.progress import Progress

# With no header to go by, a sheet is the one that is meant if it has so many times the rows of any other.
MAIN_SHEET_LEAD = 4
_NUMBER = re.compile(r"\d[\d.,]*([eE][-+]\d+)?\)?")
_IDENTIFIER = re.compile(r"(?i)[a-z]*[-_#.]?\d[\d._-]*|[\da-f-]{32,36}")


def chosen_table(file: TableFile, width: int, has_header: Callable[[list[Row]], object], progress: Progress) -> Table:
    """Returns the file's table, or the sheet that holds the words. `width` is how many cells a useful row has."""
    tables = _own_sheets_joined(file.tables(spaces_separate=width > 1))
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


def _own_sheets_joined(tables: list[Table]) -> list[Table]:
    """Makes one table of the sheets that wordbridge wrote, such as a workbook's terms and its names.

    A reviewer may have moved or added columns on one sheet alone, so cells go by their headers.
    """
    own = [table for table in tables if any(cell.endswith(ID_COLUMN) for cell in table.rows[0].cells)]
    if len(own) < 2:
        return tables
    header, rows = list(own[0].rows[0].cells), own[0].rows[1:]
    for table in own[1:]:
        names = table.rows[0].cells
        header += [name for name in names if name not in header]
        places = [names.index(name) if name in names else None for name in header]
        rows += [Row(row.line, [row.cell(place) for place in places]) for row in table.rows[1:]]
    joined = own[0]._replace(rows=[Row(own[0].rows[0].line, header), *rows])
    return [joined, *(table for table in tables if table not in own)]


def first_column(rows: list[Row], width: int) -> int:
    """Returns the first column that is not empty and does not only number the rows.

    Columns are passed over only as long as `width` columns are left.
    """
    rows = rows[SEARCHED_ROWS:] if len(rows) > 3 * SEARCHED_ROWS else rows
    columns = max((len(row.cells) for row in rows), default=1)
    for column in range(columns):
        cells = [cell for row in rows if (cell := row.cell(column))]
        is_followed = sum(len(row.filled) > width for row in rows) > len(rows) / 2
        # The first may be the column's header.
        body = cells[1:] if len(cells) > 2 else cells
        is_numbering = is_followed and (all(map(_NUMBER.fullmatch, body)) or _are_identifiers(body))
        if cells and not (is_numbering and columns - column > width):
            return column
    return 0


def _are_identifiers(cells: list[str]) -> bool:
    """Returns whether the cells are such as `T-001` and `T-002`, and not such as `mp3` and `B12`."""
    if not all(map(_IDENTIFIER.fullmatch, cells)):
        return False
    is_series = len({re.sub(r"\d", "", cell) for cell in cells}) == 1 < len(set(cells))
    return is_series or all(len(cell) > 30 or re.search(r"(?<!\d)00\d", cell) for cell in cells)


def pair_rows(
    file: TableFile, has_header: Callable[[list[Row]], object], progress: Progress
) -> tuple[list[Row], str | None]:
    """Returns the rows of a table of pairs, and the mark that separated their cells."""
    rows, delimiter, _ = chosen_table(file, 2, has_header, progress)
    if delimiter == " ":
        rows = [Row(row.line, row.filled) for row in rows]
    elif delimiter in ("\t", TYPED):  # Typed lists mix tabs and spaces.
        rows = [_split_two_words(row) if place else row for place, row in enumerate(rows)]
    return rows, delimiter


def _split_two_words(row: Row) -> Row:
    return Row(row.line, row.cells[0].split()) if len(row.cells) == 1 and len(row.cells[0].split()) == 2 else row


def without_ambiguous_spaces(file: TableFile, rows: list[Row], progress: Progress) -> list[Row]:
    """Drops the title of a space-separated table, and refuses a row with more words than the others."""
    width = max(2, mode(len(row.cells) for row in rows)) if rows else 2
    if rows and len(rows[0].cells) > width:
        note_skipped(file, [rows[0].line], "a title", progress)
        rows = rows[1:]
    for row in rows:
        if len(row.cells) > 2 and len(row.cells) != width:
            raise InputError(
                f"{file.name}, line {row.line}: cannot tell where {' '.join(row.cells)[:60]!r} divides; "
                "separate the columns with a tab, or put phrases in quotes"
            )
    return rows


def length_checked(file: TableFile, line: int, word: str) -> str:
    """Returns the word, or raises if it is too long."""
    if len(word) > limits.WORD_LENGTH:
        raise TooLargeError(f"{file.name}, line {line}: a word is over {limits.WORD_LENGTH} characters; remove it")
    return word


def note_skipped(file: TableFile, lines: list[int], reason: str, progress: Progress) -> None:
    if lines:
        shown = ", ".join(map(str, lines[:5]))
        if len(lines) > 5:
            shown += " and more"
        rows = "row" if len(lines) == 1 else "rows"
        unit = "entry" if file.kind == "termbase" else "line"
        progress.note(f"{file.name}: skipped {len(lines):,} {rows} as {reason}, at {unit} {shown}")
