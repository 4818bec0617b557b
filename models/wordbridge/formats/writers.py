"""Tables and termbases as streams of bytes. Whoever stops reading one stops its work."""

import csv
import io
import re
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple
from xml.sax.saxutils import escape, quoteattr

import orjson

from wordbridge.analysis.codes import language_tag, private_tag
from wordbridge.errors import InputError
from wordbridge.formats.cells import inert
from wordbridge.formats.rows import ID_COLUMN
from wordbridge.formats.statuses import CHOICES

XLSX_ROWS = 2**20
MAKER = "Made with wordbridge"
_NUMBER_COLUMNS = {"score", "confidence", "count"}
# TBX has these as notes on a term, and any other data as a description.
_TERM_NOTES = {"partOfSpeech", "grammaticalGender", "termType", "geographicalUsage", "termLocation"}
_COLUMN_WIDTHS = {"score": 10, "confidence": 11, "origin": 11, "state": 10, "count": 8, "segments": 12, "status": 16}
# These hold whole sentences and lists, so their text is wrapped.
_WRAPPED_WIDTHS = {"source_example": 70, "target_example": 70, "other_candidates": 40, "note": 28}
_SHEET_NAME_LETTERS = 26
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")

Data = tuple[tuple[str, str], ...]  # Kinds and values.
Cells = Sequence[str | float | None]


class Output(NamedTuple):
    """The two languages by their names in the store. `scratch` is where a workbook is put together."""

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
        writer.writerow([inert(cell) if isinstance(cell, str) else cell for cell in cells])
        yield line.getvalue().encode()
        line.truncate(line.seek(0))


comma_separated, tab_separated = partial(_delimited, ","), partial(_delimited, "\t")


def json_lines(header: Sequence[str], rows: Iterable[Cells], output: Output) -> Iterator[bytes]:
    return (orjson.dumps(dict(zip(header, row, strict=True)), option=orjson.OPT_APPEND_NEWLINE) for row in rows)


def workbook(header: Sequence[str], rows: Iterable[Cells], output: Output) -> Iterator[bytes]:
    """A zip archive cannot be sent before it is whole, so each row gives only an empty piece."""
    import xlsxwriter

    with tempfile.TemporaryDirectory(dir=output.scratch) as scratch, Path(scratch, "book").open("w+b") as file:
        book = xlsxwriter.Workbook(file, {"constant_memory": True, "tmpdir": scratch, "use_zip64": True})
        # A column of text keeps what is typed into it, such as 007 or 1/2.
        bold, number = book.add_format({"bold": True}), book.add_format({"valign": "top"})
        text, wrapped = (
            book.add_format({"num_format": "@", "valign": "top", "text_wrap": one}) for one in (False, True)
        )
        title = f"{output.source}-{output.target}"[:_SHEET_NAME_LETTERS]

        def new_sheet() -> xlsxwriter.worksheet.Worksheet:
            sheet = book.add_worksheet(f"{title} {len(book.worksheets()) + 1}" if book.worksheets() else title)
            sheet.freeze_panes(1, 1)
            for column, name in enumerate(header):
                style = number if name in _NUMBER_COLUMNS else wrapped if name in _WRAPPED_WIDTHS else text
                width = _WRAPPED_WIDTHS.get(name) or _COLUMN_WIDTHS.get(name, 28)
                sheet.set_column(column, column, width, style, {"hidden": name == ID_COLUMN})
                if name == "status":
                    choices = {"validate": "list", "source": list(CHOICES), "show_error": False}
                    sheet.data_validation(1, column, XLSX_ROWS - 1, column, choices)
                sheet.write_string(0, column, name, bold)
            return sheet

        sheet, row = new_sheet(), 1
        for cells in rows:
            if row == XLSX_ROWS:
                sheet, row = new_sheet(), 1
            for column, value in enumerate(cells):
                write_cell(sheet, row, column, value)
            row += 1
            yield b""
        try:
            book.close()
        except xlsxwriter.exceptions.FileCreateError as error:
            raise error.args[0] from None  # The OSError that it wraps.
        file.seek(0)
        yield from iter(partial(file.read, 2**18), b"")


class TargetTerm(NamedTuple):
    text: str
    note: str = ""
    example: str | None = None
    status: str | None = None
    data: Data = ()


class Concept(NamedTuple):
    source: str
    targets: list[TargetTerm]
    example: str | None = None
    data: Data = ()
    source_data: Data = ()


class Edition(NamedTuple):
    """The names that a version of TBX gives its elements."""

    root: str
    attributes: str
    concept: str
    language: str
    term: str


TBX_2019 = Edition(
    "tbx", 'type="TBX-Basic" style="dca" xmlns="urn:iso:std:iso:30042:ed-2"', "conceptEntry", "langSec", "termSec"
)
TBX_2008 = Edition("martif", 'type="TBX"', "termEntry", "langSet", "tig")


def termbase(concepts: Iterable[Concept], edition: Edition, output: Output) -> Iterator[bytes]:
    source, target = map(language_tag, output[:2])
    if source == target:
        source, target = map(private_tag, output[:2])

    def element(name: str, text: str | None, kind: str = "") -> str:
        attribute = f" type={quoteattr(kind)}" if kind else ""
        return f"<{name}{attribute}>{escape(_NOT_IN_XML.sub(chr(0xFFFD), text))}</{name}>" if text else ""

    def term(one: TargetTerm) -> str:
        parts = [
            element("term", one.text) or "<term></term>",
            element("termNote", one.status, "administrativeStatus"),
            *(element("termNote", value, kind) for kind, value in one.data if kind in _TERM_NOTES),
            *(element("descrip", value, kind) for kind, value in one.data if kind not in _TERM_NOTES),
            element("descrip", one.example, "context"),
            element("note", one.note),
        ]
        return f"<{edition.term}>{''.join(parts)}</{edition.term}>"

    def section(tag: str, terms: list[TargetTerm]) -> str:
        inside = "".join(map(term, terms))
        return f'<{edition.language} xml:lang="{tag}">{inside}</{edition.language}>' if terms else ""

    number, root = 0, edition.root
    for number, concept in enumerate((one for one in concepts if one.source.strip()), 1):
        if number == 1:
            yield (
                f'<?xml version="1.0" encoding="UTF-8"?>\n<{root} {edition.attributes} xml:lang="{source}">\n'
                f"<{root}Header><fileDesc><sourceDesc><p>{MAKER}</p></sourceDesc></fileDesc>"
                f"</{root}Header>\n<text><body>\n"
            ).encode()
        data = "".join(element("descrip", value, kind) for kind, value in concept.data)
        own = TargetTerm(concept.source, example=concept.example, data=concept.source_data)
        sections = section(source, [own]) + section(target, concept.targets)
        yield f'<{edition.concept} id="c{number}">{data}{sections}</{edition.concept}>\n'.encode()
    if not number:
        raise InputError("there is no entry to write, and a TBX file must have at least one")
    yield f"</body></text></{root}>\n".encode()


def write_cell(sheet: Any, row: int, column: int, value: str | float | None) -> None:
    """Writes text as text, whatever it looks like."""
    if isinstance(value, str) and value.startswith("<r>"):  # Which the library would take for markup.
        sheet.write_rich_string(row, column, value[:1], value[1:2], value[2:])
    elif value is not None and value != "":
        (sheet.write_string if isinstance(value, str) else sheet.write_number)(row, column, value)
