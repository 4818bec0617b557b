"""A text as numbers on disk, so that it can be read many times in little memory."""

import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass
from itertools import count
from pathlib import Path

import numpy as np
from xxhash import xxh3_64_intdigest

from wordbridge.model.arrays import Rows
from wordbridge.spelling.cases import lowered
from wordbridge.spelling.literals import is_literal
from wordbridge.texts.segmenting import Segmenter, cleaned

# A few dozen arrays of this length are in memory at once.
CHUNK_TOKENS = 2**18
# Spelling 0 ends a sentence. Word 0 stands for that, and for punctuation and numbers: no phrase reaches over them.
END = BREAK = 0
# Longer strings are encoded data.
MAX_WORD_LETTERS = 48


@dataclass(frozen=True)
class Chunk:
    """Whole sentences, with an `END` before and after each."""

    spellings: Rows
    words: Rows
    path: Path

    def sentences(self) -> list[str]:
        return self.path.read_bytes().decode().split("\n")


class Corpus:
    """`spellings` are tokens as they were written, and `words` the same in lower case."""

    def __init__(self, paragraphs: Iterable[str], code: str, folder: Path) -> None:
        self.code = code
        self._folder, self.chunk_count, self.repeated = folder, 0, 0
        segmenter, numbers = Segmenter(code), defaultdict(count(1).__next__, {"": END})
        tokens, sentences = [END], []
        for paragraph in self._distinct(paragraphs):
            for sentence in segmenter.sentences(paragraph):
                tokens += map(numbers.__getitem__, segmenter.tokens(sentence))
                tokens.append(END)
                sentences.append(sentence)
                if len(tokens) >= CHUNK_TOKENS:
                    self._keep(tokens, sentences)
                    tokens, sentences = [END], []
        self._keep(tokens, sentences)
        self.spellings = list(numbers)
        words = defaultdict(count(1).__next__, {"": BREAK})
        self.word_of = np.array([words[lowered(one.strip(), code) if _is_word(one) else ""] for one in self.spellings])
        self.words = list(words)
        self.counts = sum(np.bincount(chunk.words, minlength=len(words)) for chunk in self) * (
            np.arange(len(words)) > 0
        )

    def __iter__(self) -> Iterator[Chunk]:
        for number in range(self.chunk_count):
            spellings = np.load(self._folder / f"{number}.npy").astype(np.int64)
            yield Chunk(spellings, self.word_of[spellings], self._folder / f"{number}.txt")

    def _keep(self, tokens: list[int], sentences: list[str]) -> None:
        np.save(self._folder / f"{self.chunk_count}.npy", np.array(tokens, np.int32))
        (self._folder / f"{self.chunk_count}.txt").write_bytes("\n".join(sentences).encode())
        self.chunk_count += 1

    def _distinct(self, paragraphs: Iterable[str]) -> Iterator[str]:
        """Menus, footers and licences count once. What has been seen is on disk too."""
        with closing(sqlite3.connect(self._folder / "seen.sqlite")) as seen:
            seen.executescript("PRAGMA journal_mode = OFF; CREATE TABLE seen (hash INTEGER PRIMARY KEY)")
            for paragraph in filter(None, map(cleaned, paragraphs)):
                text = paragraph.encode(errors="replace")
                if seen.execute("INSERT OR IGNORE INTO seen VALUES (?)", [xxh3_64_intdigest(text) >> 1]).rowcount:
                    yield text.decode()
                else:
                    self.repeated += 1


def _is_word(spelling: str) -> bool:
    return len(spelling) <= MAX_WORD_LETTERS and any(map(str.isalpha, spelling)) and not is_literal(spelling.strip())
