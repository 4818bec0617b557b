"""Streams a fastText `.bin` model, whose vectors of letter sequences give a vector to any word."""

import struct
from collections.abc import Iterator
from typing import IO

import numpy as np
from numpy.typing import NDArray

from wordbridge import limits
from wordbridge.errors import InputError, TooLargeError

MAGIC = struct.pack("<i", 793712314)
# fastText gives this word no letter sequences.
END_OF_SENTENCE = "</s>"
_VERSIONS = (11, 12)
_SUPERVISED = 3
_BLOCK_BYTES = 2**24
_WORD_BYTES = 2**16


class FastTextFile:
    """A fastText model that is being read.

    The constructor reads as far as the first row. Then call `rows` for the words' rows, and then for the buckets'.
    """

    def __init__(self, stream: IO[bytes], name: str, max_words: int) -> None:
        self._stream, self._name, self._pending = stream, name, b""
        _, version, self.dimensions, *_, kind, self.buckets, self.shortest, self.longest, _, _ = self._read("<14id")
        entries, self.word_count, _, _, pruned = self._read("<3i2q")
        if version not in _VERSIONS:
            raise InputError(f"{name}: a fastText model of version {version}, which is not known; give its .vec file")
        if not (2 <= self.dimensions <= limits.DIMENSIONS and 0 <= self.word_count <= entries and self.buckets >= 0):
            raise self._damaged()
        if not 0 <= self.longest <= limits.WORD_LENGTH:
            raise self._damaged()
        if version == 11 and kind == _SUPERVISED:
            self.longest = 0  # As fastText itself reads them.
        self.keys = self._keys(entries, min(self.word_count, max_words))
        self._take(8 * max(0, pruned))
        if self._read("<?")[0]:
            raise InputError(f"{name}: a quantised fastText model (.ftz); give the full .bin or the .vec file")
        if self._read("<2q") != (self.word_count + self.buckets, self.dimensions):
            raise self._damaged()

    @property
    def has_subwords(self) -> bool:
        return self.buckets > 0 and self.longest >= max(1, self.shortest)

    def check_size(self, max_bytes: int) -> None:
        if 4 * self.dimensions * (self.word_count + self.buckets) > max_bytes:
            raise TooLargeError(f"{self._name}: the content is over the limit of {max_bytes:,} bytes")

    def rows(self, count: int) -> Iterator[NDArray[np.float32]]:
        step = max(1, _BLOCK_BYTES // (4 * self.dimensions))
        for first in range(0, count, step):
            data = self._take(4 * self.dimensions * min(step, count - first))
            yield np.frombuffer(data, "<f4").reshape(-1, self.dimensions)

    def _keys(self, entries: int, wanted: int) -> list[bytes]:
        """Reads the words. Each entry is a word, a zero byte, a count in eight bytes and a kind in one."""
        keys, place = [], 0
        for entry in range(entries):
            while (end := self._pending.find(b"\0", place)) < 0 or end + 10 > len(self._pending):
                more = self._stream.read(_WORD_BYTES)
                if not more or len(self._pending) - place > _WORD_BYTES:
                    raise self._damaged()
                self._pending, place = self._pending[place:] + more, 0
            if entry < wanted:
                keys.append(self._pending[place:end])
            place = end + 10
        self._pending = self._pending[place:]
        return keys

    def _read(self, layout: str) -> tuple[int, ...]:
        return struct.unpack(layout, self._take(struct.calcsize(layout)))

    def _take(self, size: int) -> bytes:
        data, self._pending = self._pending[:size], self._pending[size:]
        data += self._stream.read(min(size - len(data), _BLOCK_BYTES))
        if len(data) < size:
            raise self._damaged()
        return data

    def _damaged(self) -> InputError:
        return InputError(f"{self._name}: a fastText model that is cut off or damaged; fetch it again")
