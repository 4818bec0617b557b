"""Makes the segments that a check reads: of pairs of texts, of a bilingual file, or of a text and its translation."""

import io
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from wordbridge import limits
from wordbridge.errors import InputError, TooLargeError
from wordbridge.formats.bilingual import BilingualFile
from wordbridge.formats.bilingual.inline import plain_texts
from wordbridge.formats.packing import is_packed, unpacked
from wordbridge.progress import Progress
from wordbridge.terminology.findings import SegmentPair

# With fewer sentences, nothing shows whether two texts are translations of each other.
_TELLING_SENTENCES = 20


class Sentence(NamedTuple):
    text: str
    paragraph: int  # From 1.


def of_pairs(pairs: Iterable[Sequence[str]]) -> Iterator[SegmentPair]:
    """Yields a segment for each source and target. A third item is its id. Markup is taken out, as from a file's."""
    for number, pair in enumerate(pairs, 1):
        if isinstance(pair, str) or not 2 <= len(pair) <= 3:
            raise InputError("each segment is a source and a target, and may have an id after them")
        texts = pair[:2]
        if max(map(len, texts)) <= limits.SEGMENT_LETTERS:
            plain = plain_texts(texts)
            texts = [text if text.split() == own.split() else own for text, own in zip(texts, plain, strict=True)]
        yield SegmentPair(number, pair[2] if len(pair) > 2 else str(number), texts[0], texts[1])


def of_file(file: BilingualFile, progress: Progress, name: str | None = None) -> Iterator[SegmentPair]:
    for note in file.notes:
        progress.note(note)
    for segment in file:
        target = "" if segment.state == "untranslated" else segment.target
        yield SegmentPair(segment.number, segment.id, segment.source, target, name)


def bilingual_file(path: Path, source: str, target: str | None, encoding: str) -> BilingualFile:
    """Opens a file, which may be compressed, or a pipe."""
    with path.open("rb") as stream:
        if path.is_file() and not is_packed(stream.peek()):
            return BilingualFile(lambda: path.open("rb"), str(path), source, target, encoding)
        content = unpacked_content(stream, str(path), limits.DOCUMENT_BYTES)
    return BilingualFile.of_bytes(content, str(path), source, target, encoding)


def unpacked_content(stream: io.BufferedIOBase, name: str, max_bytes: int) -> bytes:
    with unpacked(stream, name) as opened:  # type: ignore[arg-type]
        content = opened.read(max_bytes + 1)
    if len(content) > max_bytes:
        raise TooLargeError(f"{name}: more than {max_bytes:,} bytes of content; split it")
    return content


def sentences_of(paragraphs: Iterable[str], language: str) -> list[Sentence]:
    from wordbridge.analysis.analyzer import analyzer_for

    analyzer = analyzer_for(language)
    return [
        Sentence(sentence, number)
        for number, paragraph in enumerate(paragraphs, 1)
        for sentence in analyzer.sentences(" ".join(paragraph.split()))
        if sentence
    ]


def of_texts(
    source: Sequence[Sentence], target: Sequence[Sentence], progress: Progress, name: str | None = None
) -> Iterator[SegmentPair]:
    """Aligns the sentences. A segment's number is its first source sentence's, and its id that sentence's paragraph.

    A source sentence with no counterpart is an untranslated segment.
    """
    from wordbridge.alignment.sentences import align_sentences

    if not source:
        raise InputError("the original has no text")
    beads = align_sentences([one.text for one in source], [one.text for one in target]) if target else []
    if len(source) >= _TELLING_SENTENCES and 2 * sum(len(one.source) for one in beads if one.score > 0) < len(source):
        progress.note(
            f"Warning: most sentences of {name or 'the original'} have no clear counterpart in the translation."
        )
    by_first, first = {bead.source[0]: bead for bead in beads}, 0
    while first < len(source):
        bead = by_first.get(first)
        own, other = (bead.source, bead.target) if bead else (range(first, first + 1), range(0))
        original, translation = " ".join(source[n].text for n in own), " ".join(target[n].text for n in other)
        yield SegmentPair(first + 1, str(source[first].paragraph), original, translation, name)
        first = own.stop
