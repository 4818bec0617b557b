"""Chooses the reader of a file."""

import mimetypes
from collections.abc import Iterator

from wordbridge.errors import InputError
from wordbridge.formats import office
from wordbridge.formats.bilingual.file_pairs import holds_messages
from wordbridge.formats.bilingual.reader import SUFFIXES
from wordbridge.formats.bilingual_kinds import bilingual_kind
from wordbridge.formats.refusals import refuse_by_name
from wordbridge.formats.xml_files import OPENING_BYTES
from wordbridge.sources.documents import bilingual, plain
from wordbridge.sources.documents.asciidoc import read_asciidoc
from wordbridge.sources.documents.document import Document, Reader
from wordbridge.sources.documents.markdown import read_markdown
from wordbridge.sources.documents.pdf import read_pdf
from wordbridge.sources.documents.restructured import read_restructured
from wordbridge.sources.documents.web import read_html


def _read_office(document: Document) -> Iterator[str]:
    with document.open() as stream:
        yield from office.paragraphs(stream, document.name)


READERS: dict[str, Reader] = {
    **dict.fromkeys(("", ".txt", ".text"), plain.read_plain),
    **dict.fromkeys((".srt", ".vtt"), plain.read_subtitles),
    **dict.fromkeys((".md", ".markdown"), read_markdown),
    ".rst": read_restructured,
    **dict.fromkeys((".adoc", ".asciidoc", ".asc"), read_asciidoc),
    **dict.fromkeys((".html", ".htm", ".xhtml"), read_html),
    **dict.fromkeys((".docx", ".docm", ".dotx", ".pptx", ".pptm", ".ppsx", ".odt", ".odp"), _read_office),
    ".pdf": read_pdf,
    **dict.fromkeys((".xlsx", ".xlsm"), bilingual.read_workbook),
    **dict.fromkeys((".csv", ".tsv"), bilingual.read_columns),
    **dict.fromkeys((".po", ".pot", ".mo"), bilingual.read_catalog),
    **{suffix: bilingual.read_memory for suffix, kind in SUFFIXES.items() if kind == "xliff"},
    ".xcstrings": bilingual.read_software,
}
# These readers take little memory, and time in proportion to the file, so they need no cap.
STREAMED = (plain.read_plain, plain.read_subtitles, bilingual.read_memory)

# Python's own table, which is the same on every machine.
_MEDIA_TYPES = mimetypes.MimeTypes().types_map[True]
_OTHER_ASSETS = {
    *(".webp", ".emf", ".wmf", ".psd", ".eps", ".ai", ".ogg", ".flac", ".m4a", ".mkv", ".wmv"),
    *(".ttf", ".otf", ".woff", ".woff2", ".eot", ".css", ".scss", ".js", ".mjs", ".ts", ".map", ".wasm"),
    *(".py", ".pyc", ".c", ".h", ".cpp", ".java", ".class", ".jar", ".sh", ".exe", ".dll", ".so"),
    *(".json", ".yml", ".yaml", ".toml", ".ini", ".db", ".lock", ".lnk"),
}


def is_asset(suffix: str) -> bool:
    """Returns whether such a file is a picture, a recording, a font, a style sheet or a program, and no document."""
    return suffix in _OTHER_ASSETS or _MEDIA_TYPES.get(suffix, "").startswith(("image/", "audio/", "video/"))


def is_prose(suffix: str, language: str) -> bool:
    """Returns whether such a file is a document in one language. `README.fr` is French text."""
    return (suffix in READERS and suffix not in SUFFIXES) or suffix[1:] == language


def check_suffix(suffix: str, language: str) -> None:
    """Refuses a file that was found in a folder, if no reader handles its ending."""
    if suffix not in READERS and not is_prose(suffix, language):
        raise InputError(f"{suffix} files are not read here; unpack it, or save it as text, .docx or PDF")


def reader_of(document: Document, suffix: str) -> Reader:
    """Returns the reader for a file's ending. Where the ending says little, the file's first bytes decide."""
    reader = READERS.get(suffix, plain.read_plain)
    if reader not in (plain.read_plain, bilingual.read_columns, read_asciidoc):
        return reader
    with document.open() as stream:
        opening = stream.read(OPENING_BYTES)
    refuse_by_name(document.name, opening)
    if kind := bilingual_kind(opening):
        return bilingual.read_memory if kind in ("tmx", "xliff") else bilingual.read_catalog
    if document.original or holds_messages(document.as_input()):
        return bilingual.read_software
    if reader is read_asciidoc and opening.lstrip().startswith(b"-----BEGIN PGP"):  # These are `.asc` too.
        raise InputError("it is a PGP signature or key")
    if reader is bilingual.read_columns and document.is_named and not bilingual.has_language_header(document):
        return plain.read_plain
    return reader
