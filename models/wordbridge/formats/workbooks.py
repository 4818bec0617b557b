"""Reads the sheets of an .xlsx workbook."""

import io

from wordbridge.errors import InputError, TooLargeError
from wordbridge.formats.rows import MAX_COLUMNS, Row, Table, is_glossary, too_many_rows, without_bullets

# The empty rows before a far-off cell are counted off one by one, so they have a limit too.
MAX_PASSED_ROWS = 2**22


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


def _texts(cells: tuple[object, ...]) -> list[str]:
    filled = len(cells) - cells.count(None)
    if not any(cell is None for cell in cells[:filled]):
        cells = cells[:filled]
    # A spreadsheet turns the words "true" and "false" into booleans.
    texts = ["" if cell is None else str(cell).lower() if isinstance(cell, bool) else str(cell) for cell in cells]
    while texts and not texts[-1]:
        texts.pop()
    return texts
