"""A language's words, and the one rule by which typed words are matched to them.

A stored one is memory-mapped, so that opening is instant and server processes share the pages.
"""

import mmap
from bisect import bisect_left, bisect_right
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_64_intdigest

from wordbridge.analysis.marked_keys import are_marked, bare_key
from wordbridge.analysis.matching import composed, differ_by_accents, distance, fold, letters, respellings, skeleton
from wordbridge.store.files import save_array
from wordbridge.store.migrations.versions import read_array
from wordbridge.system import map_file

WORDS, OFFSETS = "words.txt", "offsets.npy"
SPELLINGS, FOLDINGS, SKELETONS = "spellings.npy", "foldings.npy", "skeletons.npy"
# A mark is optional where most of the first words that have it are also there without it.
MARK_SAMPLE, MARK_EVIDENCE, OPTIONAL_SHARE = 50, 3, 0.7
REMEMBERED_LETTERS = 1024


def _spelling(word: str) -> bytes:
    return composed(word).encode("utf-8", "surrogatepass")


class WordIndex(Protocol):
    """Finds words: one `Vocabulary`, or several that are joined."""

    def __len__(self) -> int: ...
    def __getitem__(self, row: int, /) -> str: ...
    def take(self, rows: NDArray[np.integer]) -> list[str]: ...
    def first(self, count: int) -> list[str]: ...
    def find(self, word: str) -> int | None: ...
    def find_folded(self, word: str) -> int | None: ...
    def has(self, word: str) -> bool: ...
    def rows_among(self, folded: list[str]) -> list[int]: ...
    def accent_variants(self, word: str) -> list[str]: ...
    def complete(self, prefix: str, count: int) -> list[str]: ...


