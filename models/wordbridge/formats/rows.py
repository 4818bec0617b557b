"""A table's rows, and the clearing away of what only decorates them."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from wordbridge.errors import TooLargeError

MAX_COLUMNS = 128
# What people type between a word and its translation. The first kind needs spaces round it.
SPACED_MARK, BARE_MARK = r"[-–—]{1,2}>?|=>?|<->|[→↔:|]", r"=>?|->|[—→↔:|]"
# The columns after the two terms in a glossary's own export, in which nothing is decoration.
GLOSSARY_COLUMNS = ["state", "note", "time"]
# This column shows, when a file is imported again, what each row was when it was written.
ID_COLUMN = "wordbridge_id"
_BULLET = re.compile(r"\s*(?:\(?\d{1,7}[.)](?:\s+|(?=[^\W\d]))|[-*•·–]\s+|•)(?=\S)")
_SAMPLE = 1000

Cells = Sequence[str | float | None]  # A row that is to be written.


class Row(NamedTuple):
    line: int
    cells: list[str]

    def cell(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]


class Table(NamedTuple):
    rows: list[Row]
    delimiter: str | None = None
    title: str = ""


def too_many_rows(name: str, most: int) -> TooLargeError:
    return TooLargeError(f"{name}: more than {most:,} rows; split it")


def without_bullets(texts: list[str]) -> list[str]:
    """Takes off the numbers or bullets, if most texts have one. Otherwise they belong to the words, as in "1. Mai"."""
    sample = [text for text in texts[:_SAMPLE] if text.strip()]
    if 2 * sum(bool(_BULLET.match(text)) for text in sample) <= len(sample):
        return texts
    return [text[found.end() :] if (found := _BULLET.match(text)) else text for text in texts]


def is_glossary(rows: list[Row]) -> bool:
    return bool(rows) and rows[0].cells[2:5] == GLOSSARY_COLUMNS


def tidied(table: Table) -> Table:
    """Trims the cells, and drops empty rows and a column of marks."""
    for row in table.rows:
        row.cells[:] = map(str.strip, row.cells[:MAX_COLUMNS])
    rows = [row for row in table.rows if any(row.cells)]
    sample = rows[:_SAMPLE]
    marked = [row for row in sample if len(row.cells) > 2 and re.fullmatch(SPACED_MARK, row.cells[1])]
    if 2 * len(marked) > len(sample) and not is_glossary(rows):
        for row in rows:
            if len(row.cells) > 2:
                del row.cells[1]
    return table._replace(rows=rows)
