"""Parses the rows of text and binary vector files, a block at a time."""

import codecs
import re
import tempfile
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from pyarrow import csv

from wordbridge import limits
from wordbridge.analysis.subwords import sequences
from wordbridge.errors import TooLargeError
from wordbridge.formats.fasttext import END_OF_SENTENCE, FastTextFile
from wordbridge.formats.vector_layout import with_plain_commas

# Tells a surplus value from the end of a key such as "route 66" or "web 2.0".
_ENDS_IN_VALUE = re.compile(rb" -?\d*\.\d{3,}(e[-+]?\d+)?$", re.IGNORECASE)
_NEXT_WORD, _PHRASE_BYTES = re.compile(rb"[^\x00-\x20]{1,100} "), 256
_FASTTEXT_WORDS = 1024
_HALF_MAX = float(np.finfo(np.float16).max)


class VectorRows(NamedTuple):
    """A block of rows, one for each line. A blank line has the key b"", and a line that does not parse has None."""

    keys: list[bytes | None]
    vectors: NDArray[np.float32]


def text_rows(chunks: Iterable[bytes], dimensions: int) -> Iterator[VectorRows]:
    rest = b""
    for chunk in chunks:
        end = chunk.rfind(b"\n") + 1
        if end:
            block, rest = rest + memoryview(chunk)[:end], chunk[end:]
            yield _parse_regular(block, dimensions) or _parse_lines(block, dimensions)
        else:
            rest += chunk
        _check_length(rest)
    if rest:
        yield _parse_lines(rest + b"\n", dimensions)


def comma_rows(chunks: Iterable[bytes], dimensions: int) -> Iterator[VectorRows]:
    """Parses rows that have commas after the key or between the values. A key's own commas stay."""

    def spaced(line: bytes) -> bytes:
        line = with_plain_commas(line)
        fields = line.replace(b",", b" ").rsplit(maxsplit=dimensions)
        if len(fields) < dimensions:
            return line
        key = line[: len(fields[0])].strip() if len(fields) > dimensions else line.strip()[:1]
        if len(key) > 2 and key[:1] == key[-1:] == b'"':
            key = key[1:-1].replace(b'""', b'"')
        return b" ".join([key, *fields[-dimensions:]])

    def converted() -> Iterator[bytes]:
        rest = b""
        for chunk in chunks:
            *lines, rest = (rest + chunk).split(b"\n")
            _check_length(rest)
            yield b"".join(spaced(line) + b"\n" for line in lines)
        yield spaced(rest)

    return text_rows(converted(), dimensions)


def binary_rows(chunks: Iterable[bytes], dimensions: int) -> Iterator[VectorRows]:
    rest = b""
    for chunk in chain(chunks, [b""]):
        data, start = rest + chunk, 0
        keys: list[bytes | None] = []
        values = []
        # A row near the end of a chunk waits for the next, in case its key goes on.
        last = len(data) - 1 - 4 * dimensions - (_PHRASE_BYTES if chunk else 0)
        while 0 <= (space := data.find(b" ", start)) <= last:
            if _NEXT_WORD.match(data, space + 1):
                space = _end_of_key(data, space, dimensions)
            keys.append(data[start:space].lstrip(b"\n") or None)
            start = space + 1 + 4 * dimensions
            values.append(data[space + 1 : start])
        rest = data[start:]
        _check_length(rest)
        yield VectorRows(keys, np.frombuffer(b"".join(values), "<f4").reshape(-1, dimensions))
    if rest.strip():
        yield VectorRows([None], np.zeros((1, dimensions), np.float32))


def _end_of_key(data: bytes, first_space: int, dimensions: int) -> int:
    """Returns the place of the space that ends a key of several words.

    Values that are read from the wrong place are absurdly large or small.
    """
    space, last = first_space, min(first_space + _PHRASE_BYTES, len(data) - 1 - 4 * dimensions)
    while space <= last:
        sizes = np.abs(np.frombuffer(data, "<f4", dimensions, space + 1))
        with np.errstate(invalid="ignore"):
            if ((sizes == 0) | ((sizes > 1e-12) & (sizes < 1e4))).all():
                return space
        if not (next_word := _NEXT_WORD.match(data, space + 1)):
            break
        space = next_word.end() - 1
    return first_space