class Vocabulary:
    def __init__(self, text: bytes | mmap.mmap, arrays: Mapping[str, NDArray[Any]]) -> None:
        self._text, self._arrays = text, arrays
        self._offsets = arrays[OFFSETS].data
        # Each table is sorted 64-bit hashes beside the most frequent row that has that hash.
        self._spellings, self._foldings, self._skeletons = (
            [part.data for part in arrays[name]] for name in (SPELLINGS, FOLDINGS, SKELETONS)
        )
        self._known_shares: dict[str, float | None] = {}

    @classmethod
    def read(cls, folder: Path) -> "Vocabulary":
        arrays = {name: read_array(folder / name) for name in (OFFSETS, SPELLINGS, FOLDINGS, SKELETONS)}
        return cls(map_file(folder / WORDS), arrays)

    @classmethod
    def of(cls, words: Sequence[str], aliases: Sequence[str] = (), alias_rows: Sequence[int] = ()) -> "Vocabulary":
        """Makes a vocabulary in memory. An alias finds its row in any letter case, unless it finds a word already."""
        text = "".join(f"{word}\n" for word in words).encode()
        ends = np.flatnonzero(np.frombuffer(text, np.uint8) == ord("\n")) + 1
        arrays = {OFFSETS: np.concatenate([[0], ends]), SKELETONS: _skeleton_table(words)}
        spelled = [*words, *aliases]
        rows = np.concatenate([np.arange(len(words)), np.array(alias_rows, np.int64)]).astype(np.uint64)
        for name, keys in ((SPELLINGS, map(_spelling, spelled)), (FOLDINGS, map(str.encode, map(fold, spelled)))):
            hashes, firsts = np.unique(np.fromiter(map(xxh3_64_intdigest, keys), np.uint64), return_index=True)
            arrays[name] = np.stack([hashes, rows[firsts]])
        return cls(text, arrays)

    def write(self, folder: Path) -> None:
        (folder / WORDS).write_bytes(self._text[:])
        for name in (OFFSETS, SPELLINGS, FOLDINGS):
            save_array(folder / name, self._arrays[name])
        # An earlier format may lack this table.
        skeletons = self._arrays[SKELETONS]
        save_array(folder / SKELETONS, skeletons if skeletons.size else _skeleton_table(self.first(len(self))))

    def __len__(self) -> int:
        return len(self._offsets) - 1

    def __getitem__(self, row: int) -> str:
        return self._text[self._offsets[row] : self._offsets[row + 1] - 1].decode()

    def listed(self, rows: Sequence[int]) -> list[str]:
        """Returns the words of some rows. For a few, this is quicker than `take`."""
        text, offsets = self._text, self._offsets
        return [text[offsets[row] : offsets[row + 1] - 1].decode() for row in rows]

    def take(self, rows: NDArray[np.integer]) -> list[str]:
        """Returns the words of many rows, with no Python loop over them."""
        offsets = np.asarray(self._offsets)
        lengths = offsets[rows + 1] - offsets[rows]
        places = np.repeat(offsets[rows] - (lengths.cumsum() - lengths), lengths) + np.arange(lengths.sum())
        return np.frombuffer(self._text, np.uint8)[places].tobytes().decode().split("\n")[:-1]

    def first(self, count: int) -> list[str]:
        """Returns the most frequent words."""
        return self._text[: self._offsets[min(count, len(self))]].decode().split("\n")[:-1]

    def find(self, word: str) -> int | None:
        """Returns the row of the word under NFC, or else the row of the most frequent of the closest spellings."""
        row = _look_up(self._spellings, _spelling(word))
        if row is None and word.strip():
            row = _look_up(self._spellings, _spelling(word.strip()))
            if row is None:
                row = self._closest(word)
        return row

    def find_folded(self, word: str) -> int | None:
        """Returns a word's row, ignoring only letter case. For an unknown word it is far quicker than `find`."""
        return _look_up(self._foldings, _spelling(fold(word)))

    def rows_among(self, folded: list[str]) -> list[int]:
        """Returns the rows of those of many folded words that are entries, the most frequent first."""
        hashes, rows = map(np.asarray, self._foldings)
        if not len(hashes):
            return []
        wanted = np.fromiter(map(xxh3_64_intdigest, map(str.encode, folded)), np.uint64, len(folded))
        places = np.minimum(hashes.searchsorted(wanted), len(hashes) - 1)
        return sorted(set(rows[places[hashes[places] == wanted]].tolist()))

    def _closest(self, word: str) -> int | None:
        found = (
            (distance(word, spelling, self._may_drop, self._may_add), row)
            for row in set().union(*map(self._lookalikes, (word, *respellings(word))))
            for spelling in {self[row], bare_key(self[row]) or self[row]}
        )
        _, closest = min(((far, row) for far, row in found if far is not None), default=(0, None))
        if closest is None and (row := self.find_folded(word)) is not None and fold(self[row]) != fold(word):
            return row  # An alias.
        return closest

    def _lookalikes(self, word: str) -> set[int]:
        bare = skeleton(word)
        rows = {self.find_folded(word), *(_look_up(self._spellings, _spelling(one)) for one in (word.lower(), bare))}
        if bare:
            hashes, owners = self._skeletons
            wanted = xxh3_64_intdigest(_spelling(bare))
            rows.update(owners[bisect_left(hashes, wanted) : bisect_right(hashes, wanted)])
        return {row for row in rows if row is not None}

    def _may_drop(self, letter: str) -> bool:
        """Returns whether a typed letter's mark may be ignored. A letter that is hardly used tells no words apart."""
        share = self._remembered_unmarked_share(letter)
        return share is None or share >= OPTIONAL_SHARE

    def _may_add(self, letter: str) -> bool:
        return (self._remembered_unmarked_share(letter) or 0) >= OPTIONAL_SHARE

    def _remembered_unmarked_share(self, letter: str) -> float | None:
        if len(shares := self._known_shares) > REMEMBERED_LETTERS:
            shares = self._known_shares = {}
        if letter not in shares:
            shares[letter] = self._unmarked_share(letter)
        return shares[letter]

    def _unmarked_share(self, letter: str) -> float | None:
        """Returns the share of this marked letter's words that also exist without the mark. None if too few have it."""
        twins: list[bool] = []
        place = 0
        while len(twins) < MARK_SAMPLE and (place := self._text.find(_spelling(letter), place)) >= 0:
            row = bisect_right(self._offsets, place) - 1
            twins.append(any(letter not in letters(self[other]) for other in self._lookalikes(self[row])))
            place = self._offsets[row + 1]
        return sum(twins) / len(twins) if len(twins) >= MARK_EVIDENCE else None

    def accent_variants(self, word: str) -> list[str]:
        """Returns the entries that differ from the word only by their accents, the most frequent first."""
        entries = (self[row] for row in sorted(self._lookalikes(word)))
        return [entry for entry in entries if differ_by_accents(word, entry)]

    def has(self, word: str) -> bool:
        return self.find(word) is not None

    def complete(self, prefix: str, count: int) -> list[str]:
        """Returns the most frequent words that begin with the prefix, as typed or in lower case."""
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


def _skeleton_table(words: Sequence[str]) -> NDArray[np.uint64]:
    """Returns every word that is not its own skeleton, under that skeleton's hash. A marked key has its bare word's."""
    keys = [bare_key(word) or word for word in words] if are_marked(list(words)) else words
    bare = composed(skeleton("\n".join(keys))).split("\n")
    rows = np.array([row for row, word in enumerate(words) if word != bare[row]], np.uint64)
    hashes = np.fromiter((xxh3_64_intdigest(bare[row].encode()) for row in rows.tolist()), np.uint64)
    return np.ascontiguousarray(np.stack([hashes, rows])[:, hashes.argsort(kind="stable")])


def _look_up(table: list[memoryview], key: bytes) -> int | None:
    hashes, rows = table
    wanted = xxh3_64_intdigest(key)
    place = bisect_left(hashes, wanted)
    return rows[place] if place < len(hashes) and hashes[place] == wanted else None
