"""Reads the sheets of an .xlsx workbook."""

import io
import re
from bisect import bisect_left

from wordbridge.errors import InputError, TooLargeError
from wordbridge.formats.rows import MAX_COLUMNS, Row, Table, is_glossary, too_many_rows, without_bullets

# The empty rows before a far-off cell are counted off one by one, so they have a limit too.
MAX_PASSED_ROWS = 2**22
_MERGED = re.compile(rb"""<(?:\w+:)?mergeCell\s+ref=["']([A-Z]{1,3})(\d{1,7}):[A-Z]{1,3}(\d{1,7})""")


def workbook_tables(data: bytes, name: str, max_rows: int) -> list[Table]:
    import openpyxl
    from openpyxl.utils.escape import unescape

    tables, passed, kept, empty = [], 0, 0, (None,) * MAX_COLUMNS
    try:
        for sheet in openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True).worksheets:
            sheet.reset_dimensions()
            rows, line, last_empty = list[Row](), 0, None
            for line, cells in enumerate(sheet.iter_rows(max_col=MAX_COLUMNS, values_only=True), 1):
                if passed + line > MAX_PASSED_ROWS or kept + len(rows) > max_rows:
                    raise too_many_rows(name, max_rows)
                if cells is last_empty or cells == empty:
                    last_empty = cells
                else:
                    rows.append(Row(line, [unescape(text) if "_x" in text else text for text in _texts(cells)]))
            # In read-only mode, openpyxl does not give the merged cells.
            with sheet._get_source() as source:  # type: ignore[attr-defined]
                _fill_merged(rows, source.read())
            passed, kept = passed + line, kept + len(rows)
            if not is_glossary(rows):
                for row, first in zip(rows, without_bullets([row.cell(0) for row in rows]), strict=True):
                    row.cells[:1] = [first]
            tables.append(Table(rows, None, sheet.title))
    except TooLargeError:
        raise
    except Exception as error:  # openpyxl has no exception of its own for a damaged file.
        raise InputError(f"{name}: not a readable .xlsx workbook; save it again, or as CSV") from error
    return tables


def _fill_merged(rows: list[Row], xml: bytes) -> None:
    """Gives the text of a cell that is merged downwards to each of its rows that has anything else."""
    from openpyxl.utils import column_index_from_string

    ranges = sorted((int(first), int(last), letters.decode()) for letters, first, last in _MERGED.findall(xml))
    lines, filled_to = [row.line for row in rows], dict[int, int]()
    for first, last, letters in ranges:
        column, top = column_index_from_string(letters) - 1, bisect_left(lines, first)
        # Only a damaged file has ranges that overlap.
        if first <= filled_to.get(column, 0) or lines[top : top + 1] != [first] or not rows[top].cell(column):
            continue
        filled_to[column] = last
        for row in rows[top + 1 : bisect_left(lines, last + 1)]:
            row.cells.extend([""] * (column + 1 - len(row.cells)))
            row.cells[column] = row.cells[column] or rows[top].cells[column]


def _cell_text(cell: object) -> str:
    if cell is None:
        return ""
    # A spreadsheet turns the words "true" and "false" into booleans.
    return str(cell).lower() if isinstance(cell, bool) else str(cell)


def _texts(cells: tuple[object, ...]) -> list[str]:
    filled = len(cells) - cells.count(None)
    if not any(cell is None for cell in cells[:filled]):
        cells = cells[:filled]
    texts = list(map(_cell_text, cells))
    while texts and not texts[-1]:
        texts.pop()
    return texts
