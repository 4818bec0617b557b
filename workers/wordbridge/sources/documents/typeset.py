"""Makes paragraphs of typeset lines: drops running heads, and joins what the ends of lines and pages have cut."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from wordbridge.analysis.tokens import is_unspaced
from wordbridge.texts.hyphens import Hyphenation
from wordbridge.texts.wrapping import joined

# Lines of one paragraph stand at most this many times their height apart, unless the whole text is spaced wider.
LEADING = 1.6
# A running head stands on at least this many pages, unless the document is shorter.
HEAD_PAGES = 3
# A line of running text is at least this many times as wide as it is high, and fills this share of its column.
NARROWEST, FULL = 8, 0.85
# Type of another size is a heading's or a footnote's.
SAME_SIZE = 0.9
_NUMBER = re.compile(r"\d+|^[ivxl]+\b|\b[ivxl]+$")
_ONLY_NUMBER = re.compile(r"\W*(?:\d{1,4}(?: ?/ ?\d{1,4})?|[ivx]{1,6})\W*")
_OUTER_NUMBER = re.compile(r"^\d{1,4}\b|\b\d{1,4}$")
_ITEM = re.compile(r"[•◦▪■●‣∙\uf0b7\uf0a7]|[-–—*] |\(?(?:\d{1,2}|[a-z])\) |\d{1,2}\.(?:\d+\.?)* ")
_CUT_WORD = re.compile(r"[^\W\d_][-‐\xad]$")
_SENTENCE_END = re.compile(r"[.!?:。！？।؟][\"”’»)]?$")
_LEADERS = re.compile(r"(?: ?\.){5,}")


class TypesetLine(NamedTuple):
    """One line of a page.

    Lengths are in points, and `bottom` grows up the page.
    """

    text: str
    width: float
    bottom: float
    height: float


def typeset_paragraphs(pages: list[list[TypesetLine]], language: str) -> Iterator[str]:
    """Yields the paragraphs of the body, and then those of the footnotes."""
    sizes = Counter[float]()
    for line in (line for lines in pages for line in lines):
        sizes[round(line.height, 1)] += len(line.text)
    body_height = sizes.most_common(1)[0][0]
    body, notes = list[TypesetLine](), list[TypesetLine]()
    for lines in _without_running_heads(pages):
        end = len(lines)
        while end and lines[end - 1].height < SAME_SIZE * body_height:
            end -= 1
        end = end or len(lines)
        body += lines[:end]
        notes += lines[end:]
    hyphenation = Hyphenation([line.text for line in body + notes], language)
    for lines in (body, notes):
        paragraph = ""
        for line, goes_on in zip(lines, _continuations(lines), strict=True):
            is_cut = _CUT_WORD.search(paragraph[-2:])
            paragraph = hyphenation.joined(paragraph, line.text) if is_cut else joined(paragraph, line.text)
            if not goes_on:
                yield _LEADERS.sub(" …", paragraph)
                paragraph = ""


def _without_running_heads(pages: list[list[TypesetLine]]) -> Iterator[list[TypesetLine]]:
    """Yields each page's lines without its running heads.

    A running head stands apart at a page's top or foot, and recurs there or has the page's number.
    """
    margins = [_margin_lines(lines) for lines in pages]
    signatures = [{line: _signatures(line, number) for line in lines} for number, lines in enumerate(margins)]
    counts = Counter(signature for page in signatures for signature in set().union(*page.values()))
    least = max(2, min(HEAD_PAGES, len(pages) - 1))
    for lines, page in zip(pages, signatures, strict=True):
        heads = {
            line
            for line, own in page.items()
            if _ONLY_NUMBER.fullmatch(line.text) or any(counts[signature] >= least for signature in own)
        }
        yield [line for line in lines if line not in heads] if len(heads) < len(lines) else lines


def _margin_lines(lines: list[TypesetLine]) -> list[TypesetLine]:
    """Returns the few lines that a gap separates from the rest of the page, at its top and at its foot."""
    found, upwards = list[TypesetLine](), sorted(lines, key=lambda line: line.bottom)
    for ordered in (upwards, upwards[::-1]):
        gaps = [
            place
            for place in range(1, min(4, len(ordered)))
            if abs(ordered[place].bottom - ordered[place - 1].bottom) > LEADING * ordered[place].height
        ]
        found += ordered[: max(gaps, default=0)]
        found += [line for line in ordered[:1] if _ONLY_NUMBER.fullmatch(line.text)]
    return found


def _signatures(line: TypesetLine, page: int) -> set[tuple[int, str | int]]:
    """Returns what a running head would repeat on other pages.

    That is the line's place with its words, or its place with the difference between its number and the page.
    """
    place = round(line.bottom / 4)
    starts = [int(number) - page for number in _OUTER_NUMBER.findall(line.text)]
    return {(place, _NUMBER.sub("", line.text)), *((place, start) for start in starts)}


def _continuations(lines: list[TypesetLine]) -> Iterator[bool]:
    """Yields for each line whether its paragraph goes on in the next."""
    if not lines:
        return
    steps = sorted(one.bottom - other.bottom for one, other in pairwise(lines) if one.bottom > other.bottom)
    usual_step = steps[len(steps) // 3] if steps else 0
    widest = sorted(line.width for line in lines)[round(0.9 * (len(lines) - 1))]
    width_before = None
    for line, following in pairwise(lines):
        # Each column, box or caption has a width of its own, which the line before or after shows.
        column = width_before or (following.width if following.width > FULL * line.width else widest)
        goes_on = _goes_on(line, following, column, usual_step)
        width_before = line.width if goes_on else None
        yield goes_on
    yield False


def _goes_on(line: TypesetLine, following: TypesetLine, column: float, usual_step: float) -> bool:
    if _CUT_WORD.search(line.text) and following.text[0].isalnum():
        return True
    if _ITEM.match(following.text) and (_SENTENCE_END.search(line.text) or not following.text[0].isdigit()):
        return False
    if line.width < NARROWEST * line.height or _LEADERS.search(line.text):
        return False
    first_word = 1 if is_unspaced(following.text) else len(following.text.split()[0]) + 1
    is_full = line.width + first_word * following.width / len(following.text) > FULL * column
    is_unfinished = following.text[0].islower() and not _SENTENCE_END.search(line.text)
    is_apart = line.bottom - following.bottom > max(LEADING * line.height, 1.2 * usual_step)
    is_same_size = min(line.height, following.height) >= SAME_SIZE * max(line.height, following.height)
    if is_unfinished:
        return is_full or (is_same_size and not is_apart)
    return is_full and is_same_size and not is_apart
