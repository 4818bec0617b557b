"""Reads the user's files for `annotate` and `check`."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from wordbridge import limits
from wordbridge.errors import InputError
from wordbridge.flows.reading import Cap, read_paragraphs
from wordbridge.formats.bilingual import bilingual_kind
from wordbridge.formats.packing import is_hidden, unpacked
from wordbridge.formats.text import codec_name, decode
from wordbridge.formats.xml_files import OPENING_BYTES
from wordbridge.progress import Progress
from wordbridge.sources.documents import Given
from wordbridge.terminology.findings import SegmentPair
from wordbridge.translate import segments

_TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx")
# An MO file is left out, since it is made from a PO file beside it.
_BILINGUAL_SUFFIXES = (".po", ".tmx", ".xlf", ".xliff", ".sdlxliff", ".mqxliff")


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
    if not _is_bilingual(path):
        return None
    if path.is_dir():
        return (one for one in _of_folder(path, source, target, encoding, progress) if one.source)
    try:
        # With no target, since a template has no translations yet.
        file = segments.bilingual_file(path, source, None, encoding)
    except InputError:
        if path.suffix.lower() in _TABLE_SUFFIXES:  # A table that names no languages is read as a document.
            return None
        raise
    return segments.of_file(file, progress)


def segments_at(
    paths: Sequence[Path], source: str, target: str, encoding: str, progress: Progress, cap: Cap
) -> Iterator[SegmentPair]:
    """Yields the segments of bilingual files and of folders of them, or of an original and its translation."""
    if len(paths) == 2 and not all(map(_is_bilingual, paths)):
        yield from _aligned(paths, source, target, encoding, progress, cap)
        return
    for path in paths:
        if path.is_dir():
            yield from _of_folder(path, source, target, encoding, progress)
        elif path.is_file() and path.suffix.lower() in (".docx", ".pdf", ".html", ".md", ".odt", ".pptx"):
            raise InputError(f"{path} is a document in one language; give the original, and then its translation")
        else:
            file = segments.bilingual_file(path, source, target, encoding)
            yield from segments.of_file(file, progress, str(path) if len(paths) > 1 else None)


def _is_bilingual(path: Path) -> bool:
    if path.is_dir():
        return bool(_bilingual_files(path))
    if not path.is_file():
        return False
    with path.open("rb") as stream, unpacked(stream, str(path)) as content:
        return path.suffix.lower() in _TABLE_SUFFIXES or bilingual_kind(content.read(OPENING_BYTES)) is not None


def _bilingual_files(folder: Path) -> list[Path]:
    found = (path for path in folder.rglob("*") if path.suffix.lower() in _BILINGUAL_SUFFIXES and path.is_file())
    return sorted(path for path in found if not is_hidden(str(path.relative_to(folder))))


def _of_folder(folder: Path, source: str, target: str, encoding: str, progress: Progress) -> Iterator[SegmentPair]:
    """A repository has a file for each of its languages, so those of other languages are passed over."""
    count = 0
    for path in _bilingual_files(folder):
        try:
            file = segments.bilingual_file(path, source, target, encoding)
        except InputError as error:
            if error.code != "missing-language":
                raise
        else:
            count += 1
            yield from segments.of_file(file, progress, str(path))
    if not count:
        raise InputError(f"{folder} has no PO, XLIFF or TMX file of {source} and {target}", code="missing-language")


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