def fasttext_rows(model: FastTextFile, subwords_path: Path) -> Iterator[VectorRows]:
    """Yields a fastText model's word vectors, and writes its subword vectors to `subwords_path`.

    A word's vector is the mean of its own row and its letter sequences', which come last in the file.
    """
    with tempfile.TemporaryFile(dir=subwords_path.parent) as own_rows:
        for block in model.rows(len(model.keys)):
            own_rows.write(block.data)
        if model.has_subwords:
            for _ in model.rows(model.word_count - len(model.keys)):
                pass
            with subwords_path.open("wb") as file:
                header = {"descr": "<f2", "fortran_order": False, "shape": (model.buckets, model.dimensions)}
                np.lib.format.write_array_header_1_0(file, header)
                for block in model.rows(model.buckets):
                    file.write(np.nan_to_num(block).clip(-_HALF_MAX, _HALF_MAX).astype("<f2").data)
        own_rows.seek(0)
        for first in range(0, len(model.keys), _FASTTEXT_WORDS):
            keys = model.keys[first : first + _FASTTEXT_WORDS]
            vectors = np.frombuffer(own_rows.read(4 * model.dimensions * len(keys)), "<f4").reshape(len(keys), -1)
            if model.has_subwords:
                # Mapped anew each time, so that what has been read does not stay resident.
                table = np.asarray(np.load(subwords_path, mmap_mode="r"))
                words = [key.decode(errors="replace") for key in keys]
                found = sequences(words, model.shortest, model.longest, model.buckets)
                has_own = np.array([word != END_OF_SENTENCE for word in words], np.float32)[:, None]
                vectors = (vectors + has_own * found.sums(table)) / (1 + has_own * found.counts[:, None].astype("f4"))
            yield VectorRows(list(keys), vectors)


def _check_length(row: bytes) -> None:
    if len(row) > limits.VECTOR_LINE_BYTES:
        raise TooLargeError(f"a row is longer than {limits.VECTOR_LINE_BYTES:,} bytes; give one word and vector a line")


def _parse_regular(block: bytes, dimensions: int) -> VectorRows | None:
    """Parses a block with Arrow's threaded parser. Returns None unless every line is a one-word key and its values."""
    if block.startswith(codecs.BOM_UTF8):  # Part of a key here, but Arrow would drop it.
        return None
    block = block.replace(b"\t", b" ")
    types = {"key": pa.binary()} | {str(column): pa.float32() for column in range(dimensions)}
    if block[: block.index(b"\n")].rstrip(b"\r").endswith(b" "):
        types["trailing space"] = pa.null()
    try:
        table = csv.read_csv(
            pa.py_buffer(block),
            csv.ReadOptions(column_names=list(types), block_size=2**21),
            csv.ParseOptions(delimiter=" ", quote_char=False, ignore_empty_lines=False),
            csv.ConvertOptions(column_types=types, null_values=[""]),
        )
    except pa.ArrowInvalid:
        return None
    keys, values = table["key"].to_pylist(), table.select(range(1, dimensions + 1))
    if not all(keys) or any(column.null_count for column in values.columns):
        return None
    return VectorRows(keys, np.concatenate([batch.to_tensor().to_numpy() for batch in values.to_batches()]))


def _parse_lines(block: bytes, dimensions: int) -> VectorRows:
    lines = block.split(b"\n")[:-1]
    vectors = np.zeros((len(lines), dimensions), np.float32)
    with np.errstate(over="ignore"):
        return VectorRows([_parse_line(line, vector) for line, vector in zip(lines, vectors, strict=True)], vectors)


def _parse_line(line: bytes, vector: NDArray[np.float32]) -> bytes | None:
    # Bytes split on ASCII white space only, so U+00A0 and its like stay inside their token.
    fields = line.strip().rsplit(maxsplit=len(vector))
    if not fields:
        return b""
    if len(fields) <= len(vector) or b"\t" in fields[0] or _ENDS_IN_VALUE.search(fields[0]):
        return None
    try:
        vector[:] = list(map(float, fields[1:]))
    except ValueError:
        return None
    return fields[0]
