"""Lists the aligned segments that have a term, with the term and its translation marked."""

from collections import defaultdict
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from wordbridge import limits
from wordbridge.budget import charge
from wordbridge.errors import ConflictError, InputError, TooLargeError
from wordbridge.memory.memory import FoundPhrase
from wordbridge.translate.copied_words import copied_spelling
from wordbridge.translate.pair_direction import PairDirection
from wordbridge.translate.providers.memory import MemoryProvider

if TYPE_CHECKING:
    from wordbridge.alignment.phrases import Opposite

DEFAULT_LINES = 20


@dataclass
class Mark:
    """A marked part of a segment. `start` and `end` count code points."""

    start: int
    end: int


@dataclass
class Line:
    """One pair of segments. `translation` is the one that it counts for, if any.

    `unit` counts from 1 in a bilingual file. `repeats` says how often the documents have this very pair.
    """

    source: str
    target: str
    source_marks: list[Mark]
    target_marks: list[Mark]
    translation: str | None
    document: str
    unit: int | None
    repeats: int


@dataclass
class Rival:
    word: str
    segments: int


@dataclass
class Concordance:
    """The aligned segments of a word.

    `segments` have the word, and `total` of them also have the translation that was asked for, if one was.
    """

    word: str
    segments: int
    translations: list[Rival]
    total: int
    lines: list[Line]


def aligned_memory(direction: PairDirection) -> MemoryProvider:
    """Returns the direction's first memory that has aligned segments, and raises if there is none."""
    if direction.memory is None:
        raise ConflictError(
            "this pair has no aligned segments",
            code="no-segments",
            command="`wordbridge extract` makes one from a memory, or from documents and their translations",
            request="POST /jobs/extract makes one from a memory, or from documents and their translations",
        )
    return direction.memory


def concordance(direction: PairDirection, word: str, translation: str | None, offset: int, limit: int) -> Concordance:
    """Returns the word's segments in the documents' order. Any form of either term counts."""
    first = aligned_memory(direction)
    if max(len(word), len(translation or "")) > limits.WORD_LENGTH:
        raise TooLargeError(f"a term may have at most {limits.WORD_LENGTH} characters")
    if offset < 0 or limit < 0:
        raise InputError("the offset and the limit cannot be negative")
    direction.source.check_documents()
    direction.target.check_documents()
    spelling = copied_spelling(word, direction.source_words)
    memory = next((one for one in direction.memories if one.find(spelling)), first)
    if (found := memory.find(spelling)) is None:
        return Concordance(word, 0, [], 0, [])
    phrase, opposites = found.phrase, {one.text: one.opposite for one in found.renderings[::-1]}
    rivals = sorted((Rival(text, phrase.count(own)) for text, own in opposites.items()), key=lambda one: -one.segments)
    segments = np.unique(phrase.segments)
    if translation is not None:
        opposites = {translation: memory.opposite(found, translation)}
        segments = np.unique(phrase.segments[opposites[translation].occurrences])
    shown = segments[offset : offset + limit]
    charge("translations", 10 * len(shown))
    return Concordance(word, phrase.count(), rivals, len(segments), _lines(memory, found, opposites, shown))


def _lines(
    memory: MemoryProvider, found: FoundPhrase, opposites: "dict[str, Opposite]", segments: np.ndarray
) -> list[Line]:
    phrase, provenance = found.phrase, memory.bitext.provenance
    is_shown, (starts, lengths, _) = np.isin(phrase.segments, segments), phrase.occurrences
    names, spans = dict[int, str](), dict[int, tuple[int, int]]()
    for text, opposite in opposites.items():
        for occurrence, start, length in np.column_stack(opposite.take(is_shown[opposite.occurrences])).tolist():
            names[int(phrase.segments[occurrence])], spans[occurrence] = text, (start, start + length)
    sources, targets = defaultdict(list), defaultdict(list)
    for occurrence in np.flatnonzero(is_shown).tolist():
        segment = int(phrase.segments[occurrence])
        sources[segment].append((starts[occurrence], starts[occurrence] + lengths[occurrence]))
        if span := spans.get(occurrence) or phrase.linked_span(occurrence):
            targets[segment].append(span)
    lines = []
    for segment in segments.tolist():
        source, own = phrase.source.text.marked(segment, sources[segment])
        target, other = phrase.target.text.marked(segment, targets[segment])
        document, unit = provenance.names[provenance.documents[segment, 0]], int(provenance.units[segment])
        repeats = int(provenance.repeats[segment])
        lines.append(
            Line(source, target, _marks(own), _marks(other), names.get(segment), document, unit or None, repeats)
        )
    return lines


def _marks(spans: list[tuple[int, int]]) -> list[Mark]:
    """Returns sorted spans as marks that do not overlap."""
    marks: list[Mark] = []
    for start, end in spans:
        if marks and start < marks[-1].end:
            marks[-1].end = max(marks[-1].end, end)
        else:
            marks.append(Mark(start, end))
    return marks
