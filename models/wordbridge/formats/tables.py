"""Reads a delimited text file or a workbook into rows of cells."""

import csv
import io
import re
import zipfile
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from wordbridge import limits
from wordbridge.errors import InputError, TooLargeError
from wordbridge.formats.text import decode

MAX_COLUMNS = 64


class Row(NamedTuple):
    line: int
    cells: list[str]


@dataclass(frozen=True)
class TableFile:
    """A dictionary or word list as it came. `name` is what messages call it."""

    name: str
    data: bytes
    encoding: str = "utf-8"

    @classmethod
    def read(cls, path: Path, encoding: str = "utf-8", name: str | None = None) -> "TableFile":
        with path.open("rb") as file:
            data = file.read(limits.TABLE_FILE_BYTES + 1)
        table = cls(name or str(path), data, encoding)
        table._check_size(len(data))
        return table

    def rows(self, spaces_separate: bool) -> tuple[list[Row], str | None]:
        """The rows that hold anything, with trimmed cells, and the delimiter that was found."""
        if self.data.startswith(b"\xd0\xcf\x11\xe0"):
            raise InputError(f"{self.name}: an .xls or password-protected workbook; save it as plain .xlsx or CSV")
        delimiter = None
        if self.data.startswith(b"PK\x03\x04"):
            rows = self._workbook_rows()
        else:
            lines = list(io.StringIO(decode(self.data, self.name, self.encoding), newline=None))
            if lines and re.fullmatch(r"sep=.\s*", lines[0]):  # Excel's hint
                lines[0] = "\n"
            delimiter = _find_delimiter(lines, spaces_separate)
            rows = self._text_rows(lines, delimiter)
        trimmed = (Row(line, [cell.strip() for cell in cells]) for line, cells in rows)
        return [row for row in trimmed if any(row.cells)], delimiter

    def _check_size(self, size: int) -> None:
        if size > limits.TABLE_FILE_BYTES:
            raise TooLargeError(f"{self.name}: more than {limits.TABLE_FILE_BYTES:,} bytes of content; split it")

    def _workbook_rows(self) -> list[Row]:
        import openpyxl

        try:
            with zipfile.ZipFile(io.BytesIO(self.data)) as archive:
                self._check_size(sum(member.file_size for member in archive.infolist()))
            book = openpyxl.load_workbook(io.BytesIO(self.data), read_only=True, data_only=True)
            sheets = []
            for sheet in book.worksheets:
                sheet.reset_dimensions()
                values = enumerate(sheet.iter_rows(max_col=MAX_COLUMNS, values_only=True), 1)
                rows = [Row(line, _cell_texts(cells)) for line, cells in values]
                sheets.append([row for row in rows if row.cells])
        except TooLargeError:
            raise
        except Exception as error:  # openpyxl has no exception of its own for a damaged file.
            raise InputError(f"{self.name}: not a readable .xlsx workbook; save it again, or as CSV") from error
        filled = [rows for rows in sheets if rows]
        if len(filled) > 1:
            raise InputError(f"{self.name}: {len(filled)} sheets hold data; save the one with the words by itself")
        return filled[0] if filled else []

    def _text_rows(self, lines: list[str], delimiter: str) -> list[Row]:
        # A quote that is never closed swallows the blank line added at the end.
        reader = csv.reader([*lines, "\n"], delimiter=delimiter, skipinitialspace=True)
        rows: list[Row] = []
        line = 1
        with suppress(csv.Error):
            for cells in reader:
                if line > len(lines):
                    return rows
                if reader.line_num > len(lines) or any(_is_runaway(cell, delimiter) for cell in cells[:2]):
                    break
                rows.append(Row(line, cells))
                line = reader.line_num + 1
        if delimiter not in "\t ":
            raise InputError(f"{self.name}, line {line}: a quote is not closed; close it or remove it")
        # In tab- and space-separated lists a lone quotation mark is a word like any other.
        return [Row(line, re.split(" +" if delimiter == " " else "\t", text)) for line, text in enumerate(lines, 1)]


def _is_runaway(cell: str, delimiter: str) -> bool:
    """Whether a quotation mark has been taken to open a cell that it was not meant to."""
    return "\n" in cell.strip() or (delimiter in "\t " and (cell == delimiter or "\t" in cell))


def _cell_texts(cells: tuple[object, ...]) -> list[str]:
    # A spreadsheet turns the words "true" and "false" into booleans.
    texts = ["" if cell is None else str(cell).lower() if isinstance(cell, bool) else str(cell) for cell in cells]
    while texts and not texts[-1]:
        texts.pop()
    return texts


def _find_delimiter(lines: list[str], spaces_separate: bool) -> str:
    sample = [line for line in re.sub(r'"[^"\t]+"', "x", "".join(lines[:1000])).split("\n") if line.strip()]
    counts = {mark: sum(mark in line for line in sample) for mark in "\t;,"}
    if 2 * counts["\t"] >= len(sample):
        return "\t"
    mark = max(";,", key=counts.__getitem__)
    if 2 * counts[mark] > len(sample):
        return mark
    return " " if spaces_separate and not counts["\t"] else "\t"
