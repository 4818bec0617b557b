"""Writes documents into a corpus, as `store/corpus.py` describes it."""

import sqlite3
from array import array
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from contextlib import ExitStack, closing
from functools import partial
from itertools import count
from pathlib import Path
from typing import Protocol, Self

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_64_intdigest

from wordbridge.analysis.analyzer import analyzer_for
from wordbridge.analysis.codes import language_code
from wordbridge.analysis.lowercase import lowered
from wordbridge.analysis.tokens import TOKENIZER_VERSION, cleaned, is_code
from wordbridge.store import corpus as files
from wordbridge.store.corpus import BREAK, END, NO_SEGMENT, CorpusFiles, KeptDocument
from wordbridge.store.files import save_array
from wordbridge.texts.corpus import CHUNK_TOKENS, Corpus
from wordbridge.texts.foreign import ForeignText

# Longer strings are encoded data.
MAX_WORD_LETTERS = 48
# `WHO` is another word than `who` if each is used so often.
ACRONYM_USES = 3
_PLACE_FIELDS, _SEGMENT_FIELDS = len(files.PLACE.descr), len(files.SEGMENT.descr)


class ParagraphLike(Protocol):
    """What the writer needs of a document's paragraph."""

    @property
    def text(self) -> str: ...
    @property
    def unit(self) -> int | None: ...
    @property
    def id(self) -> str | None: ...
    @property
    def is_fuzzy(self) -> bool: ...


