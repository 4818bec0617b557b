"""Joins the lines of text that was wrapped to a width."""

from collections.abc import Iterable, Iterator
from itertools import islice

from wordbridge.texts.segmenting import UNSPACED

# The width is judged anew for so many lines at a time.
BATCH_LINES = 2000
NARROWEST, WIDEST = 24, 135
# In wrapped text, this share of lines have no room for the next word. Letters of type differ in width, so there a
# line is full at so much of the longest.
FULL_LINES, NEARLY = 0.4, 0.8


def unwrapped(lines: Iterable[str], typeset: bool = False) -> Iterator[str]:
    """In `typeset` text, a hyphen at a line's end is taken for the typesetter's."""
    stripped, paragraph = map(str.strip, lines), ""
    while batch := list(islice(stripped, BATCH_LINES)):
        # How long each line would be with the next word on it. Zero where a paragraph ends anyway.
        needs = [
            len(line) + 1 + len(following.partition(" ")[0][: NARROWEST // 2]) if line and following else 0
            for line, following in zip(batch, [*batch[1:], ""], strict=True)
        ]
        lengths = sorted(len(line) for line in batch if line) or [0]
        width = lengths[round(0.98 * (len(lengths) - 1))]
        full = sum(need > (NEARLY if typeset else 1) * width for need in needs)
        is_wrapped = NARROWEST <= width <= WIDEST and full > max(1, FULL_LINES * len(lengths))
        for line, need in zip(batch, needs, strict=True):
            paragraph = _joined(paragraph, line, typeset)
            if not (is_wrapped and need > NEARLY * width):
                yield paragraph
                paragraph = ""


def _joined(paragraph: str, line: str, typeset: bool) -> str:
    if paragraph.endswith(("-", "\xad")) and paragraph[-2:-1].isalpha():
        return (paragraph[:-1] if typeset and line[:1].islower() else paragraph) + line
    has_space = paragraph and not (UNSPACED.match(paragraph[-1]) and UNSPACED.match(line))
    return f"{paragraph} {line}" if has_space else paragraph + line
