"""Makes the segments that a check reads: of pairs of texts, of a bilingual file, or of a text and its translation."""

from collections.abc import Iterable, Iterator, Sequence
from functools import reduce
from pathlib import Path
from typing import TYPE_CHECKING

from wordbridge import limits
from wordbridge.errors import InputError
from wordbridge.formats.bilingual import BilingualFile
from wordbridge.formats.bilingual.finding import find_translations, translations_among
from wordbridge.formats.bilingual.inline import plain_texts
from wordbridge.formats.input_files import InputFile
from wordbridge.progress import Progress
from wordbridge.terminology.findings import SegmentPair

if TYPE_CHECKING:
    from wordbridge.alignment.passages import Sentence

# A line this long that ends in a word or a comma is more often a wrapped sentence than a heading.
_WRAPPED_LETTERS = 55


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
        yield SegmentPair(segment.number, segment.id, segment.source, target, name, segment.line)


def of_files(
    files: Sequence[InputFile], name: str, source: str, target: str, progress: Progress
) -> Iterator[SegmentPair]:
    """Returns the segments of a file, a folder or an archive. It raises if any of its translations cannot be read."""
    found = translations_among([files], source, target).all_files(name)
    return (one for file in found for one in of_file(file, progress, None if file.name == name else file.name))


def bilingual_file(path: Path, source: str, target: str | None, encoding: str) -> BilingualFile:
    """Opens one file, which may be compressed, or a pipe."""
    return find_translations([path], source, target, encoding).all_files(str(path))[0]


def sentences_of_text(text: str, language: str) -> list["Sentence"]:
    """Returns the sentences of a plain text, whose lines may be paragraphs or may be wrapped."""
    from wordbridge.texts.wrapping import unwrapped

    return sentences_of(unwrapped(text.splitlines()), language)


def sentences_of(paragraphs: Iterable[str], language: str) -> list["Sentence"]:
    from wordbridge.alignment.passages import Sentence
    from wordbridge.analysis.analyzer import analyzer_for

    analyzer = analyzer_for(language)
    return [
        Sentence(sentence, number)
        for number, paragraph in _with_broken_sentences_joined(paragraphs)
        for sentence in analyzer.sentences(paragraph)
        if sentence
    ]


def _with_broken_sentences_joined(paragraphs: Iterable[str]) -> list[tuple[int, str]]:
    """Returns the paragraphs with their numbers. A short text has too few lines to show that they are wrapped."""
    from wordbridge.texts.wrapping import joined

    found: list[tuple[int, list[str]]] = []
    last = ""
    for number, paragraph in enumerate(paragraphs, 1):
        line = " ".join(paragraph.split())
        is_open = last[-1:].isalnum() or last.endswith((",", "-"))
        goes_on = line[:1].islower() and not last[:1].islower()  # A list may have all its items in lower case.
        is_in_sentence = bool(found) and len(found[-1][1]) > 1 and line[:1].islower()
        if is_open and (goes_on or is_in_sentence or (len(last) >= _WRAPPED_LETTERS and line[:1].isalpha())):
            found[-1][1].append(line)
        else:
            found.append((number, [line]))
        last = line
    return [(number, reduce(joined, lines)) for number, lines in found]


def of_texts(
    source: Sequence["Sentence"], target: Sequence["Sentence"], progress: Progress, name: str | None = None
) -> Iterator[SegmentPair]:
    """Aligns the sentences. A segment's number is its first source sentence's, and its id that sentence's paragraph.

    Where the alignment is in doubt, a segment is a whole paragraph. What has no counterpart is an unmatched segment.
    """
    from wordbridge.alignment.passages import SHORT_TEXT_SENTENCES, align_passages

    if not source:
        raise InputError("the original has no text")
    passages = align_passages(source, target)
    clear = sum(len(bead.source) for one in passages for bead in one.beads if bead.score > 0)
    if target and len(source) >= SHORT_TEXT_SENTENCES and 2 * clear < len(source):
        progress.note(
            f"Warning: most sentences of {name or 'the original'} have no clear counterpart in the translation."
        )
    for one in passages:
        original = " ".join(source[number].text for number in one.source)
        translation = " ".join(target[number].text for number in one.target)
        first, side = (one.source[0], source) if one.source else (one.target[0], target)
        is_unmatched = not (original and translation)
        yield SegmentPair(first + 1, str(side[first].paragraph), original, translation, name, None, is_unmatched)
