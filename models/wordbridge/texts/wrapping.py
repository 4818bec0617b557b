"""Joins the lines of text that was wrapped to a width."""

from collections.abc import Iterable, Iterator
from itertools import islice

import regex

from wordbridge.analysis.tokens import UNSPACED, is_unspaced

# The width is judged anew for this many lines at a time.
BATCH_LINES = 2000
NARROWEST, WIDEST = 24, 135
# In wrapped text, this share of lines have no room for the next word. People and editors wrap unevenly, so a line
# goes on if the next word would take it past so much of the width.
FULL_LINES, NEARLY = 0.4, 0.8
_UNSPACED_LINE_END = regex.compile(rf"(?<=[{UNSPACED}])\n[ \t]*(?=[{UNSPACED}])")


def unwrapped(lines: Iterable[str]) -> Iterator[str]:
    """Yields each line as a paragraph, or, where the lines were wrapped, the paragraphs that they make."""
    stripped, paragraph = map(str.strip, lines), ""
    while batch := list(islice(stripped, BATCH_LINES)):
        # How long each line would be with the next word on it. Zero where a paragraph ends anyway.
        needs = [
            len(line) + 1 + len(following.partition(" ")[0][: NARROWEST // 2]) if line and following else 0
            for line, following in zip(batch, [*batch[1:], ""], strict=True)
        ]
        lengths = sorted(len(line) for line in batch if line) or [0]
        width = lengths[round(0.98 * (len(lengths) - 1))]
        full = sum(need > width for need in needs)
        is_wrapped = NARROWEST <= width <= WIDEST and full > max(1, FULL_LINES * len(lengths))
        for line, need in zip(batch, needs, strict=True):
            paragraph = joined(paragraph, line)
            if not (is_wrapped and need > NEARLY * width):
                yield paragraph
                paragraph = ""


def on_one_line(text: str) -> str:
    """Returns a paragraph of marked-up text with its lines joined. Scripts without spaces get none."""
    return _UNSPACED_LINE_END.sub("", text).replace("\n", " ") if "\n" in text else text


def joined(paragraph: str, line: str) -> str:
    """Returns a paragraph with its next line. A hyphen at its end is taken for the word's own."""
    if not paragraph or (paragraph.endswith(("-", "\xad")) and paragraph[-2:-1].isalpha()):
        return paragraph + line
    return paragraph + line if is_unspaced(paragraph[-1]) and is_unspaced(line) else f"{paragraph} {line}"
