"""Reads word pairs and word lists as people save them."""

from collections.abc import Callable
from statistics import mode

from wordbridge import limits
from wordbridge.errors import InputError, TooLargeError
from wordbridge.formats.headers import SEARCHED_ROWS, SOURCE_LABELS, TARGET_LABELS, find_header, label, language_labels
from wordbridge.formats.tables import Row, TableFile
from wordbridge.progress import SILENT, Progress

NumberedPair = tuple[int, tuple[str, str]]

GROUP_LABELS = {"group", "pos", "tag", "category", "part of speech"}


def read_pairs(file: TableFile, source: str, target: str, progress: Progress = SILENT) -> list[tuple[str, str]]:
    return [pair for _, pair in read_numbered_pairs(file, source, target, progress)]


def read_numbered_pairs(file: TableFile, source: str, target: str, progress: Progress = SILENT) -> list[NumberedPair]:
    """The first two columns, or those that a header names."""
    labels = SOURCE_LABELS | language_labels(source, target), TARGET_LABELS | language_labels(target, source)
    return _read_columns(file, *labels, progress)


def read_groups(file: TableFile, language: str, progress: Progress = SILENT) -> list[tuple[str, str]]:
    return [pair for _, pair in _read_columns(file, SOURCE_LABELS | language_labels(language), GROUP_LABELS, progress)]


def read_words(
    file: TableFile, language: str, is_known: Callable[[str], bool], progress: Progress = SILENT
) -> list[str]:
    """The first column, or the one that a header names. Spaces inside a cell make a phrase."""
    rows, _ = file.rows(spaces_separate=False)
    if len(rows) == 1 and len(_filled(rows[0])) > 2:
        raise InputError(f"{file.name}, line {rows[0].line}: several words in one row; put each on a line of its own")
    labels = SOURCE_LABELS - {"from"} | language_labels(language)
    start, column = 0, None
    for place, row in enumerate(rows[:-1][:SEARCHED_ROWS]):
        named = [number for number, cell in enumerate(row.cells) if label(cell) in labels]
        if named:
            start, column = place + 1, named[0]
        if named or len(_filled(row)) > 1 or " " not in _filled(row)[0] or is_known(_filled(row)[0]):
            break
        if rows[place + 1].line > row.line + 1 or len(_filled(rows[place + 1])) > 1:
            start = place + 1
    _note_skipped(file, rows[:start], "a title or header (if it is a word, move it down)", progress)
    rows = rows[start:]
    column = _first_column(rows) if column is None else column
    rows = [row for row in rows if _cell(row, column)]
    if not rows:
        raise InputError(f"{file.name}, line 1: no words; put one on each line")
    words = [_checked(file, row, column) for row in rows]
    if len(words) > 2 and all(" " in word and not is_known(word) for word in words):
        raise InputError(
            f"{file.name}, line {rows[0].line}: every line has spaces, which may part columns or make phrases; "
            "put one word on each line, or part the columns with tabs"
        )
    return words


def _read_columns(file: TableFile, first: set[str], second: set[str], progress: Progress) -> list[NumberedPair]:
    rows, delimiter = file.rows(spaces_separate=True)
    if delimiter == " ":
        rows = [Row(row.line, _filled(row)) for row in rows]
    elif delimiter == "\t":  # Typed lists mix tabs and spaces.
        rows = [_split_two_words(row) if place else row for place, row in enumerate(rows)]
    if header := find_header(rows, first, second):
        place, left, right = header
        _note_skipped(file, rows[:place], "a title", progress)
        rows = rows[place + 1 :]
    else:
        left = _first_column(rows)
        right = left + 1
    if delimiter == " ":
        rows = _without_ambiguous_spaces(file, rows, progress)
    whole = [row for row in rows if _cell(row, left) and _cell(row, right)]
    if not whole:
        raise InputError(
            f"{file.name}, line {rows[0].line if rows else 1}: no word pairs; "
            "put two columns on each line, parted by a tab, comma, semicolon or space"
        )
    partial = [row for row in rows if not (_cell(row, left) and _cell(row, right))]
    _note_skipped(file, partial, "a title or half a pair", progress)
    return [(row.line, (_checked(file, row, left), _checked(file, row, right))) for row in whole]


def _split_two_words(row: Row) -> Row:
    return Row(row.line, row.cells[0].split()) if len(row.cells) == 1 and len(row.cells[0].split()) == 2 else row


def _without_ambiguous_spaces(file: TableFile, rows: list[Row], progress: Progress) -> list[Row]:
    width = max(2, mode(len(row.cells) for row in rows)) if rows else 2
    if rows and len(rows[0].cells) > width:
        _note_skipped(file, rows[:1], "a title", progress)
        rows = rows[1:]
    for row in rows:
        if len(row.cells) > 2 and len(row.cells) != width:
            raise InputError(
                f"{file.name}, line {row.line}: cannot tell where {' '.join(row.cells)[:60]!r} divides; "
                "part the columns with a tab, or put phrases in quotes"
            )
    return rows


def _first_column(rows: list[Row]) -> int:
    """Passes over columns that are empty or only number the rows."""
    rows = rows[SEARCHED_ROWS:] if len(rows) > 3 * SEARCHED_ROWS else rows
    width = max((len(row.cells) for row in rows), default=1)
    for column in range(width):
        cells = [_cell(row, column) for row in rows]
        if any(cells) and not (width - column > 2 and all(cell.isdigit() for cell in cells)):
            return column
    return 0


def _filled(row: Row) -> list[str]:
    return [cell for cell in row.cells if cell]


def _cell(row: Row, column: int) -> str:
    return row.cells[column] if column < len(row.cells) else ""


def _checked(file: TableFile, row: Row, column: int) -> str:
    if len(row.cells[column]) > limits.WORD_LENGTH:
        raise TooLargeError(f"{file.name}, line {row.line}: a word is over {limits.WORD_LENGTH} characters; remove it")
    return row.cells[column]


def _note_skipped(file: TableFile, rows: list[Row], reason: str, progress: Progress) -> None:
    if rows:
        lines = ", ".join(str(row.line) for row in rows[:5])
        progress.note(f"{file.name}: skipped {len(rows):,} row{'s' * (len(rows) > 1)} as {reason}, at line {lines}")
