"""Reads the prose of HTML and XHTML."""

import html
import re
from collections.abc import Iterator

import webencodings

from wordbridge.errors import InputError
from wordbridge.extras import require
from wordbridge.formats.note_marks import LOWERED, RAISED, without_note_marks
from wordbridge.formats.xml_files import declared_encoding
from wordbridge.sources.documents.document import Document
from wordbridge.texts.wrapping import on_one_line

_NOT_PROSE = ["script", "style", "noscript", "template", "svg", "math", "pre", "head", "iframe", "rt", "rp", "del"]
_BLOCKS = (
    "p,div,li,dt,dd,td,th,h1,h2,h3,h4,h5,h6,blockquote,caption,figcaption,section,article,header,footer,nav,aside,"
    "main,summary,address,option,button,label,hr,ul,ol,dl,table,figure,legend,details,form,center,textarea"
)
_NOTE_LINKS = (
    "sup > a[href], a[href] > sup, [role=doc-noteref], [role=doc-backlink], [epub\\:type=noteref], a.footnote-ref, "
    "a.footnote-reference, a.footnote-backref, a.headerlink"
)
_PARAGRAPH_END = "\u2029"
# Noncharacters, which no page has. A link to a note is a few letters long.
_NOTE_START, _NOTE_END = "\ufdd2", "\ufdd3"
_NOTE = re.compile(f"{_NOTE_START}[^{_NOTE_END}]{{0,24}}{_NOTE_END}|[{_NOTE_START}{_NOTE_END}]")
_HEAD_BYTES = 2**13
_CHARSET = re.compile(rb"""(?is)<!--.*?-->|<meta\s[^<>]*?charset\s*=\s*["']?([\w:.-]+)""")
_SELF_CLOSED = re.compile(r"(?i)<(?!br\b)([a-z][\w:-]*+)(\s[^<>]*)?/>")
_CDATA = re.compile(r"(?s)<!\[CDATA\[(.*?)]]>")


def read_html(document: Document) -> Iterator[str]:
    data = document.path.read_bytes()
    # A page names its own encoding, unless the user has named one.
    if document.encoding == "utf-8":
        page = webencodings.decode(data, _own_encoding(data[:_HEAD_BYTES]))[0]
    else:
        page = document.text()
    if page.count("\ufffd") > max(1, len(page) / 5000):
        raise InputError("it is in another encoding than it says; name that encoding", code="wrong-encoding")
    # In XHTML any element may close itself, where an HTML parser would take all that follows for its content.
    page = _SELF_CLOSED.sub(r"<\1\2></\1>", _CDATA.sub(lambda found: html.escape(found[1]), page))
    return html_paragraphs(page, document)


def html_paragraphs(page: str, document: Document) -> Iterator[str]:
    """Yields the text of each block of a page, without code blocks, scripts and links to notes."""
    tree = require("selectolax.lexbor", "text").LexborHTMLParser(page)
    tree.strip_tags(_NOT_PROSE, recursive=True)
    document.code_spans.extend(node.text() for node in tree.css("code, tt, samp"))
    for node in tree.css(_NOTE_LINKS):
        node.insert_before(_NOTE_START)
        node.insert_after(_NOTE_END)
    for node in tree.css("br, img"):
        node.insert_after(" ")
    for selector, before, after in (("sup", RAISED, LOWERED), (_BLOCKS, _PARAGRAPH_END, _PARAGRAPH_END)):
        for node in tree.css(selector):
            node.insert_before(before)
            node.insert_after(after)
    for paragraph in tree.text().split(_PARAGRAPH_END):
        yield on_one_line(without_note_marks(_NOTE.sub("", paragraph)))


def _own_encoding(head: bytes) -> str:
    labels = [label.decode() for label in _CHARSET.findall(head) if not label.lower().startswith(b"utf-16")]
    return next((label for label in [*labels, declared_encoding(head)] if webencodings.lookup(label)), "utf-8")
