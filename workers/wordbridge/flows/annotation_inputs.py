"""Reads the user's files for `annotate`."""

from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from wordbridge.flows.bilingual_inputs import source_files
from wordbridge.flows.reading import Cap, read_paragraphs
from wordbridge.formats.packing import read_whole, unpacked
from wordbridge.formats.text import codec_name, decode
from wordbridge.progress import Progress
from wordbridge.sources.documents import Given
from wordbridge.system import is_standard_input
from wordbridge.terminology.findings import SegmentPair
from wordbridge.translate import segments


class NamedText(NamedTuple):
    """One document's paragraphs. Places in it are counted in the paragraphs, joined by line ends."""

    name: str
    paragraphs: list[str]


def texts_at(path: Path, language: str, encoding: str, progress: Progress, cap: Cap) -> Iterator[NamedText]:
    """Yields each document as `read` prints it.

    A plain text, or a pipe, is kept as it is, so that places count in the file itself.
    """
    if path.suffix.lower() == ".txt" or is_standard_input(path) or not (path.is_dir() or path.is_file()):
        with path.open("rb") as stream, unpacked(stream, str(path)) as opened:
            content = read_whole(opened, str(path))
        yield NamedText(str(path), [decode(content, str(path), codec_name(encoding))])
        return
    yield from _documents(path, language, encoding, progress, cap)


def strings_at(path: Path, source: str, target: str, encoding: str, progress: Progress) -> Iterator[SegmentPair] | None:
    """Returns the source strings of a bilingual file or of a folder of them, or None for any other text."""
    files = source_files(path, source, target, encoding)
    if not files:
        return None
    strings = (one for file in files for one in segments.of_file(file, progress, file.name if path.is_dir() else None))
    return (one for one in strings if one.source)


def _documents(path: Path, language: str, encoding: str, progress: Progress, cap: Cap) -> Iterator[NamedText]:
    paragraphs = read_paragraphs(language, [Given(path, str(path), encoding)], progress, cap)
    for name, own in groupby(paragraphs, lambda paragraph: paragraph.document):
        yield NamedText(name, [paragraph.text for paragraph in own])
