"""Writes induced dictionaries, one entry at a time, in the forms that other tools read."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import groupby
from pathlib import Path
from typing import IO, Literal, NamedTuple
from xml.sax.saxutils import escape, quoteattr

import orjson

FormatName = Literal["tsv", "csv", "jsonl", "muse", "xlsx", "tbx"]

XLSX_ROWS = 2**20
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


class Entry(NamedTuple):
    source: str
    target: str
    score: float
    confidence: float | None
    origin: str


class Output(NamedTuple):
    """`scratch` is a folder for the one writer that cannot go straight to a stream."""

    stream: IO[bytes]
    source_code: str
    target_code: str
    scratch: Path


def _tsv(entries: Iterable[Entry], output: Output) -> None:
    output.stream.writelines(f"{entry.source}\t{entry.target}\t{entry.score}\n".encode() for entry in entries)


def _muse(entries: Iterable[Entry], output: Output) -> None:
    # The format has no phrases, so spaces inside a word become underscores.
    lines = (" ".join(word.replace(" ", "_") for word in entry[:2]) + "\n" for entry in entries)
    output.stream.writelines(map(str.encode, lines))


def _jsonl(entries: Iterable[Entry], output: Output) -> None:
    output.stream.writelines(orjson.dumps(entry._asdict(), option=orjson.OPT_APPEND_NEWLINE) for entry in entries)


def _csv(entries: Iterable[Entry], output: Output) -> None:
    # Excel needs the byte-order mark to see UTF-8.
    with _text(output.stream, "utf-8-sig") as text:
        writer = csv.writer(text)
        writer.writerow(Entry._fields)
        writer.writerows((_inert(entry.source), _inert(entry.target), *entry[2:]) for entry in entries)


def _inert(word: str) -> str:
    """A leading apostrophe stops a spreadsheet from running the word as a formula."""
    return f"'{word}" if word.lstrip().startswith(("=", "+", "-", "@")) else word


def _xlsx(entries: Iterable[Entry], output: Output) -> None:
    import xlsxwriter

    options = {"constant_memory": True, "tmpdir": str(output.scratch), "use_zip64": True}
    book = xlsxwriter.Workbook(output.stream, options)
    sheet, row = book.add_worksheet(), 1
    sheet.write_row(0, 0, Entry._fields)
    for entry in entries:
        if row == XLSX_ROWS:
            sheet, row = book.add_worksheet(), 1
            sheet.write_row(0, 0, Entry._fields)
        for column, value in enumerate(entry):
            if value is not None:
                (sheet.write_string if isinstance(value, str) else sheet.write_number)(row, column, value)
        row += 1
    try:
        book.close()
    except xlsxwriter.exceptions.FileCreateError as error:
        raise error.args[0] from None  # The OSError that it wraps.


def _tbx(entries: Iterable[Entry], output: Output) -> None:
    """TBX-Basic (ISO 30042:2019), with one concept per source word."""
    source, target = quoteattr(output.source_code), quoteattr(output.target_code)

    def term(word: str, note: str = "") -> str:
        return f"<termSec><term>{escape(_NOT_IN_XML.sub(chr(0xFFFD), word))}</term>{note}</termSec>"

    def note(entry: Entry) -> str:
        confidence = "" if entry.confidence is None else f", confidence {entry.confidence}"
        return f"<note>{entry.origin}, score {entry.score}{confidence}</note>"

    with _text(output.stream, "utf-8") as text:
        text.write(
            '<?xml version="1.0" encoding="UTF-8"?>\n'
            f'<tbx type="TBX-Basic" style="dca" xml:lang={source} xmlns="urn:iso:std:iso:30042:ed-2">\n'
            "<tbxHeader><fileDesc><sourceDesc><p>Induced by wordbridge</p></sourceDesc></fileDesc></tbxHeader>\n"
            "<text><body>\n"
        )
        for number, (word, group) in enumerate(groupby(entries, lambda entry: entry.source), 1):
            terms = "".join(term(entry.target, note(entry)) for entry in group)
            text.write(
                f'<conceptEntry id="c{number}"><langSec xml:lang={source}>{term(word)}</langSec>'
                f"<langSec xml:lang={target}>{terms}</langSec></conceptEntry>\n"
            )
        text.write("</body></text></tbx>\n")


@contextmanager
def _text(stream: IO[bytes], encoding: str) -> Iterator[io.TextIOWrapper]:
    text = io.TextIOWrapper(stream, encoding, newline="")
    try:
        yield text
    finally:
        text.detach()


class Format(NamedTuple):
    write: Callable[[Iterable[Entry], Output], None]
    suffix: str


FORMATS: dict[str, Format] = {
    "tsv": Format(_tsv, ".tsv"),
    "csv": Format(_csv, ".csv"),
    "jsonl": Format(_jsonl, ".jsonl"),
    "muse": Format(_muse, ".txt"),
    "xlsx": Format(_xlsx, ".xlsx"),
    "tbx": Format(_tbx, ".tbx"),
}
