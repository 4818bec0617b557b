"""A text as numbers on disk, so that it can be read many times in little memory."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import regex

from wordbridge.analysis.analyzer import analyzer_for
from wordbridge.analysis.japanese import JapaneseWords
from wordbridge.model.arrays import Rows
from wordbridge.store.corpus import BREAK, CorpusFiles
from wordbridge.texts.ngrams import MAX_WORDS

# A few dozen arrays of this length are in memory at once.
CHUNK_TOKENS = 2**18
# If this share of the words inside clauses have a capital, the language capitalises its nouns.
CAPITALISED_SHARE = 0.3
_STOP = regex.compile(r" ?\p{Sentence_Terminal}")


@dataclass(frozen=True)
class Chunk:
    """Whole segments, with an `END` before and after each. `start` is its position among the corpus's tokens."""

    spellings: Rows
    words: Rows
    start: int
    segments: range


class Corpus:
    """One language's text, read from its folder in chunks.

    `spellings` are tokens as they were written, and `words` the same in lower case. `counts` are the words'.
    """

    def __init__(self, folder: Path, code: str, cutter: JapaneseWords | None = None) -> None:
        self.folder, self.code, self.cutter, self.analyzer = folder, code, cutter, analyzer_for(code)
        self.files = CorpusFiles(folder)
        self.spellings, self.words = self.files.spellings, self.files.words
        self.word_of = self.files.word_of.astype(np.int64)
        self.is_capital = np.array([one.lstrip()[:1].isupper() for one in self.spellings])
        self.is_stop = np.array([bool(_STOP.fullmatch(one)) for one in self.spellings])
        self.counts = np.zeros(len(self.words), np.int64)
        for chunk in self:
            self.counts += np.bincount(chunk.words, minlength=len(self.words))
        self.counts[BREAK] = 0

    def __iter__(self) -> Iterator[Chunk]:
        return self.chunks(0)

    def chunks(self, first: int) -> Iterator[Chunk]:
        """Yields the text from this segment on."""
        offsets = self.files.token_offsets
        while first < len(self.files):
            last = min(len(self.files), int(np.searchsorted(offsets, offsets[first] + CHUNK_TOKENS)))
            start = int(offsets[first]) - 1
            spellings = self.files.tokens[start : offsets[last]].astype(np.int64)
            yield Chunk(spellings, self.word_of[spellings], start, range(first, last))
            first = last

    @cached_property
    def inner_spellings(self) -> list[str]:
        """Each word as it is most often written inside a clause. Empty if it never stands there."""
        counts = np.zeros(len(self.spellings), np.int64)
        for chunk in self:
            counts += np.bincount(chunk.spellings[1:][chunk.words[:-1] != BREAK], minlength=len(counts))
        spelled, order = [""] * len(self.words), np.argsort(counts, kind="stable")
        for spelling in order[counts[order] > 0].tolist():
            spelled[self.word_of[spelling]] = self.spellings[spelling].strip()
        return spelled

    @cached_property
    def has_capital_nouns(self) -> bool:
        """Whether the language capitalises its nouns. For an unknown language, this is judged from the text."""
        if self.analyzer.dictionary:
            return self.analyzer.grammar.has_capital_nouns
        inner = [one for one in self.inner_spellings[1:] if one]
        return sum(map(str.istitle, inner)) > CAPITALISED_SHARE * len(inner)

    @cached_property
    def code_uses(self) -> Counter[tuple[int, ...]]:
        """How often each sequence of words stands in what the documents mark as code."""
        spans, uses = Counter[str](), Counter[tuple[int, ...]]()
        for document in self.files.documents:
            spans.update(document.code_spans)
        rows = {word: row for row, word in enumerate(self.words)} if spans else {}
        for span, count in spans.items():
            words = [rows.get(self.analyzer.lowered(word.strip()), BREAK) for word in self.analyzer.words(span)]
            for start in range(len(words)):
                for stop in range(start + 1, min(len(words), start + MAX_WORDS) + 1):
                    uses[tuple(words[start:stop])] += count
        return uses
