"""Documents of one language, as a language or a pair keeps them. `docs/formats.md` has the files.

A *segment* is a sentence of a document, or one side of a whole unit of a bilingual file. Each distinct text is kept
once, and its id is its number from 0.

A *place* is a segment as it was read: `places[document.start : document.stop]` are a document's, in order and with
its repeats. Where a paragraph was left out as foreign, its places have `NO_SEGMENT`. The two sides of a bilingual file
have the same `checksum` in their languages, and two places of it with one `unit` translate each other. A side that is
empty, untranslated or rejected has no place.

`tokens` numbers the whole text's tokens by their `spellings`, with an `END` before and after each sentence. `word_of`
turns those into `words`, which are in lower case but for an acronym beside its common word (`WHO`, `who`).
Punctuation, numbers and `END` are all the word `BREAK`.
"""

from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, TypeAdapter
from xxhash import xxh3_64_intdigest

from wordbridge.errors import ConflictError
from wordbridge.store.mapping import map_array
from wordbridge.system import map_file

FOLDER = "corpus"
DOCUMENTS, PLACES, UNIT_IDS = "documents.json", "places.npy", "unit_ids.txt"
TEXT, SEGMENTS, TOKENS = "text.txt", "segments.npy", "tokens.bin"
SPELLINGS, WORDS, WORD_OF = "spellings.txt", "words.txt", "word_of.npy"
LEMMA_OF, IS_FUNCTION = "lemma_of.npy", "is_function.npy"

END = BREAK = 0
NO_SEGMENT = -1
# `paragraph` counts from 0 in its document. `unit` counts from 1 in a bilingual file, and is 0 in any other.
PLACE = np.dtype([("segment", "<i4"), ("paragraph", "<i4"), ("unit", "<i4"), ("is_fuzzy", "?")])
# Where a segment begins in the text and among the tokens, and its first place. One more row closes the last segment.
SEGMENT = np.dtype([("byte", "<i8"), ("token", "<i8"), ("place", "<i8")])
TOKEN = np.dtype("<i4")


class KeptDocument(BaseModel):
    """One document of a corpus.

    `checksum` is that of the file's unpacked content. Its places are those from `start` to `stop`.

    `units` counts a bilingual file's units, the empty ones too. `tokenizer` is the version that cut its tokens.
    `code_spans` counts what its markup shows as code inside sentences.
    """

    name: str
    checksum: str
    is_bilingual: bool
    start: int
    stop: int
    units: int = 0
    tokenizer: int = 1
    code_spans: dict[str, int] = {}

    @property
    def id(self) -> str:
        return document_id(self.checksum)


def document_id(checksum: str) -> str:
    """Returns the id by which users name a document. The id depends only on the content."""
    return checksum[:12]


DOCUMENT_LIST = TypeAdapter(list[KeptDocument])


class CorpusFiles:
    """Reads a stored corpus. It maps every file at once, so they can be read after their version is pruned."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._arrays = {path.name: map_array(path) for path in folder.glob("*.npy")}
        self._bytes = {name: _map_unless_empty(folder / name) for name in (DOCUMENTS, UNIT_IDS, TEXT, SPELLINGS, WORDS)}
        self.places, self._segments, self.word_of = (self._arrays[name] for name in (PLACES, SEGMENTS, WORD_OF))
        self.tokens = np.frombuffer(_map_unless_empty(folder / TOKENS), TOKEN)

    @classmethod
    def find(cls, language_folder: Path) -> "CorpusFiles | None":
        return cls(language_folder / FOLDER) if (language_folder / FOLDER).exists() else None

    def __len__(self) -> int:
        return len(self._segments) - 1

    @cached_property
    def documents(self) -> list[KeptDocument]:
        return DOCUMENT_LIST.validate_json(self._bytes[DOCUMENTS][:])

    @cached_property
    def unit_ids(self) -> list[str]:
        """For each place, the bilingual file's own id or line. Empty in any other document."""
        return self._lines(UNIT_IDS)

    @cached_property
    def spellings(self) -> list[str]:
        """Tokens as they were written, each with the space before it."""
        return self._lines(SPELLINGS)

    @cached_property
    def words(self) -> list[str]:
        return self._lines(WORDS)

    @property
    def lemma_of(self) -> NDArray[np.int32]:
        """For each word, the word that stands for all its forms."""
        return self._arrays[LEMMA_OF]

    @property
    def is_function(self) -> NDArray[np.bool_]:
        """For each word, whether it is a function word."""
        return self._arrays[IS_FUNCTION]

    @cached_property
    def token_offsets(self) -> NDArray[np.int64]:
        """Segment `i` has the tokens from `token_offsets[i]` to `token_offsets[i + 1]`, of which the last is `END`."""
        return np.ascontiguousarray(self._segments["token"])

    def text(self, segment: int) -> str:
        first, last = self._segments["byte"][segment : segment + 2].tolist()
        return self._bytes[TEXT][first : last - 1].decode()

    @cached_property
    def hashes(self) -> NDArray[np.uint64]:
        """For each segment, a hash of its text."""
        text, bounds = self._bytes[TEXT], self._segments["byte"].tolist()
        return np.fromiter((xxh3_64_intdigest(text[first:last]) for first, last in pairwise(bounds)), np.uint64)

    def segments_of(self, document: KeptDocument) -> NDArray[np.int32]:
        """Returns a document's segments in order, with their repeats."""
        ids = self.places["segment"][document.start : document.stop]
        return ids[ids != NO_SEGMENT]

    def tokens_of(self, segment: int) -> NDArray[np.int32]:
        """Returns a segment's tokens without the last `END`. A unit of several sentences has one between them."""
        return self.tokens[self.token_offsets[segment] : self.token_offsets[segment + 1] - 1]

    @cached_property
    def first_documents(self) -> NDArray[np.int64]:
        """For each segment, the number of the first document that has it."""
        return np.searchsorted([one.stop for one in self.documents], self._segments["place"][:-1], side="right")

    def _lines(self, name: str) -> list[str]:
        return self._bytes[name][:].decode().split("\n")[:-1]


def required_corpus(corpus: CorpusFiles | None, language: str, has_terms: bool) -> CorpusFiles:
    """Returns the corpus, or says why the language has none and how it gets one."""
    if corpus is None:
        cause = "was added by an earlier release, which kept no text" if has_terms else "was not made from documents"
        raise ConflictError(
            f"the language {language} {cause}",
            code="no-corpus",
            command=f"give all its documents again: `wordbridge add {language} --text PATH --replace`",
            request="send all its documents again, with `replace`",
            language=language,
        )
    return corpus


def _map_unless_empty(path: Path) -> Any:
    """Returns a file's bytes. An empty file cannot be mapped."""
    return map_file(path) if path.stat().st_size else b""
