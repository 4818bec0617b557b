"""Reads the user's files for `annotate` and `check`."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from wordbridge import limits
from wordbridge.errors import InputError
from wordbridge.flows.check_inputs import find_inputs, source_files
from wordbridge.flows.reading import Cap, read_paragraphs
from wordbridge.formats.text import codec_name, decode
from wordbridge.progress import Progress
from wordbridge.sources.documents import Given
from wordbridge.terminology.findings import SegmentPair
from wordbridge.translate import segments


class Text(NamedTuple):
    """`paragraphs` are parted by line ends in the text that places are counted in."""

    name: str
    paragraphs: list[str]


def texts_at(path: Path, language: str, encoding: str, progress: Progress, cap: Cap) -> Iterator[Text]:
    """Yields each document as `read` prints it. A plain text, or a pipe, is kept as it is, so its own places hold."""
    if path.suffix.lower() == ".txt" or path.parent == Path("/dev") or not (path.is_dir() or path.is_file()):
        with path.open("rb") as stream:
            content = segments.unpacked_content(stream, str(path), limits.DOCUMENT_BYTES)
        yield Text(str(path), [decode(content, str(path), codec_name(encoding))])
        return
    yield from _documents(path, language, encoding, progress, cap)


def strings_at(path: Path, source: str, target: str, encoding: str, progress: Progress) -> Iterator[SegmentPair] | None:
    """Returns the source strings of a bilingual file or of a folder of them, or None for any other text."""
    files = source_files(path, source, target, encoding)
    if not files:
        return None
    strings = (one for file in files for one in segments.of_file(file, progress, file.name if path.is_dir() else None))
    return (one for one in strings if one.source)


def segments_at(
    paths: Sequence[Path], source: str, target: str, encoding: str, progress: Progress, cap: Cap
) -> Iterator[SegmentPair]:
    """Yields the segments of bilingual files and of folders of them, or of an original and its translation."""
    found = find_inputs(paths, source, target, encoding)
    if found is None:
        yield from _aligned(paths, source, target, encoding, progress, cap)
        return
    if found.unread:
        raise found.unread[0].error
    if not found.files:
        raise InputError(f"{paths[0]} has no PO, XLIFF or TMX file of {source} and {target}", code="missing-language")
    for file in found.files:
        yield from segments.of_file(file, progress, None if [file.name] == list(map(str, paths)) else file.name)


def _documents(path: Path, language: str, encoding: str, progress: Progress, cap: Cap) -> Iterator[Text]:
    paragraphs = read_paragraphs(language, [Given(path, str(path), encoding)], progress, cap)
    for name, own in groupby(paragraphs, lambda paragraph: paragraph.document):
        yield Text(name, [paragraph.text for paragraph in own])


def _aligned(
    paths: Sequence[Path], source: str, target: str, encoding: str, progress: Progress, cap: Cap
) -> Iterator[SegmentPair]:
    """Two folders are paired by their documents' content, since the names are often translated too."""
    from wordbridge.alignment.documents import pair_documents

    originals, translations = (
        {
            text.name: segments.sentences_of(text.paragraphs, language)
            for text in _documents(path, language, encoding, progress, cap)
        }
        for path, language in zip(paths, (source, target), strict=True)
    )
    if len(originals) <= 1 and len(translations) <= 1:
        original, translation = (next(iter(side.values()), []) for side in (originals, translations))
        yield from segments.of_texts(original, translation, progress)
        return
    sides = [list(side.values()) for side in (originals, translations)]
    sentences = [[[one.text for one in document] for document in side] for side in sides]
    partners = {pair.source: pair.target for pair in pair_documents(sentences[0], sentences[1], progress)}
    if not partners:
        raise InputError(f"no document of {paths[1]} is a translation of one of {paths[0]}; give two files at a time")
    for number, (name, original) in enumerate(originals.items()):
        translation = sides[1][partners[number]] if number in partners else []
        if not translation:
            progress.note(f"Warning: no translation of {name} was found.")
        yield from segments.of_texts(original, translation, progress, name)
