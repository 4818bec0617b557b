"""Reads the lines of a PDF's text layer, with their places, through PDFium."""

import re
import unicodedata
from collections.abc import Iterator
from typing import Any

from wordbridge.errors import InputError
from wordbridge.extras import require
from wordbridge.sources.documents.document import Document
from wordbridge.sources.documents.typeset import TypesetLine, typeset_paragraphs

# TeX's first fonts have no accented letters, so TeX prints one of these accents over a plain letter.
_ACCENTS = dict(
    zip(
        "´`ˆ^¨˜~¸ˇ˘˚˙˝¯˛",
        "\u0301\u0300\u0302\u0302\u0308\u0303\u0303\u0327\u030c\u0306\u030a\u0307\u030b\u0304\u0328",
        strict=True,
    )
)
_ACCENT = re.compile(f"[{re.escape(''.join(_ACCENTS))}]")
# PDFium gives a hyphen at a line's end as U+0002, and leaves out the line break after it.
_LINE = re.compile(r"[^\s\x02][^\r\n\x02]*\x02?")
_NUMBER_AFTER_WORD = re.compile(r"(?:(?<=[^\W\d_]{3})|(?<=[^\W\d_][.,;:”’»)]))\d{1,3}(?:[,–]\d{1,3})*(?!\w)")
_UNPRINTED = re.compile(r"[\x00-\x08\x0e-\x1f\ufffe\uffff]")
# A note's number stands higher than the word before it, by at least this share of the word's height.
_RAISED = 0.15


def read_pdf(document: Document) -> Iterator[str]:
    pdfium = require("pypdfium2", "text")
    try:
        pdf = pdfium.PdfDocument(document.path)
    except pdfium.PdfiumError as error:
        if error.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY):
            raise InputError("it opens only with a password; save a copy without one") from error
        raise
    pages = []
    with pdf:
        for page in pdf:
            pages.append(_Page(page.get_textpage(), pdfium.raw).lines())
            page.close()
    unread = sum(not any(character.isalpha() for line in lines for character in line.text) for lines in pages)
    if unread == len(pages):
        raise InputError("it has no text, only pictures, as a scan has; run it through OCR first")
    if 2 * unread > len(pages):
        document.notes.append(f"{document.name}: {unread:,} of its {len(pages):,} pages have no text; scans need OCR.")
    return typeset_paragraphs(pages, document.language)


class _Page:
    """Reads the lines of one page.

    Characters are taken one by one, so that each keeps the index by which PDFium gives its box.
    """

    def __init__(self, text_page: Any, raw: Any) -> None:
        self._page, handle, code_at = text_page, text_page.raw, raw.FPDFText_GetUnicode
        self._letters = [chr(min(code_at(handle, index), 0x10FFFF)) for index in range(text_page.count_chars())]
        self._text = "".join(self._letters)

    def lines(self) -> list[TypesetLine]:
        for found in _ACCENT.finditer(self._text):
            self._attach_accent(found.start())
        for found in _NUMBER_AFTER_WORD.finditer(self._text):
            _, bottom, _, top = self._box(found.start() - 1)
            if self._box(found.start())[1] - bottom > _RAISED * (top - bottom):
                self._letters[found.start() : found.end()] = [""] * len(found[0])
        lines = (
            self._line(found.start(), found.start() + len(found[0].rstrip())) for found in _LINE.finditer(self._text)
        )
        return [line for line in lines if line.text]

    def _line(self, start: int, end: int) -> TypesetLine:
        text = _UNPRINTED.sub("", "".join(self._letters[start:end]).replace("\x02", "-"))
        text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        lefts, bottoms, rights, tops = zip(self._box(start), self._box(end - 1), strict=True)
        # The height is the median of a few letters, since any one letter may be a bullet or an index.
        inked = [index for index in range(start, end, max(1, (end - start) // 5)) if not self._text[index].isspace()]
        sizes = sorted((top - bottom, bottom) for _, bottom, _, top in map(self._box, inked))
        height, bottom = sizes[len(sizes) // 2]
        across = max(rights) - min(lefts)
        down = max(tops) - min(bottoms)
        return TypesetLine(unicodedata.normalize("NFC", text).strip(), max(across, down), bottom, height)

    def _attach_accent(self, index: int) -> None:
        """Puts an accent on the letter that it is printed over. An accent that stands by itself is a quotation mark."""
        left, _, right, _ = self._box(index)
        for other in (index + 1, index - 1, index + 2, index - 2):
            if 0 <= other < len(self._text) and self._text[other].isalpha() and self._text[other] not in _ACCENTS:
                start, _, end, _ = self._box(other)
                if start < (left + right) / 2 < end:
                    self._letters[other] = self._letters[other].replace("ı", "i") + _ACCENTS[self._text[index]]
                    self._letters[index] = ""
                    between = (index + other) // 2
                    if abs(other - index) == 2 and self._text[between] == " ":
                        self._letters[between] = ""
                    return

    def _box(self, index: int) -> tuple[float, float, float, float]:
        """Returns a character's left, bottom, right and top, by its font and not by its shape."""
        return self._page.get_charbox(index, loose=True)
