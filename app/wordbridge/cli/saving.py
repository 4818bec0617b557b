"""Writes a command's file, or its standard output."""

import sys
from collections.abc import Collection, Iterable
from pathlib import Path

import click

from wordbridge.cli.output import TerminalProgress
from wordbridge.errors import InputError
from wordbridge.flows.saving import save
from wordbridge.formats.exports import FORMATS


def chosen_format(
    form: str | None, output: Path | None, by_suffix: Collection[str] = FORMATS, default: str = "tsv"
) -> str:
    """Returns the format that was asked for, or else the one that the file's suffix implies, or the default."""
    suffix = output.suffix.lower().removeprefix(".") if output else ""
    form = form or (suffix if suffix in by_suffix else default)
    if form == "xlsx" and output is None:
        raise InputError("a workbook needs a file; add -o NAME.xlsx")
    return form


def write_pieces(pieces: Iterable[bytes], output: Path | None) -> None:
    """Writes to a file, or else to standard output. The command must have the option `store`."""
    if output is None or str(output) == "-":
        sys.stdout.buffer.writelines(pieces)
        sys.stdout.buffer.flush()
    elif output.exists() and not output.is_file():  # A pipe or a device cannot be replaced.
        with output.open("wb") as stream:
            stream.writelines(pieces)
    else:
        save(click.get_current_context().obj, {output: pieces}, TerminalProgress())
