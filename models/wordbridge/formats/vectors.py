"""Streams words and vectors from fastText, word2vec and GloVe files, plain, compressed or zipped."""

import codecs
import io
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from itertools import chain
from pathlib import Path
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from wordbridge import limits
from wordbridge.errors import InputError, TooLargeError
from wordbridge.formats import fasttext
from wordbridge.formats.packing import ZIP_MAGIC, only_member, unpacked
from wordbridge.formats.text import codec_name, not_text
from wordbridge.formats.vector_layout import refuse_other_kinds, text_layout
from wordbridge.formats.vector_rows import VectorRows, binary_rows, comma_rows, fasttext_rows, text_rows

Batch = tuple[list[str], NDArray[np.float32]]

FIRST_CHUNK_BYTES = 2**20
CHUNK_BYTES = 2**23
TOLERATED_ROWS = 10
TOLERATED_SHARE = 0.02

_HEADER = re.compile(rb"(?:\xef\xbb\xbf)?\s*(\d{1,15})[ \t]+(\d{1,15})[ \t\r]*\n")
_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x1f]")
_REPEATED = "a repeated word (the first stays)"
_FOREIGN = "a key of another language"
_UNDECODABLE = "a word in another encoding"
_MALFORMED = "too few, too many or unreadable values (each row needs a word and {} numbers, written like 0.25)"


class VectorReader:
    """Reads a file of vectors.

    Iterating gives batches of sound rows; `warnings` then says what was left out.

    A fastText model's vectors of letter sequences are written to `subwords_path`, and `subwords` has their lengths.
    `respell` gives each key the spelling that is kept, or None to leave its row out.
    """

    def __init__(
        self,
        stream: io.BufferedReader,
        name: str,
        max_words: int,
        encoding: str = "utf-8",
        max_bytes: int = 2**62,
        subwords_path: Path | None = None,
        respell: Callable[[str], str | None] | None = None,
    ) -> None:
        self._subwords_path, self._respell = subwords_path, respell
        self.subwords: tuple[int, int] | None = None
        self._stream, self._name, self._max_words, self._max_bytes = stream, name, max_words, max_bytes
        self._encoding = codec_name(encoding)
        self._seen: set[str] = set()
        self._first_lines: dict[str, list[int]] = defaultdict(list)
        self._skipped: dict[str, int] = defaultdict(int)
        self._line = 0
        self._unit = "line"
        self._declared: int | None = None
        self.warnings: list[str] = []

    @property
    def fraction_done(self) -> float:
        return min(1.0, len(self._seen) / min(self._max_words, self._declared or self._max_words))

    def __iter__(self) -> Iterator[Batch]:
        try:
            with self._opened() as stream:
                for rows in self._parse(stream):
                    words, vectors = self._sift(rows)
                    self._refuse_if_mostly_bad(at_end=False)
                    if words:
                        yield words, vectors
                    if len(self._seen) == self._max_words:
                        break
                else:
                    self._check_declared_count()
        except UnicodeError as error:
            raise not_text(self._name, self._encoding) from error
        except TooLargeError as error:
            raise TooLargeError(f"{self._name}, line {self._line + 1:,}: {error}") from None
        self._refuse_if_mostly_bad(at_end=True)
        self.warnings += [f"{self._name}: skipped {self._describe(reason)}" for reason in self._skipped]

    def _chunks(self, stream: IO[bytes]) -> Iterator[bytes]:
        size, total = FIRST_CHUNK_BYTES, 0
        while chunk := stream.read(size):
            size, total = min(2 * size, CHUNK_BYTES), total + len(chunk)
            if total > self._max_bytes:
                raise TooLargeError(f"the content is over the limit of {self._max_bytes:,} bytes; read fewer words")
            yield chunk

    @contextmanager
    def _opened(self) -> Iterator[io.BufferedReader]:
        is_zip = self._stream.peek(4).startswith(ZIP_MAGIC)
        inside = only_member(self._stream, self._name) if is_zip else nullcontext(self._stream)
        with inside as packed, unpacked(packed, self._name) as stream:
            yield stream

    def _parse(self, stream: io.BufferedReader) -> Iterator[VectorRows]:
        if self._subwords_path and stream.peek(4).startswith(fasttext.MAGIC):
            model = fasttext.FastTextFile(stream, self._name, self._max_words)
            model.check_size(self._max_bytes)
            self._unit, self._declared = "row", len(model.keys)
            self.subwords = (model.shortest, model.longest) if model.has_subwords else None
            return fasttext_rows(model, self._subwords_path)
        chunks = self._chunks(stream)
        first = next(chunks, b"")
        refuse_other_kinds(first, self._name)
        header = _HEADER.match(first)
        parser = text_rows
        if header and _is_binary(first[header.end() :]):
            parser, self._unit = binary_rows, "row"
        elif self._encoding != "utf-8":
            chunks = (text.encode() for text in codecs.iterdecode(chain([first], chunks), self._encoding))
            first, self._encoding = next(chunks, b""), "utf-8"
            header = _HEADER.match(first)
        dimensions: int | None
        if header:
            self._declared, dimensions = int(header[1]), int(header[2])
            self._line = header[0].count(b"\n") if parser is text_rows else 0
            first = first[header.end() :]
        else:
            first, dimensions = first.removeprefix(codecs.BOM_UTF8), None
        if parser is text_rows:
            if not header and _is_binary(first):
                raise InputError(
                    f"{self._name}, line 1: not UTF-8 text, word2vec binary or a fastText model",
                    code="wrong-encoding",
                    command="name a text file's encoding with --encoding (such as utf-16)",
                    request="name a text file's `encoding` (such as utf-16)",
                )
            layout = text_layout(first, self._name, dimensions)
            dimensions, parser = layout.dimensions, comma_rows if layout.has_commas else text_rows
            if layout.has_header:
                first, self._line = first.partition(b"\n")[2], self._line + 1
        assert dimensions is not None
        if not 2 <= dimensions <= limits.DIMENSIONS:
            raise InputError(
                f"{self._name}, line 1: expected a word and 2 to {limits.DIMENSIONS:,} numbers with spaces between "
                "them; give a fastText .vec, word2vec or GloVe file"
            )
        return parser(chain([first], chunks), dimensions)

    def _sift(self, rows: VectorRows) -> Batch:
        with np.errstate(all="ignore"):
            squares = np.einsum("ij,ij->i", rows.vectors, rows.vectors)
        usable = (np.isfinite(squares) & (squares > 0)).tolist()
        words, kept = [], []
        for row, key in enumerate(rows.keys):
            if len(self._seen) == self._max_words:
                break
            self._line += 1
            if key == b"":
                continue
            if key is None or b"\n" in key or b"\r" in key or b"\t" in key:
                self._skip(_MALFORMED.format(rows.vectors.shape[1]))
                continue
            try:
                word = key.decode(self._encoding)
            except UnicodeDecodeError:
                self._skip(_UNDECODABLE)
                continue
            if self._respell:
                word = self._respell(word) or ""
            if not word:
                self._skip(_FOREIGN)
            elif not usable[row]:
                self._skip("NaN, infinity or only zeros")
            elif word in self._seen:
                self._skip(_REPEATED)
            else:
                self._seen.add(word)
                words.append(word)
                kept.append(row)
        return words, rows.vectors if len(kept) == len(rows.keys) else rows.vectors[kept]

    def _skip(self, reason: str) -> None:
        self._skipped[reason] += 1
        if self._skipped[reason] <= 5:
            self._first_lines[reason].append(self._line)

    def _describe(self, reason: str) -> str:
        count, lines = self._skipped[reason], ", ".join(map(str, self._first_lines[reason]))
        rows = "row" if count == 1 else "rows"
        return f"{count:,} {rows} with {reason}, first at {self._unit} {lines}"

    def _refuse_if_mostly_bad(self, at_end: bool) -> None:
        bad = {reason: count for reason, count in self._skipped.items() if reason not in (_REPEATED, _FOREIGN)}
        total, good = sum(bad.values()), len(self._seen)
        expected = good + total if at_end else max(good + total, min(self._max_words, self._declared or 2**62))
        if total > max(TOLERATED_ROWS, TOLERATED_SHARE * expected) or (at_end and total > good):
            worst = max(bad, key=bad.__getitem__)
            if worst == _UNDECODABLE:
                raise not_text(f"{self._name}: {self._describe(worst)}", self._encoding)
            raise InputError(f"{self._name}: {self._describe(worst)}; that is too many to skip, so mend the file")
        if at_end and good < 2:
            raise InputError(f"{self._name}, line 1: fewer than two words; give a fastText, word2vec or GloVe file")

    def _check_declared_count(self) -> None:
        found = len(self._seen) + sum(self._skipped.values())
        if self._declared is None or found == self._declared:
            return
        counts = f"{self._name}: line 1 declares {self._declared:,} rows, but there are {found:,}"
        if self._declared - found > max(5, 0.05 * self._declared):
            raise InputError(f"{counts}; the file is cut off, so fetch it again or correct its header")
        self.warnings.append(f"{counts}; all were read")


