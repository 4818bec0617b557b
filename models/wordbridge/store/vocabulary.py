"""A language's words, and the one rule by which typed words are matched to them.

Everything is memory-mapped, so that opening is instant and server processes share the pages.
"""

import mmap
import shutil
import unicodedata
from bisect import bisect_left
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_64_intdigest

from wordbridge.store.files import map_array, save_array

FILES = ("words.txt", "offsets.npy", "spellings.npy", "foldings.npy")


def _spelling(word: str) -> bytes:
    return unicodedata.normalize("NFC", word).encode("utf-8", "surrogatepass")


def fold(word: str) -> str:
    spaced = " ".join(unicodedata.normalize("NFC", word).casefold().split())
    return word if spaced == word else unicodedata.normalize("NFC", spaced)


class Vocabulary:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        with (folder / "words.txt").open("rb") as file:
            self._text = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        self._offsets = map_array(folder / "offsets.npy").data
        # Each table is sorted 64-bit hashes beside the most frequent row that has that hash.
        self._spellings, self._foldings = ([part.data for part in map_array(folder / name)] for name in FILES[2:])

    @staticmethod
    def write(folder: Path, words: list[str]) -> None:
        text = ("\n".join(words) + "\n").encode()
        (folder / "words.txt").write_bytes(text)
        ends = np.flatnonzero(np.frombuffer(text, np.uint8) == ord("\n")) + 1
        save_array(folder / "offsets.npy", np.concatenate([[0], ends]))
        for name, keys in zip(FILES[2:], (map(_spelling, words), map(str.encode, map(fold, words))), strict=True):
            hashes, rows = np.unique(np.fromiter(map(xxh3_64_intdigest, keys), np.uint64), return_index=True)
            save_array(folder / name, np.stack([hashes, rows.astype(np.uint64)]))

    def copy_to(self, folder: Path) -> None:
        for name in FILES:
            shutil.copyfile(self._folder / name, folder / name)

    def __len__(self) -> int:
        return len(self._offsets) - 1

    def __getitem__(self, row: int) -> str:
        return self._text[self._offsets[row] : self._offsets[row + 1] - 1].decode()

    def take(self, rows: NDArray[np.integer]) -> list[str]:
        """Many words at once, without a step in Python for each."""
        offsets = np.asarray(self._offsets)
        lengths = offsets[rows + 1] - offsets[rows]
        places = np.repeat(offsets[rows] - (lengths.cumsum() - lengths), lengths) + np.arange(lengths.sum())
        return np.frombuffer(self._text, np.uint8)[places].tobytes().decode().split("\n")[:-1]

    def first(self, count: int) -> list[str]:
        """The most frequent words."""
        return self._text[: self._offsets[min(count, len(self))]].decode().split("\n")[:-1]

    def find(self, word: str) -> int | None:
        """The row of the word under NFC; failing that, without stray spaces; failing that, case-folded."""
        row = _look_up(self._spellings, _spelling(word))
        if row is None and word.strip():
            row = _look_up(self._spellings, _spelling(word.strip()))
            if row is None:
                row = _look_up(self._foldings, _spelling(fold(word)))
        return row

    def has(self, word: str) -> bool:
        return self.find(word) is not None

    def complete(self, prefix: str, count: int) -> list[str]:
        """The most frequent words that begin with the prefix, as typed or in lower case."""
        found: dict[int, str] = {}
        for start in {_spelling(prefix), _spelling(prefix.strip().lower())}:
            if b"\n" in start:
                continue
            place = 0 if self._text[: len(start)] == start else self._next_line_starting(start, 0)
            for _ in range(count):
                if place is None or place == len(self._text):
                    break
                found[place] = self[bisect_left(self._offsets, place)]
                place = self._next_line_starting(start, place)
        return [found[place] for place in sorted(found)[:count]]

    def _next_line_starting(self, start: bytes, place: int) -> int | None:
        return self._text.find(b"\n" + start, place) + 1 or None


def _look_up(table: list[memoryview], key: bytes) -> int | None:
    hashes, rows = table
    wanted = xxh3_64_intdigest(key)
    place = bisect_left(hashes, wanted)
    return rows[place] if place < len(hashes) and hashes[place] == wanted else None
