"""Writes a workbook of several named sheets, which is made to be read and not to be imported."""

import io
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from wordbridge.errors import TooLargeError
from wordbridge.formats.rows import Cells
from wordbridge.formats.writers import XLSX_ROWS, write_cell


class ReportSheet(NamedTuple):
    """One sheet of a report. `widths` has the columns' names, in order. A column named `share` shows percentages."""

    name: str
    widths: Mapping[str, int]
    rows: Iterable[Cells]


def report_book(sheets: Iterable[ReportSheet]) -> Iterator[bytes]:
    import xlsxwriter

    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True}) as book:
        bold, wrapped = book.add_format({"bold": True}), book.add_format({"text_wrap": True, "valign": "top"})
        percent = book.add_format({"num_format": "0%"})
        for name, widths, rows in sheets:
            sheet, row = book.add_worksheet(name), 0
            sheet.freeze_panes(1, 0)
            for column, (title, width) in enumerate(widths.items()):
                sheet.set_column(column, column, width, percent if title == "share" else wrapped)
                sheet.write_string(0, column, title, bold)
            for row, cells in enumerate(rows, 1):
                if row == XLSX_ROWS:
                    raise TooLargeError(f"a sheet holds at most {XLSX_ROWS - 1:,} rows; choose another format")
                for column, value in enumerate(cells):
                    write_cell(sheet, row, column, value)
            sheet.autofilter(0, 0, row, len(widths) - 1)
    yield content.getvalue()
