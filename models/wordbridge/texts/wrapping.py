"""Joins the lines of text that was wrapped to a width."""

from collections.abc import Iterable, Iterator
from itertools import islice

from wordbridge.texts.segmenting import UNSPACED

# The width is judged anew for so many lines at a time.
BATCH_LINES = 2000
NARROWEST, WIDEST = 24, 135
# In wrapped text, at least this share of lines are nearly full. Letters differ in width, so "nearly" is loose.
FULL_LINES, NEARLY = 0.3, 0.8


def unwrapped(lines: Iterable[str], hyphenated: bool = False) -> Iterator[str]:
    """With `hyphenated`, a hyphen at a line's end is taken for the typesetter's."""
    stripped, paragraph = map(str.strip, lines), ""
    while batch := list(islice(stripped, BATCH_LINES)):
        width = _width(batch)
        for line, following in zip(batch, [*batch[1:], ""], strict=True):
            paragraph = _joined(paragraph, line, hyphenated)
            is_full = len(line) + len(following.partition(" ")[0][: NARROWEST // 2]) >= NEARLY * width
            if not (width and following and is_full):
                yield paragraph
                paragraph = ""


def _width(lines: list[str]) -> int:
    """Zero if they are not wrapped."""
    lengths = sorted(len(line) for line in lines if line) or [0]
    width = lengths[int(0.95 * (len(lengths) - 1) + 0.5)]
    is_wrapped = sum(length >= NEARLY * width for length in lengths) >= FULL_LINES * len(lengths)
    return width if is_wrapped and NARROWEST <= width <= WIDEST else 0


def _joined(paragraph: str, line: str, hyphenated: bool) -> str:
    if paragraph.endswith(("-", "\xad")) and paragraph[-2:-1].isalpha():
        return (paragraph[:-1] if hyphenated and line[:1].islower() else paragraph) + line
    has_space = paragraph and not (UNSPACED.match(paragraph[-1]) and UNSPACED.match(line))
    return f"{paragraph} {line}" if has_space else paragraph + line
