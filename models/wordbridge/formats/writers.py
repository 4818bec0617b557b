"""Writes tables as streams of bytes. The work stops when the caller stops reading."""

import csv
import io
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from functools import partial
from itertools import chain, groupby
from pathlib import Path
from typing import Any, NamedTuple

import orjson

from wordbridge.formats.cells import formula_escaped
from wordbridge.formats.joined_tables import column_name
from wordbridge.formats.rows import ID_COLUMN, Cells
from wordbridge.formats.statuses import CHOICES

XLSX_ROWS = 2**20
_NUMBER_COLUMNS = {"score", "confidence", "count"}
_COLUMN_WIDTHS = {
    "score": 10,
    "confidence": 11,
    "origin": 11,
    "state": 10,
    "count": 8,
    "segments": 12,
    "status": 16,
    "kind": 8,
    "instruction": 16,
}
# These hold whole sentences and lists, so their text is wrapped.
_WRAPPED_WIDTHS = {"source_example": 70, "target_example": 70, "other_candidates": 40, "note": 28}
_SHEET_NAME_LETTERS = 26


class Output(NamedTuple):
    """The settings of an export: the two languages' names in the store, and a `scratch` folder for workbooks."""

    source: str
    target: str
    examples: bool = False
    scratch: Path | None = None


TableWriter = Callable[[Sequence[str], Iterable[Cells], Output], Iterator[bytes]]


def _delimited(delimiter: str, header: Sequence[str], rows: Iterable[Cells], output: Output) -> Iterator[bytes]:
    line = io.StringIO()
    writer = csv.writer(line, delimiter=delimiter)
    yield "\ufeff".encode()  # Excel needs the byte-order mark to see UTF-8.
    for cells in chain([header], rows):
        writer.writerow([formula_escaped(cell) if isinstance(cell, str) else cell for cell in cells])
        yield line.getvalue().encode()
        line.truncate(line.seek(0))


comma_separated, tab_separated = partial(_delimited, ","), partial(_delimited, "\t")


def json_lines(header: Sequence[str], rows: Iterable[Cells], output: Output) -> Iterator[bytes]:
    return (orjson.dumps(dict(zip(header, row, strict=True)), option=orjson.OPT_APPEND_NEWLINE) for row in rows)


def workbook(
    header: Sequence[str],
    rows: Iterable[Cells],
    output: Output,
    sheet_of: Callable[[Cells], str | None] = lambda _: None,
) -> Iterator[bytes]:
    """Yields the pieces of a workbook.

    A zip archive cannot be sent before it is whole, so each row gives only an empty piece. `sheet_of` gives the title
    of a row's sheet, or None for the sheet that is named for the languages.
    """
    import xlsxwriter

    with ExitStack() as cleanup:
        scratch = cleanup.enter_context(tempfile.TemporaryDirectory(dir=output.scratch))
        file = cleanup.enter_context(Path(scratch, "book").open("w+b"))
        book = xlsxwriter.Workbook(file, {"constant_memory": True, "tmpdir": scratch, "use_zip64": True})
        # A column of text keeps what is typed into it, such as 007 or 1/2.
        bold, number = book.add_format({"bold": True}), book.add_format({"valign": "top"})
        text, wrapped = (
            book.add_format({"num_format": "@", "valign": "top", "text_wrap": one}) for one in (False, True)
        )

        def new_sheet(own_title: str | None) -> xlsxwriter.worksheet.Worksheet:
            title = (own_title or f"{output.source}-{output.target}")[:_SHEET_NAME_LETTERS]
            sheet = book.add_worksheet(f"{title} {len(book.worksheets()) + 1}" if title in book.sheetnames else title)
            cleanup.enter_context(sheet.row_data_fh)  # An unfinished book keeps it open, so Windows keeps the folder.
            sheet.freeze_panes(1, 1)
            for column, name in enumerate(map(column_name, header)):
                style = wrapped if name in _WRAPPED_WIDTHS else text
                if name in _NUMBER_COLUMNS:
                    style = number
                width = _WRAPPED_WIDTHS.get(name) or _COLUMN_WIDTHS.get(name, 28)
                sheet.set_column(column, column, width, style, {"hidden": name == ID_COLUMN})
                if name == "status":
                    choices = {"validate": "list", "source": list(CHOICES), "show_error": False}
                    sheet.data_validation(1, column, XLSX_ROWS - 1, column, choices)
                sheet.write_string(0, column, header[column], bold)
            return sheet

        for own_title, own_rows in groupby(rows, sheet_of):
            for place, cells in enumerate(own_rows):
                if (row := place % (XLSX_ROWS - 1) + 1) == 1:
                    sheet = new_sheet(own_title)
                for column, value in enumerate(cells):
                    write_cell(sheet, row, column, value)
                yield b""
        if not book.worksheets():
            new_sheet(None)
        try:
            book.close()
        except xlsxwriter.exceptions.FileCreateError as error:
            raise error.args[0] from None  # The OSError that it wraps.
        file.seek(0)
        yield from iter(partial(file.read, 2**18), b"")


def write_cell(sheet: Any, row: int, column: int, value: str | float | None) -> None:
    """Writes text as text, whatever it looks like."""
    # XlsxWriter takes this for markup.
    if isinstance(value, str) and value.startswith("<r>") and value.endswith("</r>"):
        sheet.write_rich_string(row, column, value[:1], value[1:2], value[2:])
    elif isinstance(value, str):
        if value:
            sheet.write_string(row, column, value)
    elif value is not None:
        sheet.write_number(row, column, value)