class CorpusWriter:
    """Writes the files of one corpus.

    Use it in a `with`, and end with `finish`. `repeated` counts the segments that had been written already.
    """

    def __init__(self, folder: Path, language: str) -> None:
        folder.mkdir(parents=True)
        self._folder, self._code = folder, language_code(language)
        self._analyzer, self.foreign = analyzer_for(language), ForeignText(language)
        self._cutter = self._analyzer.new_word_cutter()
        self._spellings = defaultdict(count(1).__next__, {"": END})
        self.documents: list[KeptDocument] = []
        self.repeated = 0
        # Flat rows of `PLACE` and of `SEGMENT`.
        self._places, self._segments = array("i"), array("q")
        self._byte, self._token = 0, 1
        self._open = ExitStack()
        self._text, self._tokens, self._unit_ids = (
            self._open.enter_context((folder / name).open("wb")) for name in (files.TEXT, files.TOKENS, files.UNIT_IDS)
        )
        self._tokens.write(array("i", [END]))
        # The hashes of the segments are on disk too, in a file that SQLite removes itself.
        self._seen = self._open.enter_context(closing(sqlite3.connect("")))
        self._seen.executescript("PRAGMA journal_mode = OFF; CREATE TABLE seen (hash INTEGER PRIMARY KEY, id INTEGER)")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._open.close()

    def take(self, corpus: CorpusFiles, documents: Iterable[KeptDocument]) -> NDArray[np.int32]:
        """Adds documents of another corpus. Returns the new id of each of that corpus's segments, or `NO_SEGMENT`."""
        ids = [NO_SEGMENT] * len(corpus)
        # Only the spellings that these documents use are taken, so that no word of a document that is left out stays.
        used = np.zeros(len(corpus.spellings), bool)
        documents, offsets = list(documents), corpus.token_offsets
        # The cutter of Japanese learns its words' classes while it cuts them.
        usable = [one for one in documents if one.tokenizer == TOKENIZER_VERSION and not self._cutter]
        is_wanted = np.zeros(len(corpus), bool)
        for document in usable:
            is_wanted[corpus.segments_of(document)] = True
        used[corpus.tokens[1:][np.repeat(is_wanted, np.diff(offsets))]] = True
        numbers = np.zeros(len(used), np.int32)
        numbers[used] = [self._spellings[corpus.spellings[token]] for token in np.flatnonzero(used).tolist()]

        def tokens_of(segment: int) -> NDArray[np.int32]:
            return numbers[corpus.tokens[offsets[segment] : offsets[segment + 1]]]

        for document in documents:
            start = self._place_count
            for segment, paragraph, unit, is_fuzzy in corpus.places[document.start : document.stop].tolist():
                if segment != NO_SEGMENT and ids[segment] == NO_SEGMENT:
                    text = corpus.text(segment)
                    if is_wanted[segment]:
                        ids[segment] = self._keep(text, partial(tokens_of, segment))
                    else:
                        ids[segment] = self._keep(text, partial(self._cut, text, bool(unit)))
                self._places.extend((NO_SEGMENT if segment == NO_SEGMENT else ids[segment], paragraph, unit, is_fuzzy))
            self._unit_ids.write(
                "".join(f"{own}\n" for own in corpus.unit_ids[document.start : document.stop]).encode()
            )
            moved = {"start": start, "stop": self._place_count, "tokenizer": TOKENIZER_VERSION}
            self.documents.append(document.model_copy(update=moved))
        return np.array(ids, np.int32)

    def add(
        self,
        name: str,
        checksum: str,
        paragraphs: Iterable[ParagraphLike],
        units: int = 0,
        code_spans: Iterable[str] = (),
    ) -> None:
        """Adds a document. A repeated segment, such as a footer, is stored once, with every place where it stands."""
        start, is_bilingual = self._place_count, False
        self.foreign.begin_document()
        for number, paragraph in enumerate(paragraphs):
            if not (text := cleaned(paragraph.text).encode(errors="replace").decode()):
                continue
            is_bilingual, is_foreign = paragraph.unit is not None, self.foreign.is_foreign(text)
            pieces = [text] if is_bilingual else self._analyzer.sentences(text)
            for piece in pieces:
                segment = NO_SEGMENT if is_foreign else self._keep(piece, partial(self._cut, piece, is_bilingual))
                self._places.extend((segment, number, paragraph.unit or 0, paragraph.is_fuzzy))
                self._unit_ids.write(f"{paragraph.id or ''}\n".encode(errors="replace"))
        self.documents.append(
            KeptDocument(
                name=name,
                checksum=checksum,
                is_bilingual=is_bilingual or units > 0,
                start=start,
                stop=self._place_count,
                units=units,
                tokenizer=TOKENIZER_VERSION,
                code_spans=Counter(cleaned(span).encode(errors="replace").decode() for span in code_spans),
            )
        )

    def finish(self) -> Corpus:
        self._segments.extend((self._byte, self._token, self._place_count))
        self._open.close()
        words = defaultdict(count(1).__next__, {"": BREAK})
        bare = [one.strip() if _is_word(one) else "" for one in self._spellings]
        acronyms = _acronyms(bare, np.memmap(self._folder / files.TOKENS, files.TOKEN, "r"))
        word_of = [words[one if one in acronyms else lowered(one, self._code)] for one in bare]
        places = np.rec.fromarrays(np.asarray(self._places).reshape(-1, _PLACE_FIELDS).T, dtype=files.PLACE)
        save_array(self._folder / files.PLACES, places)
        save_array(self._folder / files.SEGMENTS, np.asarray(self._segments, "<i8").view(files.SEGMENT))
        save_array(self._folder / files.WORD_OF, np.array(word_of, np.int32))
        for name, lines in ((files.SPELLINGS, self._spellings), (files.WORDS, words)):
            (self._folder / name).write_bytes("".join(f"{line}\n" for line in lines).encode())
        (self._folder / files.DOCUMENTS).write_bytes(files.DOCUMENT_LIST.dump_json(self.documents))
        return Corpus(self._folder, self._code, self._cutter)

    @property
    def _place_count(self) -> int:
        return len(self._places) // _PLACE_FIELDS

    def _cut(self, text: str, is_unit: bool) -> NDArray[np.int32]:
        """Returns a segment's tokens, with an `END` after each sentence."""
        tokens = array("i")
        sentences = self._analyzer.sentences(text) if is_unit else [text]
        for sentence in sentences:
            tokens.extend(map(self._spellings.__getitem__, self._analyzer.words(sentence, self._cutter)))
            tokens.append(END)
        return np.asarray(tokens)

    def _keep(self, text: str, cut: Callable[[], NDArray[np.int32]]) -> int:
        """Returns the id of the segment with this text. If it is new, it is written with the tokens from `cut`."""
        line, segment = f"{text}\n".encode(), len(self._segments) // _SEGMENT_FIELDS
        key = xxh3_64_intdigest(line) >> 1
        if not self._seen.execute("INSERT OR IGNORE INTO seen VALUES (?, ?)", (key, segment)).rowcount:
            self.repeated += 1
            return int(self._seen.execute("SELECT id FROM seen WHERE hash = ?", (key,)).fetchone()[0])
        tokens = cut()
        self._segments.extend((self._byte, self._token, self._place_count))
        self._byte += self._text.write(line)
        self._token += len(tokens)
        self._tokens.write(tokens.data)
        return segment


def _acronyms(spellings: list[str], tokens: NDArray[np.int32]) -> set[str]:
    """Returns the words in capitals that stand among small letters, where the text has them as common words too."""
    is_upper = np.array([len(one) > 1 and one.isupper() for one in spellings])
    is_lower = np.array([one.islower() for one in spellings])
    counts = np.zeros(len(spellings), np.int64)
    for first in range(0, len(tokens), CHUNK_TOKENS):
        chunk = tokens[first : first + CHUNK_TOKENS + 1]
        is_counted = is_lower[chunk[1:]] | (is_upper[chunk[1:]] & is_lower[chunk[:-1]])
        counts += np.bincount(chunk[1:][is_counted], minlength=len(counts))
    recurring = {spellings[number] for number in np.flatnonzero(counts >= ACRONYM_USES).tolist()}
    # `III` and `iii` are one Roman numeral.
    return {one for one in recurring if one.isupper() and one.lower() in recurring and one.strip("IVX")}


def _is_word(spelling: str) -> bool:
    return len(spelling) <= MAX_WORD_LETTERS and any(map(str.isalpha, spelling)) and not is_code(spelling.strip())
