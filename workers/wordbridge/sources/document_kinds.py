"""The paragraphs of each kind of document."""

import logging
import zipfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from wordbridge import limits
from wordbridge.errors import InputError
from wordbridge.extras import require
from wordbridge.formats.multilingual import label_of, read_entries
from wordbridge.formats.text import decode
from wordbridge.spelling.codes import closeness
from wordbridge.texts.wrapping import unwrapped

_NOT_PROSE = ["script", "style", "noscript", "template", "svg", "math", "pre", "head"]
_BLOCKS = (
    "p,div,li,dt,dd,td,th,h1,h2,h3,h4,h5,h6,blockquote,caption,figcaption,section,article,"
    "header,footer,nav,aside,main,summary,address,option,button,label,hr,ul,ol,dl,table"
)
_PARAGRAPH_END = "\u2029"
_WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"


class Document(NamedTuple):
    """`path` is an unpacked copy. `language` is the side that is wanted of a bilingual file."""

    path: Path
    language: str
    encoding: str


def _plain(document: Document) -> Iterator[str]:
    remedy = f"not {document.encoding} text; save it as UTF-8, or name its encoding with --encoding"
    with document.path.open(encoding=document.encoding) as file:
        try:
            for paragraph in unwrapped(iter(lambda: file.readline(limits.PARAGRAPH_LETTERS), "")):
                if "\0" in paragraph:
                    raise InputError(remedy)
                yield paragraph
        except UnicodeError:
            raise InputError(remedy) from None


def _markdown(document: Document) -> Iterator[str]:
    text = decode(_whole(document), "its text", document.encoding)
    return _blocks(require("markdown_it", "text").MarkdownIt("commonmark").enable("table").render(text))


def _html(document: Document) -> Iterator[str]:
    """A page names its own encoding, unless the user has named one."""
    data = _whole(document)
    return _blocks(data if document.encoding == "utf-8" else decode(data, "its text", document.encoding))


def _blocks(html: str | bytes) -> Iterator[str]:
    tree = require("selectolax.lexbor", "text").LexborHTMLParser(html, encoding=isinstance(html, bytes))
    tree.strip_tags(_NOT_PROSE, recursive=True)
    for node in tree.css("br"):
        node.insert_after(" ")
    for node in tree.css(_BLOCKS):
        node.insert_before(_PARAGRAPH_END)
        node.insert_after(_PARAGRAPH_END)
    text = tree.text()
    if text.count("\ufffd") > len(text) / 1000:
        raise InputError("it is in another encoding than it says; name that with --encoding")
    yield from text.split(_PARAGRAPH_END)


def _docx(document: Document) -> Iterator[str]:
    with zipfile.ZipFile(document.path) as archive:
        _check_size(sum(member.file_size for member in archive.infolist()))
    # From the elements, because the library's own list leaves out tables, text boxes and tracked insertions.
    for paragraph in require("docx", "text").Document(str(document.path)).element.body.iter(f"{_WORD}p"):
        yield "".join(run.text for run in paragraph.xpath("./w:r | ./*/w:r | ./w:sdt/*/w:r"))


def _pdf(document: Document) -> Iterator[str]:
    _check_size(document.path.stat().st_size)
    logging.getLogger("pypdf").setLevel(logging.CRITICAL)  # It logs every flaw that it works round.
    pages = [page.extract_text() for page in require("pypdf", "text").PdfReader(document.path).pages]
    if not any(character.isalpha() for page in pages for character in page):
        raise InputError("it has no text, only pictures, as a scan has; run it through OCR first")
    return unwrapped((line for page in pages for line in page.splitlines()), typeset=True)


def _po(document: Document) -> Iterator[str]:
    _check_size(document.path.stat().st_size)
    catalog = require("polib", "text").pofile(str(document.path))
    source, target = catalog.metadata.get("X-Source-Language") or "en", catalog.metadata.get("Language")
    is_source = closeness(source, document.language) > closeness(target or "", document.language)
    if not is_source and target and not closeness(target, document.language):
        raise InputError(f"it has {source} and {target}, but not {document.language}")
    for entry in catalog:
        if is_source and not entry.obsolete:
            yield from (entry.msgid, entry.msgid_plural)
        elif entry.translated():
            yield from (entry.msgstr, *entry.msgstr_plural.values())


def _bilingual(document: Document) -> Iterator[str]:
    labels, is_found = set[str](), False
    with document.path.open("rb") as stream:
        for entry in read_entries(stream, "its text"):
            labels.update(entry)
            if label := label_of(entry, document.language):
                is_found = True
                yield from (wording.text for wording in entry[label])
    if not is_found:
        raise InputError(f"it has {', '.join(sorted(labels)[:9]) or 'no segments'}, but not {document.language}")


def _whole(document: Document) -> bytes:
    _check_size(document.path.stat().st_size)
    return document.path.read_bytes()


def _check_size(size: int) -> None:
    if size > limits.DOCUMENT_BYTES:
        raise InputError(f"it has more than {limits.DOCUMENT_BYTES:,} bytes; split it, or save it as plain text")


Reader = Callable[[Document], Iterator[str]]
PLAIN: Reader = _plain
READERS: dict[str, Reader] = {
    **dict.fromkeys(("", ".txt", ".text", ".rst", ".adoc"), _plain),
    **dict.fromkeys((".md", ".markdown"), _markdown),
    **dict.fromkeys((".html", ".htm", ".xhtml"), _html),
    ".docx": _docx,
    ".pdf": _pdf,
    **dict.fromkeys((".po", ".pot"), _po),
    **dict.fromkeys((".xlf", ".xliff", ".sdlxliff", ".mqxliff", ".tmx"), _bilingual),
}