class MatrixReader(VectorReader):
    """Reads vectors that are in memory, with the same checks as for a file."""

    def __init__(self, words: list[str], matrix: Any, max_words: int, respell: Callable[[str], str | None]) -> None:
        super().__init__(io.BufferedReader(io.BytesIO()), "the matrix", max_words, respell=respell)
        try:
            self._matrix = np.asarray(matrix)
            is_real = self._matrix.dtype.kind in "fiu"
        except (ValueError, TypeError, RuntimeError):
            is_real = False
        if not is_real or self._matrix.ndim != 2 or not 2 <= self._matrix.shape[1] <= limits.DIMENSIONS:
            raise InputError(f"the matrix must have a row of 2 to {limits.DIMENSIONS:,} real numbers for each word")
        if len(words) != len(self._matrix) or not all(isinstance(word, str) and word for word in words):
            raise InputError(
                f"the matrix has {len(self._matrix):,} rows, and needs as many words, each a string with some text"
            )
        self._words, self._unit, self._declared = words, "row", len(words)

    def _parse(self, stream: io.BufferedReader) -> Iterator[VectorRows]:
        step = max(1, CHUNK_BYTES // (4 * self._matrix.shape[1]))
        for first in range(0, len(self._words), step):
            keys = [word.encode(errors="surrogatepass") for word in self._words[first : first + step]]
            yield VectorRows(list(keys), self._matrix[first : first + step].astype(np.float32))


def _is_binary(data: bytes) -> bool:
    sample = data[:16384]
    return len(_CONTROL.findall(sample)) > len(sample) / 100
