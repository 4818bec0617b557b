"""Reads a text file, a workbook or a termbase, compressed or not, into rows of cells."""

import io
import zipfile
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import IO, Literal

from wordbridge import limits
from wordbridge.errors import InputError, TooLargeError
from wordbridge.formats.bilingual_kinds import bilingual_kind
from wordbridge.formats.lines import text_table
from wordbridge.formats.packing import ZIP_MAGIC, only_member, unpacked
from wordbridge.formats.refusals import refuse_by_name
from wordbridge.formats.rows import Table, tidied
from wordbridge.formats.text import decode
from wordbridge.formats.workbooks import workbook_tables
from wordbridge.formats.xml_files import OPENING_BYTES, root_name

_BEFORE_XML = b"\xef\xbb\xbf\xff\xfe \t\r\n"


@dataclass(frozen=True)
class TableFile:
    """A dictionary or word list as it came. `name` is what messages call it."""

    name: str
    data: bytes
    encoding: str = "utf-8"
    served: bool = False  # Read inside a server, where the limits are lower.

    @classmethod
    def read(cls, path: Path, encoding: str = "utf-8", name: str | None = None, served: bool = False) -> "TableFile":
        with path.open("rb") as file:
            data = file.read(limits.TABLE_FILE_BYTES + 1)
        table = cls(name or str(path), data, encoding, served)
        table._check_size(len(data))
        return table

    @property
    def max_rows(self) -> int:
        return limits.SERVED_TABLE_ROWS if self.served else limits.TABLE_ROWS

    @cached_property
    def content(self) -> bytes:
        data = self._unpacked(io.BytesIO(self.data))
        if data.startswith(ZIP_MAGIC) and not self._is_workbook(data):
            with only_member(io.BytesIO(data), self.name) as member:
                data = self._unpacked(member)
        refuse_by_name(self.name, data[:OPENING_BYTES])
        return data

    @cached_property
    def kind(self) -> Literal["table", "termbase", "segments"]:
        """The file's kind, by its content. TMX, XLIFF, PO and MO files hold `segments`."""
        if bilingual_kind(self.content[:OPENING_BYTES]):
            return "segments"
        # A list may begin with a token such as `<unk>`.
        is_declared = self.content[:200].replace(b"\0", b"").lstrip(_BEFORE_XML).startswith((b"<?xml", b"<!DOCTYPE"))
        return "termbase" if is_declared or root_name(self.content) in ("martif", "tbx", "mtf") else "table"

    def tables(self, spaces_separate: bool) -> list[Table]:
        """Returns the tables that are not empty: a text file's only one, or a workbook's sheets."""
        if self.content.startswith(b"\xd0\xcf\x11\xe0"):
            raise InputError(f"{self.name}: an .xls or password-protected workbook; save it as plain .xlsx or CSV")
        if self.content.startswith(ZIP_MAGIC) and self._is_workbook(self.content):
            tables = workbook_tables(self.content, self.name, self.max_rows)
        else:
            text = decode(self.content, self.name, self.encoding)
            tables = [text_table(text, self.name, spaces_separate, self.max_rows)]
        return [table for table in map(tidied, tables) if table.rows]

    def _unpacked(self, stream: IO[bytes]) -> bytes:
        with unpacked(stream, self.name) as content:
            data = content.read(self._max_bytes + 1)
        self._check_size(len(data))
        return data

    def _is_workbook(self, data: bytes) -> bool:
        """Returns whether a zip archive is an office file. One that cannot be opened usually is."""
        with (
            suppress(zipfile.BadZipFile, UnicodeError, NotImplementedError),
            zipfile.ZipFile(io.BytesIO(data)) as archive,
        ):
            self._check_size(sum(member.file_size for member in archive.infolist()))
            return not {"[Content_Types].xml", "mimetype"}.isdisjoint(archive.namelist())
        return True

    @property
    def _max_bytes(self) -> int:
        return limits.SERVED_TABLE_BYTES if self.served else limits.TABLE_FILE_BYTES

    def _check_size(self, size: int) -> None:
        if size > self._max_bytes:
            raise TooLargeError(f"{self.name}: more than {self._max_bytes:,} bytes of content; split it")
