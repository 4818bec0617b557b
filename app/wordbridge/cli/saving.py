"""Writes a command's file, or its standard output."""

import sys
from collections.abc import Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from wordbridge.errors import InputError
from wordbridge.formats.exports import FORMATS
from wordbridge.store.files import replacing


def chosen_format(form: str | None, output: Path | None) -> str:
    suffix = output.suffix.lower().removeprefix(".") if output else ""
    form = form or (suffix if suffix in FORMATS else "tsv")
    if form == "xlsx" and output is None:
        raise InputError("a workbook needs a file; add -o NAME.xlsx")
    return form


def write_pieces(pieces: Iterator[bytes], output: Path | None) -> None:
    with _opened(output) as stream:
        stream.writelines(pieces)
        stream.flush()


def _opened(output: Path | None) -> Any:
    if output is None or str(output) == "-":
        return nullcontext(sys.stdout.buffer)
    # A pipe or a device cannot be replaced.
    return output.open("wb") if output.exists() and not output.is_file() else replacing(output.resolve())
