"""Cuts lines of text into cells: delimited files, typed lists, Anki exports and JSON Lines."""

import csv
import html
import io
import re
from collections import Counter
from contextlib import suppress

import orjson

from wordbridge.errors import InputError
from wordbridge.formats.rows import (
    BARE_MARK,
    GLOSSARY_COLUMNS,
    MAX_COLUMNS,
    SPACED_MARK,
    Row,
    Table,
    too_many_rows,
    without_bullets,
)

TYPED = "mark"
_SPACED, _BARE = re.compile(rf"(?<=\S) +(?:{SPACED_MARK}) +(?=\S)"), re.compile(rf"(?<=\S) ?(?:{BARE_MARK}) ?(?=\S)")
_ANKI_LINE = re.compile(r"#(separator|html|tags|columns|deck|notetype|if matches|\w+ column):(.*)\s*")
_ANKI_SEPARATORS = {"tab": "\t", "comma": ",", "semicolon": ";", "space": " ", "pipe": "|", "colon": ":"}


def text_table(text: str, name: str, spaces_separate: bool, max_rows: int) -> Table:
    # Twice the limit, for lists with a blank line after each.
    if max(text.count("\n"), text.count("\r")) > 2 * max_rows:
        raise too_many_rows(name, max_rows)
    lines = list(io.StringIO(text, newline=None))
    if sum(not line.isspace() for line in lines) > max_rows:
        raise too_many_rows(name, max_rows)
    if text.startswith("```"):  # As it was copied from a chat or a README.
        lines = ["\n" if line.startswith("```") else line for line in lines]
    if text.lstrip().startswith('{"'):
        return _json_lines(lines, name)
    if _ANKI_LINE.fullmatch(next((line for line in lines if line.strip()), "")):
        return _anki(lines, name)
    if lines and re.fullmatch(r"sep=.\s*", lines[0]):  # Excel's hint
        lines[0] = "\n"
    first_line = lines[0].strip() if lines else ""
    for mark in "\t,;":
        if first_line.split(mark)[2:5] == GLOSSARY_COLUMNS:
            return Table(_delimited_rows(lines, mark, name), mark)
    lines = without_bullets(lines)
    delimiter = _find_delimiter(lines, spaces_separate)
    if delimiter == TYPED:
        return Table([Row(number, _typed_cells(line.strip())) for number, line in enumerate(lines, 1)], TYPED)
    return Table(_delimited_rows(lines, delimiter, name), delimiter)


def _find_delimiter(lines: list[str], spaces_separate: bool) -> str:
    sample = [line.strip(" ") for line in re.sub(r'"[^"\t]+"', "x", "".join(lines[:1000])).split("\n") if line.strip()]
    counts = {mark: sum(mark in line for line in sample) for mark in "\t;,"}
    if 2 * counts["\t"] >= len(sample):
        return "\t"
    if sample and _has_bars(sample):
        return "|"
    mark = max(";,", key=counts.__getitem__)
    # "car - voiture, auto" has a mark, while "car,voiture,old - rare" has commas: what comes first divides.
    openings = [line.partition(mark)[0] if 2 * counts[mark] > len(sample) else line for line in sample]
    kinds = Counter(found[0].strip() for line in openings if (found := _SPACED.search(line) or _BARE.search(line)))
    if 2 * kinds.total() > len(sample):
        return TYPED
    if 2 * counts[mark] > len(sample):
        return mark
    return " " if spaces_separate and not counts["\t"] else "\t"


def _has_bars(sample: list[str]) -> bool:
    """Returns whether bars separate the columns, as in IATE's exports.

    Markdown and typed lists put spaces round their bars.
    """
    first = sample[0]
    if first.startswith("|") or re.search("[,;]", first) or len(re.findall(r"\S\|(?=\S)", first)) < 2:
        return False
    return all(line.count("|") >= first.count("|") for line in sample[:-1])


def _typed_cells(line: str) -> list[str]:
    if line.startswith("|") and line.endswith("|"):  # A row of a Markdown table, or the rule under its header.
        return line[1:-1].split("|", MAX_COLUMNS) if line.strip("|-: ") else []
    for mark in (re.compile("\t"), _SPACED, _BARE):
        if len(cells := mark.split(line, MAX_COLUMNS)) > 1:
            return cells
    return [line]


def _delimited_rows(lines: list[str], delimiter: str, name: str) -> list[Row]:
    # A quote that is never closed swallows the blank line added at the end.
    reader = csv.reader([*lines, "\n"], delimiter=delimiter, skipinitialspace=True)
    rows: list[Row] = []
    line = 1
    with suppress(csv.Error):
        for cells in reader:
            if line > len(lines):
                return rows
            if reader.line_num > len(lines) or any(_has_unclosed_quote(cell, delimiter) for cell in cells[:2]):
                break
            rows.append(Row(line, cells[:MAX_COLUMNS]))
            line = reader.line_num + 1
    if delimiter not in "\t ":
        raise InputError(f"{name}, line {line}: a quote is not closed; close it or remove it")
    # In tab- and space-separated lists a lone quotation mark is a word like any other.
    between = re.compile(" +" if delimiter == " " else "\t")
    return [Row(line, between.split(text, MAX_COLUMNS)) for line, text in enumerate(lines, 1)]


def _has_unclosed_quote(cell: str, delimiter: str) -> bool:
    """Returns whether a stray quotation mark has opened this cell, which then holds several rows."""
    if delimiter in "\t " and (cell == delimiter or "\t" in cell):
        return True
    return "\n" in cell and (delimiter == " " or delimiter in cell.partition("\n")[2] or cell.startswith("\n"))


def _anki(lines: list[str], name: str) -> Table:
    """Reads an Anki export. The lines that begin with # say which columns hold the deck and other metadata."""
    settings = {}
    for place, line in enumerate(lines):
        if line.isspace():
            continue
        if not (found := _ANKI_LINE.fullmatch(line)):
            break
        settings[found[1]] = found[2]
        lines[place] = f"{found[2]}\n" if found[1] == "columns" else "\n"
    separator = settings.get("separator", "tab")
    delimiter = _ANKI_SEPARATORS.get(separator.lower(), separator[:1] or "\t")
    dropped = {value.strip() for key, value in settings.items() if key.endswith(" column")}

    def plain(cell: str) -> str:
        if settings.get("html", "").strip() == "true":
            cell = html.unescape(re.sub("<[^<>]*>", "", re.sub(r"<(br|div|li)\b[^<>]*>", "\n", cell)))
        return re.sub(r"\[sound:[^][]*]", "", cell)

    rows = [
        Row(line, [plain(cell) for number, cell in enumerate(cells, 1) if str(number) not in dropped])
        for line, cells in _delimited_rows(lines, delimiter, name)
    ]
    return Table(rows, delimiter)


def _json_lines(lines: list[str], name: str) -> Table:
    """Reads JSON Lines as a table. The first object's keys are the header."""
    rows: list[Row] = []
    for number, line in enumerate(lines, 1):
        if line.strip():
            try:
                values = orjson.loads(line)
                rows = rows or [Row(number, list(values.keys())[:MAX_COLUMNS])]
                rows.append(Row(number, ["" if values.get(key) is None else str(values[key]) for key in rows[0].cells]))
            except (orjson.JSONDecodeError, AttributeError):
                raise InputError(f"{name}, line {number}: not one JSON object; put each on a line of its own") from None
    return Table(rows)
