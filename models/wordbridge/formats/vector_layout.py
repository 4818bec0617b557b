"""Tells from a file's beginning how its vectors are written, or that it is something else."""

import re
from statistics import mode
from typing import NamedTuple

from wordbridge.errors import InputError

_LINES = 50
_NUMBER = rb"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
_IS_NUMBER, _IS_FRACTION = re.compile(_NUMBER), re.compile(rb"[-+]?\d*\.\d+(?:[eE][-+]?\d+)?")
_NO_WORDS = "a matrix of numbers with no words; put each row's word before it, or give `wordbridge.training.add` both"


class TextLayout(NamedTuple):
    dimensions: int
    has_commas: bool
    has_header: bool  # A row of column names, as a data frame writes.


def refuse_other_kinds(beginning: bytes, name: str) -> None:
    if re.match(rb"\x80[\x02-\x05]", beginning):
        raise InputError(
            f"{name}: a pickled model, which is never loaded, because loading one can run code; save it in gensim "
            "with `model.wv.save_word2vec_format('vectors.vec')` (without `.wv` for KeyedVectors)"
        )
    if beginning.startswith(b"\x93NUMPY"):
        raise InputError(f"{name}: {_NO_WORDS}")
    if beginning.startswith(b"%PDF"):
        raise _not_vectors(f"{name}: a PDF file, not vectors")


def text_layout(beginning: bytes, name: str, declared: int | None) -> TextLayout:
    lines = [line.strip() for line in beginning.split(b"\n", _LINES)[:_LINES] if line.strip()]
    lines = list(map(with_plain_commas, lines))
    if not lines:
        return TextLayout(declared or 0, False, False)
    # A decimal comma has no point beside it, so it is not taken for a comma between values.
    has_commas = _most(
        [b"." in line and b"," in line[1:].rpartition(b".")[0] and _has_separating_comma(line) for line in lines]
    )
    rows = [(line.replace(b",", b" ") if has_commas else line).split() for line in lines]
    if _most(
        [len(row) > 1 and all(map(_IS_NUMBER.fullmatch, row)) and bool(_IS_FRACTION.fullmatch(row[0])) for row in rows]
    ):
        raise InputError(f"{name}, line 1: {_NO_WORDS}")
    if not declared and _most(
        [not any(character in b"0123456789" for character in row[-1][-1:]) for row in rows if row]
    ):
        raise _not_vectors(f"{name}, line 1: text, not words with their vectors")
    dimensions = declared or mode(_values(row) if has_commas else len(row) - 1 for row in rows)
    return TextLayout(dimensions, has_commas, has_commas and b"." not in lines[0])


def with_plain_commas(line: bytes) -> bytes:
    """Returns a line with commas between unquoted values. A spreadsheet may use semicolons, or quote every value."""
    if line.rstrip().endswith(b'"'):
        line = re.sub(rb'(?<=[,;])"(%s)"' % _NUMBER, rb"\1", line)
    return line.replace(b";", b",") if re.search(rb"\.\d+;\s*%s\s*$" % _NUMBER, line[-80:]) else line


def _has_separating_comma(line: bytes) -> bool:
    """Whether a comma stands before the values, or between them."""
    return re.search(rb",\s*%s(?:[,\s]|$)" % _NUMBER, line) is not None


def _values(row: list[bytes]) -> int:
    return next((count for count, field in enumerate(row[:0:-1]) if not _IS_NUMBER.fullmatch(field)), len(row) - 1)


def _most(flags: list[bool]) -> bool:
    return 2 * sum(flags) > len(flags)


def _not_vectors(message: str) -> InputError:
    return InputError(
        message,
        code="not-vectors",
        command="to make a language from documents, put --text before it",
        request="to make a language from documents, send it among `texts`",
    )
